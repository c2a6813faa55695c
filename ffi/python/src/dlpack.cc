// The DLPack protocol. Its structs are declared here, because the header that distributions ship
// is older than the versioned one, which alone can say that data is read-only.
#include <cstdlib>
#include <type_traits>

#include "convert.h"
#include "errors.h"
#include "tensor.h"

namespace noderef::python {
namespace {

struct DlTensor {
  void* data;
  nr_device device;
  int32_t rank;
  nr_dtype dtype;
  const int64_t* shape;
  const int64_t* strides;  // In elements.
  uint64_t byte_offset;
};

struct Legacy {
  static constexpr const char* kCapsule = "dltensor";
  DlTensor tensor;
  void* context;
  void (*deleter)(Legacy*);
};

struct Versioned {
  static constexpr const char* kCapsule = "dltensor_versioned";
  uint32_t major, minor;
  void* context;
  void (*deleter)(Versioned*);
  uint64_t flags;
  DlTensor tensor;
};

constexpr uint64_t kReadOnly = 1;
constexpr uint64_t kIsCopy = 2;
constexpr uint64_t kPadded = 4;  // Elements of less than a byte each take a whole one.

Imported request_capsule("noderef._builtins", "request_dlpack");

bool is_sub_byte(nr_dtype dtype) { return dtype.bits * dtype.lanes % 8 != 0; }

PyObject* refuse(const char* reason) {
  PyErr_SetString(PyExc_BufferError, reason);
  return nullptr;
}

// Takes a reference to the tensor. The deleter needs no interpreter, so any thread may run it.
template <class Managed>
PyObject* make_capsule(const nr_tensor* tensor, uint64_t flags) {
  void* memory = std::calloc(1, sizeof(Managed) + tensor->rank * sizeof(int64_t));
  if (memory == nullptr) {
    release(&tensor->header);
    return PyErr_NoMemory();
  }
  auto* managed = static_cast<Managed*>(memory);
  auto* strides = reinterpret_cast<int64_t*>(managed + 1);
  dense_strides(*tensor, 1, strides);
  managed->tensor = {const_cast<void*>(tensor->data),
                     tensor->device,
                     static_cast<int32_t>(tensor->rank),
                     tensor->dtype,
                     tensor->shape,
                     strides,
                     0};
  managed->context = const_cast<nr_tensor*>(tensor);
  managed->deleter = [](Managed* self) {
    nr_release(static_cast<const nr_object*>(self->context));
    std::free(self);
  };
  if constexpr (std::is_same_v<Managed, Versioned>) {
    managed->major = 1;
    managed->minor = 1;
    managed->flags = flags;
  }
  // A consumer renames the capsule, and then calls the deleter itself.
  PyObject* capsule = PyCapsule_New(managed, Managed::kCapsule, [](PyObject* self) {
    if (PyCapsule_IsValid(self, Managed::kCapsule) == 0) return;
    auto* unused = static_cast<Managed*>(PyCapsule_GetPointer(self, Managed::kCapsule));
    unused->deleter(unused);
  });
  if (capsule == nullptr) managed->deleter(managed);
  return capsule;
}

nr_error* copy_of(const nr_tensor* tensor, nr_tensor*& copy) {
  const nr_tensor_desc desc = {sizeof desc,   tensor->dtype,  tensor->rank,
                               tensor->shape, tensor->data,   tensor->byte_size,
                               nullptr,       tensor->device, false};
  return nr_tensor_make(&desc, &copy);
}

nr_error* import_tensor(const DlTensor& source, uint64_t flags, PyObject* capsule, bool may_lend,
                        nr_any& out) {
  if (source.rank < 0 || source.rank > NR_MAX_TENSOR_RANK) {
    return make_error(NR_ERROR_VALUE, "a tensor has at most %d axes", NR_MAX_TENSOR_RANK);
  }
  if (is_sub_byte(source.dtype) && (flags & kPadded) == 0) {
    return nr_error_new(NR_ERROR_TYPE, "a tensor cannot pack several elements into a byte");
  }
  const int64_t step = element_size(source.dtype);
  int64_t strides[NR_MAX_TENSOR_RANK];
  int64_t size = step;
  bool is_dense = true;
  for (int32_t axis = source.rank; axis-- > 0; size *= source.shape[axis]) {
    strides[axis] = source.strides != nullptr ? source.strides[axis] * step : size;
    is_dense &= strides[axis] == size || source.shape[axis] == 1;
  }
  nr_tensor_desc desc{};
  desc.dtype = source.dtype;
  desc.rank = source.rank;
  desc.shape = source.shape;
  desc.data = static_cast<const char*>(source.data) + source.byte_offset;
  desc.byte_size = size;
  desc.strides = is_dense ? nullptr : strides;
  desc.device = source.device;
  desc.writable = (flags & (kReadOnly | kIsCopy)) == 0;
  // The capsule is never renamed, so its own destructor frees the producer's tensor.
  return tensor_from_desc(desc, capsule, may_lend, out);
}

template <class Managed>
const Managed* contents_of(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, Managed::kCapsule) == 0) return nullptr;
  return static_cast<const Managed*>(PyCapsule_GetPointer(capsule, Managed::kCapsule));
}

}  // namespace

