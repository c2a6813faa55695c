// Tensors.
#pragma once

#include <span>
#include <string_view>

#include "values/object.h"

namespace noderef::impl {

inline std::span<const int64_t> shape_of(const nr_tensor* tensor) {
  return {tensor->shape, tensor->rank};
}

inline std::string_view bytes_of(const nr_tensor* tensor) {
  return {static_cast<const char*>(tensor->data), tensor->byte_size};
}

std::string shape_text(std::span<const int64_t> shape);

// A tensor whose data the caller has yet to write. Nothing is allocated unless the shape needs
// exactly `byte_size` bytes.
Object allocate_tensor(nr_dtype dtype, std::span<const int64_t> shape, size_t byte_size);

inline char* data_to_fill(const Object& tensor) {
  return const_cast<char*>(bytes_of(cast<nr_tensor>(tensor.raw())).data());
}

Object copy_tensor(const nr_tensor* view);
void free_tensor(const nr_tensor* tensor);

// Whether the data can be read here. A view of another device's memory compares by identity.
inline bool is_on_cpu(const nr_tensor* tensor) { return tensor->device.type == 1; }

}  // namespace noderef::impl
