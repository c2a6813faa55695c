#include "formats/tvm/scalars.h"

#include <fmt/format.h>

#include <charconv>

namespace noderef::ir::tvm {
namespace {

constexpr uint64_t kTensorMagic = 0xDD5E40F096B4A13F;

// TVM numbered its 8-bit floats before DLPack gave these codes to other types.
constexpr uint8_t kTvmFloat8E4M3 = 6;
constexpr uint8_t kTvmFloat8E5M2 = 7;

template <class Number>
std::errc read_number(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

// TVM's bool is a one-bit unsigned integer.
DataType with_dlpack_bool(DataType dtype) {
  const bool is_bool = dtype.code == NR_DTYPE_UINT && dtype.bits == 1;
  return is_bool ? DataType{NR_DTYPE_BOOL, 8, dtype.lanes} : dtype;
}

// Reads little-endian values out of base64 text.
class Blob {
 public:
  explicit Blob(std::string_view text) : bytes_(decode(text)), rest_(bytes_.view()) {}

  template <class T>
  T next() {
    T value;
    if (rest_.size() < sizeof value) fail("the base64 data ends early");
    rest_.copy(reinterpret_cast<char*>(&value), sizeof value);
    rest_.remove_prefix(sizeof value);
    return value;
  }

  std::vector<int64_t> next_integers(uint64_t count) {
    std::vector<int64_t> integers;
    while (integers.size() < count) integers.push_back(next<int64_t>());
    return integers;
  }

  std::string_view rest_of_size(uint64_t size) const {
    if (size != rest_.size()) {
      fail(fmt::format("the base64 data should end with {} bytes, not {}", size, rest_.size()));
    }
    return rest_;
  }

 private:
  static Bytes decode(std::string_view text) {
    nr_bytes* bytes = nullptr;
    check(nr_base64_decode(text.data(), text.size(), &bytes));
    return {adopt, bytes};
  }

  Bytes bytes_;
  std::string_view rest_;
};

}  // namespace

void fail(const std::string& message) { throw Error(NR_ERROR_FORMAT, message); }

std::string quoted(std::string_view text) {
  String printed;
  check(nr_print(text_or_bytes(text).raw(), NR_PRINT_ONE_LINE, 80, printed.out()));
  return printed.str();
}

std::optional<uint32_t> as_index(std::string_view text) {
  uint32_t index = 0;
  return read_number(text, index) == std::errc() ? std::optional(index) : std::nullopt;
}

Any parse_integer(std::string_view text) {
  int64_t number = 0;
  const std::errc error = read_number(text, number);
  if (error == std::errc()) return number;
  if (error != std::errc::result_out_of_range) fail("expected an integer, got " + quoted(text));
  uint64_t large = 0;
  if (read_number(text, large) == std::errc()) return large;
  throw Error(NR_ERROR_OVERFLOW, quoted(text) + " does not fit 64 bits");
}

double parse_double(std::string_view text) {
  double number = 0;
  const std::errc error = read_number(text, number);
  if (error == std::errc::result_out_of_range) {
    throw Error(NR_ERROR_OVERFLOW, quoted(text) + " does not fit a double");
  }
  if (error != std::errc()) fail("expected a number, got " + quoted(text));
  return number;
}

bool parse_bool(std::string_view text) {
  if (text == "1" || text == "true") return true;
  if (text == "0" || text == "false") return false;
  fail("expected a bool, got " + quoted(text));
}

DataType parse_dtype(std::string_view text) {
  if (text.empty()) return {};
  if (text.starts_with("custom[")) {
    fail(quoted(text) + " is a custom dtype, whose code only the process that saved it knew");
  }
  for (const auto& [theirs, ours] :
       {std::pair<std::string_view, const char*>{"e4m3_float8", "float8_e4m3fn"},
        {"e5m2_float8", "float8_e5m2"}}) {
    if (text.starts_with(theirs)) {
      return DataType::parse(ours + std::string(text.substr(theirs.size())));
    }
  }
  return with_dlpack_bool(DataType::parse(text));
}

std::string parse_sized_bytes(std::string_view text) {
  Blob blob(text);
  return std::string(blob.rest_of_size(blob.next<uint64_t>()));
}

Array<int64_t> parse_shape(std::string_view text) {
  Blob blob(text);
  Array<int64_t> shape = blob.next_integers(blob.next<uint64_t>());
  blob.rest_of_size(0);
  return shape;
}

Tensor parse_tensor(std::string_view text) {
  Blob blob(text);
  if (blob.next<uint64_t>() != kTensorMagic) fail("the base64 data is not a tensor");
  blob.next<uint64_t>();   // Reserved.
  blob.next<nr_device>();  // TVM always saves the CPU here.
  const auto rank = blob.next<uint32_t>();
  DataType dtype = DataType::of(blob.next<nr_dtype>());
  if (dtype.code == kTvmFloat8E4M3) {
    dtype.code = NR_DTYPE_FLOAT8_E4M3FN;
  } else if (dtype.code == kTvmFloat8E5M2) {
    dtype.code = NR_DTYPE_FLOAT8_E5M2;
  }
  const std::vector<int64_t> shape = blob.next_integers(rank);
  const std::string_view data = blob.rest_of_size(blob.next<uint64_t>());
  // Vectors of bools are packed bits, which DLPack's bool is not.
  return {dtype.lanes == 1 ? with_dlpack_bool(dtype) : dtype, shape, data.data(), data.size()};
}

Any text_or_bytes(std::string_view content) {
  String text;
  nr_error* error = nr_string_make(content.data(), content.size(), text.out());
  if (error == nullptr) return text;
  nr_error_free(error);
  return Bytes(content);
}

}  // namespace noderef::ir::tvm