nr_error* tensor_from_dlpack(PyObject* value, bool may_lend, nr_any& out) {
  const Ref capsule(request_capsule.call("(O)", value));
  if (!capsule) return capture_exception();
  if (const auto* managed = contents_of<Versioned>(capsule.get()); managed && managed->major == 1) {
    return import_tensor(managed->tensor, managed->flags, capsule.get(), may_lend, out);
  }
  if (const auto* managed = contents_of<Legacy>(capsule.get())) {
    return import_tensor(managed->tensor, 0, capsule.get(), may_lend, out);
  }
  return nr_error_new(NR_ERROR_TYPE, "__dlpack__ did not return a capsule of DLPack 0 or 1");
}

PyObject* tensor_to_dlpack(PyObject* self, PyObject* args, PyObject* keywords) {
  static const char* names[] = {"stream", "max_version", "dl_device", "copy", nullptr};
  PyObject* stream = Py_None;
  PyObject* version = Py_None;
  PyObject* device = Py_None;
  PyObject* copy = Py_None;
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOO:__dlpack__", const_cast<char**>(names),
                                   &stream, &version, &device, &copy)) {
    return nullptr;
  }
  const auto* tensor = unwrap<nr_tensor>(self);
  int major = 0;
  int minor = 0;
  nr_device wanted = tensor->device;
  if ((version != Py_None && !PyArg_Parse(version, "(ii)", &major, &minor)) ||
      (device != Py_None && !PyArg_Parse(device, "(ii)", &wanted.type, &wanted.id))) {
    return nullptr;
  }
  if (wanted.type != tensor->device.type || wanted.id != tensor->device.id) {
    return refuse("the tensor cannot be moved to another device");
  }
  if (major < 1 && is_sub_byte(tensor->dtype)) return refuse("this dtype needs DLPack 1.1");

  uint64_t flags = is_sub_byte(tensor->dtype) ? kPadded : 0;
  // An older consumer would take the data to be writable, so it gets a copy of its own.
  if (copy == Py_True || (major < 1 && !tensor->writable)) {
    if (copy == Py_False) return refuse("sharing a read-only tensor needs DLPack 1.0");
    nr_tensor* own = nullptr;
    if (!succeeded(copy_of(tensor, own))) return nullptr;
    tensor = own;
    flags |= kIsCopy;
  } else {
    nr_add_reference(&tensor->header);
    flags |= tensor->writable ? 0 : kReadOnly;
  }
  return major < 1 ? make_capsule<Legacy>(tensor, flags) : make_capsule<Versioned>(tensor, flags);
}

}  // namespace noderef::python
