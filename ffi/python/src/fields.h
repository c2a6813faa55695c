// Fields and parameters cross to and from the Python half as tuples of
// (name, spec, doc, flags, default, min, max, choices, min_size, max_size, was).
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "support.h"

namespace noderef::python {

// A list of such tuples, or null with an exception set.
PyObject* describe_fields(std::span<const nr_field* const> fields);

// Descriptors that borrow their text from the list that they were parsed from.
class FieldDescs {
 public:
  // A PyArg_Parse converter.
  static int parse(PyObject* list, void* out);

  std::vector<nr_field_desc> descs;

 private:
  bool add(PyObject* tuple);

  std::deque<Value> values_;
};

}  // namespace noderef::python
