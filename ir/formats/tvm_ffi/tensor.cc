#include "format.h"

namespace noderef::ir::tvm_ffi {
namespace {

constexpr uint64_t kMagic = 0xDD5E40F096B4A13F;

// The extents, the size of the data and the data follow it.
struct Header {
  uint64_t magic;
  uint64_t reserved;
  nr_device device;
  uint32_t rank;
  nr_dtype dtype;
};

template <class T>
void append(std::string& blob, const T& value) {
  blob.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
T take(std::string_view& blob) {
  if (blob.size() < sizeof(T)) throw Error(NR_ERROR_FORMAT, "the tensor's data ends early");
  T value;
  blob.copy(reinterpret_cast<char*>(&value), sizeof value);
  blob.remove_prefix(sizeof value);
  return value;
}

}  // namespace

std::string tensor_blob(const Tensor& tensor) {
  std::string blob;
  append(blob, Header{kMagic, 0, Device{}.raw(), tensor.get()->rank, tensor.get()->dtype});
  for (const int64_t extent : tensor.shape()) append(blob, extent);
  append(blob, tensor.get()->byte_size);
  return blob.append(tensor.bytes());
}

Tensor tensor_from_blob(std::string_view blob) {
  const auto header = take<Header>(blob);
  if (header.magic != kMagic) throw Error(NR_ERROR_FORMAT, "the data is not that of a tensor");
  std::vector<int64_t> shape;
  while (shape.size() < header.rank) shape.push_back(take<int64_t>(blob));
  const auto size = take<uint64_t>(blob);
  if (size != blob.size())
    throw Error(NR_ERROR_FORMAT, "the tensor's data does not have the size that it states");
  return {DataType::of(header.dtype), shape, blob.data(), blob.size()};
}

}  // namespace noderef::ir::tvm_ffi
