// Ownership helpers for the extension.
//
// It is built without C++ exceptions: CPython ends a daemon thread by unwinding it, and no
// destructor may then touch the interpreter.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cstddef>
#include <utility>

#include "noderef/c_api.h"

namespace noderef::python {

// An owned reference to a Python object, or null.
class Ref {
 public:
  Ref() = default;
  explicit Ref(PyObject* owned) : object_(owned) {}
  Ref(Ref&& other) noexcept : object_(other.release()) {}
  Ref& operator=(Ref&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() { Py_XDECREF(object_); }

  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  PyObject* object_ = nullptr;
};

inline void retain(nr_any value) {
  if (const nr_object* object = nr_any_counted(value)) nr_add_reference(object);
}

inline void release(const nr_object* object) {
  if (nr_drop_reference(object)) nr_destroy(object);
}

inline void release(nr_any value) {
  if (const nr_object* object = nr_any_counted(value)) release(object);
}

// An owned value of the runtime.
struct Value {
  Value() = default;
  explicit Value(nr_any owned) : any(owned) {}
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  ~Value() { release(any); }

  nr_any take() { return std::exchange(any, nr_none()); }

  nr_any any = nr_none();
};

// Uninitialized room for `size` items, on the stack if they are few. False if memory ran out.
template <class T, size_t kOnStack>
class Scratch {
 public:
  explicit Scratch(size_t size) : data_(size <= kOnStack ? on_stack_ : PyMem_New(T, size)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (data_ != on_stack_) PyMem_Free(data_);
  }

  T* data() { return data_; }
  T& operator[](size_t index) { return data_[index]; }
  explicit operator bool() const { return data_ != nullptr; }

 private:
  T on_stack_[kOnStack];
  T* data_;
};

// Something that the Python half of the package defines, imported on first use.
class Imported {
 public:
  constexpr Imported(const char* module, const char* name) : module_(module), name_(name) {}

  // Borrowed, or null with an exception set.
  PyObject* get() {
    if (object_ == nullptr) [[unlikely]] {
      const Ref module(PyImport_ImportModule(module_));
      if (module) object_ = PyObject_GetAttrString(module.get(), name_);
    }
    return object_;
  }

  template <class... Args>
  PyObject* call(const char* format, Args... args) {
    return get() != nullptr ? PyObject_CallFunction(object_, format, args...) : nullptr;
  }

  bool is_class_of(PyObject* value) const {
    return reinterpret_cast<PyObject*>(Py_TYPE(value)) == object_;
  }

 private:
  const char* module_;
  const char* name_;
  PyObject* object_ = nullptr;
};

template <class Function>
PyType_Slot slot(int id, Function* function) {
  return {id, reinterpret_cast<void*>(function)};
}

inline PyType_Slot doc_slot(const char* text) { return {Py_tp_doc, const_cast<char*>(text)}; }

template <class Function>
PyMethodDef method(const char* name, Function* function, int flags, const char* doc = nullptr) {
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function)), flags, doc};
}

}  // namespace noderef::python
