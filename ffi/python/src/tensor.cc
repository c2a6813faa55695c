// noderef.Tensor, and the buffer protocol.
#include "tensor.h"

#include <cstring>
#include <iterator>
#include <string_view>

#include "convert.h"
#include "errors.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

static_assert(std::is_same_v<Py_ssize_t, int64_t>, "shapes are shared with buffers");

struct Format {
  const char* text;  // As in the struct module.
  uint8_t code;
  uint8_t bits;
};

// The first that matches a dtype is the one that is exported.
constexpr Format kFormats[] = {
    {"b", NR_DTYPE_INT, 8},    {"h", NR_DTYPE_INT, 16},      {"i", NR_DTYPE_INT, 32},
    {"l", NR_DTYPE_INT, 64},   {"q", NR_DTYPE_INT, 64},      {"n", NR_DTYPE_INT, 64},
    {"B", NR_DTYPE_UINT, 8},   {"H", NR_DTYPE_UINT, 16},     {"I", NR_DTYPE_UINT, 32},
    {"L", NR_DTYPE_UINT, 64},  {"Q", NR_DTYPE_UINT, 64},     {"N", NR_DTYPE_UINT, 64},
    {"c", NR_DTYPE_UINT, 8},   {"e", NR_DTYPE_FLOAT, 16},    {"f", NR_DTYPE_FLOAT, 32},
    {"d", NR_DTYPE_FLOAT, 64}, {"Zf", NR_DTYPE_COMPLEX, 64}, {"Zd", NR_DTYPE_COMPLEX, 128},
    {"?", NR_DTYPE_BOOL, 8}};

nr_error* dtype_of(const Py_buffer& buffer, nr_dtype& dtype) {
  std::string_view text = buffer.format;
  if (text.find_first_of("@=<") == 0) text.remove_prefix(1);
  for (const Format& format : kFormats) {
    if (text != format.text) continue;
    // After "=" or "<", an "l" has four bytes.
    dtype = {format.code, static_cast<uint8_t>(buffer.itemsize * 8), 1};
    return nullptr;
  }
  return make_error(NR_ERROR_TYPE,
                    "a tensor holds little-endian numbers or bools, not items of format '%s'",
                    buffer.format);
}

nr_error* tensor_from_buffer(PyObject* view, bool may_lend, nr_any& out) {
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view);
  nr_tensor_desc desc{};
  if (nr_error* error = dtype_of(buffer, desc.dtype)) return error;
  if (buffer.suboffsets != nullptr) {
    return nr_error_new(NR_ERROR_TYPE, "a tensor cannot be made from a buffer with suboffsets");
  }
  desc.rank = buffer.ndim;
  desc.shape = buffer.shape;
  desc.data = buffer.buf;
  desc.byte_size = buffer.len;
  desc.strides = PyBuffer_IsContiguous(&buffer, 'C') != 0 ? nullptr : buffer.strides;
  desc.writable = buffer.readonly == 0;
  return tensor_from_desc(desc, view, may_lend, out);
}

int refuse_buffer(Py_buffer* view, const char* reason) {
  view->obj = nullptr;
  PyErr_SetString(PyExc_BufferError, reason);
  return -1;
}

int get_buffer(PyObject* self, Py_buffer* view, int flags) {
  const auto& tensor = *unwrap<nr_tensor>(self);
  if (tensor.device.type > kCpu) return refuse_buffer(view, "the tensor is not on the CPU");
  if (PyBuffer_FillInfo(view, self, const_cast<void*>(tensor.data),
                        static_cast<Py_ssize_t>(tensor.byte_size), !tensor.writable, flags) != 0) {
    return -1;
  }
  if ((flags & PyBUF_ND) == 0) return 0;
  const Format* format = std::begin(kFormats);
  while (format != std::end(kFormats) &&
         (format->code != tensor.dtype.code || format->bits != tensor.dtype.bits)) {
    ++format;
  }
  const bool has_format = format != std::end(kFormats) && tensor.dtype.lanes == 1;
  auto* strides = has_format ? PyMem_New(int64_t, tensor.rank + 1) : nullptr;
  if (strides == nullptr) {
    Py_DECREF(self);
    return refuse_buffer(view, "buffers have no format for this dtype: use DLPack or tobytes()");
  }
  dense_strides(tensor, element_size(tensor.dtype), strides);
  view->internal = strides;
  view->itemsize = element_size(tensor.dtype);
  view->ndim = static_cast<int>(tensor.rank);
  view->shape = const_cast<int64_t*>(tensor.shape);
  view->strides = strides;
  view->format = (flags & PyBUF_FORMAT) != 0 ? const_cast<char*>(format->text) : nullptr;
  if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS && PyBuffer_IsContiguous(view, 'F') == 0) {
    PyBuffer_Release(view);
    return refuse_buffer(view, "the tensor is row-major");
  }
  if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES) view->strides = nullptr;
  return 0;
}

void release_buffer(PyObject*, Py_buffer* view) { PyMem_Free(view->internal); }

PyObject* tensor_new(PyTypeObject*, PyObject* args, PyObject* keywords) {
  static const char* names[] = {"", nullptr};
  PyObject* source = nullptr;
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:Tensor", const_cast<char**>(names),
                                   &source)) {
    return nullptr;
  }
  nr_any tensor = nr_none();
  return succeeded(tensor_from_python(source, false, tensor)) ? take_value(tensor) : nullptr;
}

