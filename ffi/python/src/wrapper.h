// Wrappers: the Python objects that stand for the runtime's. An object has at most one at a time.
#pragma once

#include "support.h"

namespace noderef::python {

// Every class has this layout, so that one list of spare wrappers serves them all.
struct Wrapper {
  PyObject base;
  const nr_object* object;  // Owned.
  union {
    Py_hash_t hash;       // Zero until it is known.
    vectorcallfunc call;  // In place of that, for a function.
  };
};

extern PyTypeObject* object_class;

void wrapper_dealloc(PyObject* self);
int wrapper_traverse(PyObject* self, visitproc visit, void* arg);
PyObject* wrapper_compare(PyObject* self, PyObject* other, int operation);
Py_hash_t wrapper_hash(PyObject* self);

// Misses only the instances of classes with a mixin that adds a __dict__.
inline bool is_plain_wrapper(PyObject* value) {
  return Py_TYPE(value)->tp_dealloc == wrapper_dealloc;
}

inline bool is_wrapper(PyObject* value) {
  return is_plain_wrapper(value) || PyObject_TypeCheck(value, object_class);
}

template <class T = nr_object>
const T* unwrap(PyObject* wrapper) {
  return reinterpret_cast<const T*>(reinterpret_cast<Wrapper*>(wrapper)->object);
}

// Both return a new reference. The second takes the caller's reference to the object.
PyObject* wrap(const nr_object* object);
PyObject* wrap_owned(const void* object);

// Adds the class of a built-in type to the module. Returns it, or null with an exception set.
PyTypeObject* add_builtin_class(PyObject* module, const char* name, nr_builtin_type index,
                                PyType_Slot* slots, unsigned long flags = 0);

}  // namespace noderef::python
