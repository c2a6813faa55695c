// Functions both ways.
#pragma once

#include "support.h"

namespace noderef::python {

// Calling a noderef.Function.
PyObject* call_function(PyObject* self, PyObject* const* args, size_t flags, PyObject* keywords);

// A nameless function that passes on whatever arguments it gets. The caller owns `out`.
nr_error* function_from_callable(PyObject* callable, nr_any& out);

// The Python callable behind an object, borrowed, or null if there is none.
PyObject* callable_of(const nr_object* object);

// A PyArg_Parse converter from a callable to a Value that holds a function.
int parse_function(PyObject* callable, void* out);

inline const nr_function* function_in(const Value& value) {
  return reinterpret_cast<const nr_function*>(value.any.as.object);
}

}  // namespace noderef::python