PyObject* from_bytes(PyObject*, PyObject* args, PyObject* keywords) {
  static const char* names[] = {"data", "dtype", "shape", nullptr};
  PyObject* data = nullptr;
  const char* dtype = nullptr;
  PyObject* sizes = nullptr;
  nr_tensor_desc desc{};
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "SsO:frombytes", const_cast<char**>(names),
                                   &data, &dtype, &sizes) ||
      !succeeded(nr_dtype_parse(dtype, std::strlen(dtype), &desc.dtype))) {
    return nullptr;
  }
  const Ref tuple(PySequence_Tuple(sizes));
  if (!tuple) return nullptr;
  desc.rank = PyTuple_GET_SIZE(tuple.get());
  Scratch<int64_t, 8> shape(desc.rank);
  if (!shape) return PyErr_NoMemory();
  for (size_t axis = 0; axis < desc.rank; ++axis) {
    if (!PyArg_Parse(PyTuple_GET_ITEM(tuple.get(), axis), "l", &shape[axis])) return nullptr;
  }
  desc.shape = shape.data();
  desc.data = PyBytes_AS_STRING(data);
  desc.byte_size = PyBytes_GET_SIZE(data);
  nr_any tensor = nr_none();
  return succeeded(tensor_from_desc(desc, data, false, tensor)) ? take_value(tensor) : nullptr;
}

PyObject* to_bytes(PyObject* self, PyObject*) {
  Py_buffer view;
  if (get_buffer(self, &view, PyBUF_SIMPLE) != 0) return nullptr;
  PyObject* bytes = PyBytes_FromStringAndSize(static_cast<const char*>(view.buf), view.len);
  PyBuffer_Release(&view);
  return bytes;
}

PyObject* get_shape(PyObject* self, void*) {
  const auto* tensor = unwrap<nr_tensor>(self);
  Ref shape(PyTuple_New(tensor->rank));
  for (size_t axis = 0; shape && axis < tensor->rank; ++axis) {
    PyObject* size = PyLong_FromLong(tensor->shape[axis]);
    if (size == nullptr) return nullptr;
    PyTuple_SET_ITEM(shape.get(), axis, size);
  }
  return shape.release();
}

PyObject* get_dtype(PyObject* self, void*) {
  return to_python(nr_any_dtype(unwrap<nr_tensor>(self)->dtype));
}

PyObject* get_device(PyObject* self, void*) {
  return to_python(nr_any_device(unwrap<nr_tensor>(self)->device));
}

PyObject* dlpack_device(PyObject* self, PyObject*) {
  const nr_device device = unwrap<nr_tensor>(self)->device;
  return Py_BuildValue("ii", device.type, device.id);
}

}  // namespace

bool is_tensor_like(PyObject* value) {
  return PyObject_CheckBuffer(value) != 0 ||
         (!PyType_Check(value) && PyObject_HasAttrString(value, "__dlpack__") != 0);
}

nr_error* tensor_from_desc(nr_tensor_desc& desc, PyObject* keeper, bool may_lend, nr_any& out) {
  desc.size = sizeof desc;
  nr_tensor* tensor = nullptr;
  nr_error* error = nullptr;
  if (may_lend && desc.strides == nullptr) {
    error = nr_tensor_view(&desc, Py_NewRef(keeper), release_reference, &tensor);
  } else {
    desc.writable = false;
    error = nr_tensor_make(&desc, &tensor);
  }
  if (error == nullptr) out = nr_any_object(tensor);
  return error;
}

nr_error* tensor_from_python(PyObject* value, bool may_lend, nr_any& out) {
  if (!is_tensor_like(value)) {
    return make_error(NR_ERROR_TYPE, "a tensor is made from a buffer or by DLPack, not from %s",
                      Py_TYPE(value)->tp_name);
  }
  if (PyObject_CheckBuffer(value) == 0 || is_wrapper(value)) {
    return tensor_from_dlpack(value, may_lend, out);
  }
  const Ref view(PyMemoryView_FromObject(value));
  return view ? tensor_from_buffer(view.get(), may_lend, out) : capture_exception();
}

bool add_tensor_class(PyObject* module) {
  static PyMethodDef methods[] = {
      method("frombytes", from_bytes, METH_VARARGS | METH_KEYWORDS | METH_STATIC,
             "frombytes(data, dtype, shape)\n--\n\nA tensor of any dtype, from row-major bytes."),
      method("tobytes", to_bytes, METH_NOARGS, "tobytes($self)\n--\n\nA copy of the data."),
      method("__dlpack__", tensor_to_dlpack, METH_VARARGS | METH_KEYWORDS),
      method("__dlpack_device__", dlpack_device, METH_NOARGS),
      {}};
  static PyGetSetDef properties[] = {{"shape", get_shape, nullptr, "The size of each axis.", {}},
                                     {"dtype", get_dtype, nullptr, "The element type.", {}},
                                     {"device", get_device, nullptr, "Where the data is.", {}},
                                     {}};
  PyType_Slot slots[] = {
      doc_slot("Tensor(source, /)\n--\n\nA read-only copy of a buffer or of a DLPack tensor."),
      slot(Py_tp_new, tensor_new),
      slot(Py_tp_methods, methods),
      slot(Py_tp_getset, properties),
      slot(Py_bf_getbuffer, get_buffer),
      slot(Py_bf_releasebuffer, release_buffer),
      {}};
  return add_builtin_class(module, "noderef.Tensor", NR_INDEX_TENSOR, slots) != nullptr;
}

}  // namespace noderef::python
