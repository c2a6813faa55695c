// Dense tensors.
#pragma once

#include <span>
#include <vector>

#include "noderef/dtype.h"

namespace noderef {

class Tensor : public Object {
 public:
  Tensor(Adopt, const void* tensor) : Object(adopt, tensor) {}

  // Copies row-major data.
  Tensor(DataType dtype, const std::vector<int64_t>& shape, const void* data, size_t byte_size)
      : Object(adopt, copy(dtype, shape, data, byte_size)) {}

  template <class Element>
  Tensor(DataType dtype, const std::vector<int64_t>& shape, const std::vector<Element>& elements)
      : Tensor(dtype, shape, elements.data(), elements.size() * sizeof(Element)) {}

  const nr_tensor* get() const { return reinterpret_cast<const nr_tensor*>(raw()); }
  DataType dtype() const { return DataType::of(get()->dtype); }
  std::span<const int64_t> shape() const { return {get()->shape, get()->rank}; }
  std::string_view bytes() const {
    return {static_cast<const char*>(get()->data), get()->byte_size};
  }

  // The caller picks the C++ type that matches the dtype.
  template <class Element>
  std::span<const Element> elements() const {
    return {static_cast<const Element*>(get()->data), get()->byte_size / sizeof(Element)};
  }

 private:
  static nr_tensor* copy(DataType dtype, const std::vector<int64_t>& shape, const void* data,
                         size_t byte_size) {
    nr_tensor_desc desc{};
    desc.size = sizeof desc;
    desc.dtype = dtype.raw();
    desc.rank = static_cast<uint32_t>(shape.size());
    desc.shape = shape.data();
    desc.data = data;
    desc.byte_size = byte_size;
    nr_tensor* tensor = nullptr;
    check(nr_tensor_make(&desc, &tensor));
    return tensor;
  }
};

template <>
struct Traits<Tensor> : detail::BuiltinTraits<Tensor, NR_INDEX_TENSOR> {};

}  // namespace noderef
