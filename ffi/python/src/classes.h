// The class of each type. Classes are made on first use and live for ever, as types do.
#pragma once

#include <vector>

#include "identity_table.h"

namespace noderef::python {

struct NodeClass {
  PyTypeObject* python;
  const nr_type* type;
  PyObject* names;  // A tuple of the fields' interned Python names, such as `lambda_`.
  bool is_plain;    // Its instances are a Wrapper and nothing more.
};

extern std::vector<const NodeClass*>& classes_by_index;
extern IdentityTable<const NodeClass> classes_by_address;

inline const NodeClass* known_class(uint32_t index) {
  return index < classes_by_index.size() ? classes_by_index[index] : nullptr;
}

// These return null with an exception set if they fail.
const NodeClass* class_for(const nr_type* type);
const NodeClass* remember_class(PyTypeObject* python, const nr_type* type, PyObject* names);

// Takes a class or a type key.
const NodeClass* class_named_by(PyObject* class_or_key);

// A PyArg_Parse converter from the same, or None, to a const nr_type*.
int parse_type(PyObject* class_or_key, void* type);

// Calling a node class.
PyObject* construct_node(PyObject* python, PyObject* const* args, size_t flags, PyObject* keywords);

}  // namespace noderef::python
