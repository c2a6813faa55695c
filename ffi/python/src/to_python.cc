// The runtime's values as Python's, and the scalars that Python has no class of its own for.
#include <cstring>

#include "convert.h"
#include "errors.h"
#include "function.h"
#include "module.h"

namespace noderef::python {
namespace {

Imported dtype_class("noderef._scalars", "DType");
Imported device_class("noderef._scalars", "Device");
Imported pointer_class("noderef._scalars", "Pointer");

// From the bits of a value to its instance. Programs use few dtypes and devices.
PyObject* known_dtypes = nullptr;
PyObject* known_devices = nullptr;

PyObject* named_scalar(nr_any value) {
  const bool is_dtype = value.kind == NR_DTYPE;
  PyObject* known = is_dtype ? known_dtypes : known_devices;
  const Ref bits(PyLong_FromUnsignedLongLong(value.as.bits));
  if (!bits) return nullptr;
  if (PyObject* found = PyDict_GetItem(known, bits.get())) return Py_NewRef(found);

  nr_string text;
  PyObject* type = (is_dtype ? dtype_class : device_class).get();
  if (type == nullptr || !succeeded(is_dtype ? nr_dtype_text(value.as.dtype, &text)
                                             : nr_device_text(value.as.device, &text))) {
    return nullptr;
  }
  const Ref args(Py_BuildValue("(N)", take_string(text)));
  if (!args) return nullptr;
  Ref made(PyUnicode_Type.tp_new(reinterpret_cast<PyTypeObject*>(type), args.get(), nullptr));
  return made && PyDict_SetItem(known, bits.get(), made.get()) == 0 ? made.release() : nullptr;
}

nr_error* parse_named_scalar(PyObject* name, nr_any_kind kind, nr_any& out) {
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(name, &size);
  if (text == nullptr) return capture_exception();
  nr_any parsed = nr_any_of(kind, 0);
  nr_error* error = kind == NR_DTYPE ? nr_dtype_parse(text, size, &parsed.as.dtype)
                                     : nr_device_parse(text, size, &parsed.as.device);
  if (error == nullptr) out = parsed;
  return error;
}

// The canonical instance for a name, and the value's bits.
template <nr_any_kind kKind>
PyObject* parse(PyObject*, PyObject* name) {
  nr_any value = nr_none();
  if (!succeeded(parse_named_scalar(name, kKind, value))) return nullptr;
  return Py_BuildValue("Nk", named_scalar(value), value.as.bits);
}

}  // namespace

PyObject* string_to_python(const nr_string& string) {
  const char* data = nr_string_data(&string);
  const auto size = static_cast<Py_ssize_t>(nr_string_size(&string));
  // Names are short and ASCII, and copying them takes half the time of decoding them.
  constexpr Py_ssize_t kWord = 8;
  uint64_t high_bits = UINT64_MAX;
  if (size >= 2 && size < kWord) {
    high_bits = string.word;
  } else if (size >= kWord && size <= 2 * kWord) {
    uint64_t ends[2];
    std::memcpy(&ends[0], data, kWord);
    std::memcpy(&ends[1], data + size - kWord, kWord);
    high_bits = ends[0] | ends[1];
  }
  if ((high_bits & 0x8080808080808080U) != 0) return PyUnicode_DecodeUTF8(data, size, nullptr);
  PyObject* text = PyUnicode_New(size, 127);
  if (text != nullptr) std::memcpy(PyUnicode_1BYTE_DATA(text), data, size);
  return text;
}

PyObject* object_to_python(const nr_object* object) {
  if (nr_type_index(object) == NR_INDEX_BYTES) {
    const auto* bytes = reinterpret_cast<const nr_bytes*>(object);
    return PyBytes_FromStringAndSize(nr_bytes_data(bytes), static_cast<Py_ssize_t>(bytes->size));
  }
  // A callable that went in as it was comes out as it was.
  if (nr_type_index(object) == NR_INDEX_FUNCTION &&
      *reinterpret_cast<const nr_function*>(object)->name == '\0') {
    if (PyObject* callable = callable_of(object)) return Py_NewRef(callable);
  }
  return wrap(object);
}

PyObject* scalar_to_python(nr_any value) {
  switch (value.kind) {
    case NR_BOOL: return PyBool_FromLong(value.as.integer);
    case NR_UINT: return PyLong_FromUnsignedLong(value.as.bits);
    case NR_STRING: return string_to_python(value.as.string);
    case NR_DTYPE:
    case NR_DEVICE: return named_scalar(value);
    case NR_POINTER: return pointer_class.call("k", value.as.bits);
    default: return raise(make_error(NR_ERROR_TYPE, "Python has no value of kind %lu", value.kind));
  }
}

nr_error* special_scalar_from_python(PyObject* value, nr_any& out) {
  if (dtype_class.get() == nullptr || device_class.get() == nullptr ||
      pointer_class.get() == nullptr) {
    return capture_exception();
  }
  if (dtype_class.is_class_of(value)) return parse_named_scalar(value, NR_DTYPE, out);
  if (device_class.is_class_of(value)) return parse_named_scalar(value, NR_DEVICE, out);
  if (pointer_class.is_class_of(value)) {
    const void* address = PyLong_AsVoidPtr(value);
    if (PyErr_Occurred()) return capture_exception();
    out = nr_any_pointer(address);
  }
  return nullptr;
}

bool add_scalar_functions(PyObject* module) {
  static PyMethodDef functions[] = {method("parse_dtype", parse<NR_DTYPE>, METH_O),
                                    method("parse_device", parse<NR_DEVICE>, METH_O),
                                    {}};
  known_dtypes = PyDict_New();
  known_devices = PyDict_New();
  return known_dtypes != nullptr && known_devices != nullptr &&
         PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
