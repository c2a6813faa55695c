// Values between Python and the runtime. The runtime checks and coerces; this only translates.
#pragma once

#include "wrapper.h"

namespace noderef::python {

// Where a value is going, which settles what an ambiguous one becomes: a NumPy array is a tensor
// unless an array is wanted.
struct Target {
  const nr_spec* spec = nullptr;
  bool is_argument = false;  // Buffers are then lent, and not copied.
  uint16_t depth = 0;        // How many Python containers enclose the value.
};

// Reads an exact int that has at most one digit.
inline bool read_small_int(PyObject* value, int64_t& out) {
  if (!PyLong_CheckExact(value)) return false;
  auto* number = reinterpret_cast<PyLongObject*>(value);
#if PY_VERSION_HEX >= 0x030C0000
  if (!PyUnstable_Long_IsCompact(number)) return false;
  out = PyUnstable_Long_CompactValue(number);
#else
  const Py_ssize_t sign = Py_SIZE(value);
  if (sign < -1 || sign > 1) return false;
  out = sign == 0 ? 0 : sign * static_cast<int64_t>(number->ob_digit[0]);
#endif
  return true;
}

// Translates the values that need no allocation. `out` borrows from `value`.
[[gnu::always_inline]] inline bool borrow(PyObject* value, nr_any& out) {
  if (int64_t integer = 0; read_small_int(value, integer)) {
    out = nr_int(integer);
  } else if (is_plain_wrapper(value)) {
    out = nr_any_of(NR_OBJECT, reinterpret_cast<uintptr_t>(unwrap(value)));
  } else if (PyFloat_CheckExact(value)) {
    out = nr_float(PyFloat_AS_DOUBLE(value));
  } else if (value == Py_None) {
    out = nr_none();
  } else if (PyBool_Check(value)) {
    out = nr_bool(value == Py_True);
  } else {
    return false;
  }
  return true;
}

nr_error* from_python_slowly(PyObject* value, Target target, nr_any& out);

// The caller owns `out`, which is written only on success.
[[gnu::always_inline]] inline nr_error* from_python(PyObject* value, Target target, nr_any& out) {
  if (!borrow(value, out)) return from_python_slowly(value, target, out);
  retain(out);
  return nullptr;
}

// A PyArg_Parse converter to a Value.
int parse_value(PyObject* value, void* out);

// These return a new reference, or null with an exception set. Those named take_* also take the
// caller's reference.
PyObject* string_to_python(const nr_string& string);
PyObject* object_to_python(const nr_object* object);
PyObject* scalar_to_python(nr_any value);

inline PyObject* to_python(nr_any value) {
  if (value.kind == NR_INT) return PyLong_FromLong(value.as.integer);
  if (value.kind == NR_OBJECT) return object_to_python(value.as.object);
  if (value.kind == NR_NONE) return Py_NewRef(Py_None);
  if (value.kind == NR_FLOAT) return PyFloat_FromDouble(value.as.real);
  return scalar_to_python(value);
}

inline PyObject* take_value(nr_any value) {
  if (value.kind < NR_STRING) return to_python(value);
  if (value.kind == NR_OBJECT && nr_type_index(value.as.object) >= NR_INDEX_NODE) {
    return wrap_owned(value.as.object);
  }
  PyObject* result = to_python(value);
  release(value);
  return result;
}

inline PyObject* take_string(nr_string string) { return take_value(nr_any_string(string)); }

// Translates a noderef.DType, Device or Pointer. Leaves `out` alone for any other value.
nr_error* special_scalar_from_python(PyObject* value, nr_any& out);

}  // namespace noderef::python
