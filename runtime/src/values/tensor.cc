#include "values/tensor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "noderef/dtype.h"
#include "values/scratch.h"

namespace noderef::impl {
namespace {

constexpr size_t kAlignment = 64;
constexpr nr_device kCpu = {1, 0};

// The shape follows this struct.
struct TensorObject {
  nr_tensor tensor;
  void* context;
  nr_release_fn release;
};

size_t object_bytes(size_t rank) { return sizeof(TensorObject) + rank * sizeof(int64_t); }

size_t element_size(nr_dtype dtype) { return (size_t{dtype.bits} * dtype.lanes + 7) / 8; }

void check_size(nr_dtype dtype, std::span<const int64_t> shape, size_t byte_size) {
  if (shape.size() > NR_MAX_TENSOR_RANK) {
    fail(NR_ERROR_VALUE, "a tensor has at most {} dimensions, not {}", NR_MAX_TENSOR_RANK,
         shape.size());
  }
  if (dtype.bits == 0 || static_cast<int16_t>(dtype.lanes) <= 0) {
    fail(NR_ERROR_VALUE, "a tensor cannot hold {}, which has no size", DataType::of(dtype).str());
  }
  const bool empty = std::find(shape.begin(), shape.end(), 0) != shape.end();
  int64_t needed = static_cast<int64_t>(element_size(dtype));
  for (const int64_t extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(needed, std::max<int64_t>(extent, 1), &needed)) {
      fail(NR_ERROR_VALUE, "{} is not a possible shape", shape_text(shape));
    }
  }
  if (empty) needed = 0;
  if (static_cast<size_t>(needed) != byte_size) {
    fail(NR_ERROR_VALUE, "a {} tensor of shape {} takes {} bytes, but {} were given",
         DataType::of(dtype).str(), shape_text(shape), needed, byte_size);
  }
}

TensorObject* new_tensor(nr_dtype dtype, std::span<const int64_t> shape, size_t byte_size) {
  check_size(dtype, shape, byte_size);
  auto* object = new (allocate(object_bytes(shape.size()))) TensorObject{};
  auto* extents = reinterpret_cast<int64_t*>(object + 1);
  std::copy(shape.begin(), shape.end(), extents);
  object->tensor = {make_header(NR_INDEX_TENSOR),        nullptr, byte_size, extents,
                    static_cast<uint32_t>(shape.size()), dtype,   kCpu,      false};
  return object;
}

nr_tensor_desc read_tensor_desc(const nr_tensor_desc* given) {
  nr_tensor_desc desc = read_descriptor(given, "tensor descriptor");
  need(desc.shape, desc.rank, "shape");
  need(desc.data, desc.byte_size, "data");
  check_size(desc.dtype, {desc.shape, desc.rank}, desc.byte_size);
  if (desc.device.type == 0) desc.device = kCpu;
  return desc;
}

// The dimensions before the dense tail of the tensor, and the size of that tail in bytes.
std::pair<uint32_t, size_t> strided_part(const nr_tensor_desc& desc) {
  if (desc.strides == nullptr || desc.byte_size == 0) return {0, desc.byte_size};
  uint32_t rank = desc.rank;
  size_t run = element_size(desc.dtype);
  while (rank > 0 &&
         (desc.shape[rank - 1] == 1 || desc.strides[rank - 1] == static_cast<int64_t>(run))) {
    run *= desc.shape[--rank];
  }
  return {rank, run};
}

Object copy_described(const nr_tensor_desc& desc) {
  if (desc.device.type != kCpu.type) {
    fail(NR_ERROR_VALUE, "a tensor on {} cannot be stored: copy it to the CPU first",
         Device::of(desc.device).str());
  }
  Object tensor = allocate_tensor(desc.dtype, {desc.shape, desc.rank}, desc.byte_size);
  const auto [rank, run] = strided_part(desc);
  int64_t position[NR_MAX_TENSOR_RANK] = {};
  int64_t offset = 0;
  for (size_t done = 0; done < desc.byte_size; done += run) {
    std::memcpy(data_to_fill(tensor) + done, static_cast<const char*>(desc.data) + offset, run);
    for (uint32_t axis = rank; axis-- > 0;) {
      offset += desc.strides[axis];
      if (++position[axis] < desc.shape[axis]) break;
      offset -= desc.strides[axis] * std::exchange(position[axis], 0);
    }
  }
  return tensor;
}

}  // namespace

std::string shape_text(std::span<const int64_t> shape) {
  return fmt::format("[{}]", fmt::join(shape, ", "));
}

Object allocate_tensor(nr_dtype dtype, std::span<const int64_t> shape, size_t byte_size) {
  TensorObject* object = new_tensor(dtype, shape, byte_size);
  Object tensor(adopt, object);
  object->context = std::aligned_alloc(kAlignment, (byte_size / kAlignment + 1) * kAlignment);
  if (object->context == nullptr) throw std::bad_alloc();
  prefault(object->context, byte_size);
  object->release = std::free;
  object->tensor.data = object->context;
  return tensor;
}

Object copy_tensor(const nr_tensor* view) {
  return copy_described({sizeof(nr_tensor_desc), view->dtype, view->rank, view->shape, view->data,
                         view->byte_size, nullptr, view->device, false});
}

void free_tensor(const nr_tensor* tensor) {
  const TensorObject object = *reinterpret_cast<const TensorObject*>(tensor);
  deallocate(const_cast<nr_tensor*>(tensor), object_bytes(tensor->rank));
  if (object.release != nullptr) object.release(object.context);
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_tensor_make(const nr_tensor_desc* desc, nr_tensor** out) {
  return guard([&] {
    need(out, "result pointer");
    *out = release_as<nr_tensor>(copy_described(read_tensor_desc(desc)));
  });
}

nr_error* nr_tensor_view(const nr_tensor_desc* desc, void* context, nr_release_fn release,
                         nr_tensor** out) {
  nr_error* error = guard([&] {
    need(out, "result pointer");
    const nr_tensor_desc view = read_tensor_desc(desc);
    if (strided_part(view).first != 0) {
      fail(NR_ERROR_VALUE, "only dense, row-major memory can be passed without a copy");
    }
    TensorObject* object = new_tensor(view.dtype, {view.shape, view.rank}, view.byte_size);
    object->tensor.header.tag |= NR_IS_VIEW;
    object->tensor.data = view.data;
    object->tensor.device = view.device;
    object->tensor.writable = view.writable;
    object->context = context;
    object->release = release;
    *out = &object->tensor;
  });
  if (error != nullptr && release != nullptr) release(context);
  return error;
}
