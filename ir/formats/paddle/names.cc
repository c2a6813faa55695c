#include "names.h"

#include <algorithm>

#include "../../ops/messages.h"
#include "../../ops/register.h"

namespace noderef::paddle {
namespace {

using namespace std::string_view_literals;

// By the number that stands for them. Other dialects are written by name.
constexpr std::array kDialects{"builtin"sv, "pd_op"sv, "cf"sv, "custom_op"sv, "pd_dist"sv};

constexpr std::array kDialectTypes{"1.t_dense_tensor_array"sv,
                                   "1.t_selected_rows"sv,
                                   "1.t_sparse_coo_tensor"sv,
                                   "1.t_sparse_csr_tensor"sv,
                                   "2.t_stack"sv,
                                   "2.t_inlet"sv,
                                   "2.t_outlet"sv,
                                   "4.t_dist_dtensor"sv};

constexpr std::array kDialectAttributes{"1.a_scalar"sv, "4.a_process_mesh"sv, "4.a_tensor_dist"sv,
                                        "4.a_op_dist"sv};

using NamedDataType = std::pair<std::string_view, DataType>;
constexpr auto kDataTypes = std::to_array<NamedDataType>({
    {"float32", dtypes::float32},
    {"int64", dtypes::int64},
    {"int32", dtypes::int32},
    {"bool", dtypes::boolean},
    {"float64", dtypes::float64},
    {"float16", dtypes::float16},
    {"bfloat16", dtypes::bfloat16},
    {"int8", dtypes::int8},
    {"int16", dtypes::int16},
    {"uint8", dtypes::uint8},
    {"uint16", dtypes::uint16},
    {"uint32", dtypes::uint32},
    {"uint64", dtypes::uint64},
    {"complex64", {NR_DTYPE_COMPLEX, 64, 1}},
    {"complex128", {NR_DTYPE_COMPLEX, 128, 1}},
    {"float8_e4m3fn", {NR_DTYPE_FLOAT8_E4M3FN, 8, 1}},
    {"float8_e5m2", {NR_DTYPE_FLOAT8_E5M2, 8, 1}},
    {"pstring", dtypes::handle},
    {"Undefined(ALL_DTYPE)", {}},
});

nr_error* read(const char* text, size_t size, uint32_t, nr_any* out) {
  return guard([&] { *out = read_program({text, size}).release(); });
}

nr_error* write(nr_any value, nr_string* out) {
  return guard([&] {
    const Any& root = Traits<Any>::read(value);
    if (!root.is<ops::Program>()) {
      throw Error(NR_ERROR_TYPE, "a Paddle file holds an ops.Program, not " + print_brief(root));
    }
    *out = write_program(root.as<ops::Program>()).release();
  });
}

}  // namespace

std::string name_of_tag(std::string_view tag, std::string_view infix) {
  const bool is_numbered =
      tag.size() > 2 && tag[1] == '.' && static_cast<size_t>(tag[0] - '0') < kDialects.size();
  if (!is_numbered) return std::string(tag);
  return std::string(kDialects[tag[0] - '0']).append(".").append(tag.substr(2 + infix.size()));
}

std::string tag_of_name(std::string_view name, std::string_view infix) {
  const size_t dot = name.find('.');
  const auto* const dialect = std::ranges::find(kDialects, name.substr(0, dot));
  if (dot == std::string_view::npos || dialect == kDialects.end()) return std::string(name);
  return std::to_string(dialect - kDialects.begin())
      .append(".")
      .append(infix)
      .append(name.substr(dot + 1));
}

bool is_dialect_type(std::string_view tag) { return std::ranges::count(kDialectTypes, tag) != 0; }

bool is_dialect_attribute(std::string_view tag) {
  return std::ranges::count(kDialectAttributes, tag) != 0;
}

DataType dtype_of_name(std::string_view name) {
  const auto* const found = std::ranges::find(kDataTypes, name, &NamedDataType::first);
  if (found == kDataTypes.end()) throw Error(NR_ERROR_FORMAT, "unknown dtype " + ops::quote(name));
  return found->second;
}

std::string_view name_of_dtype(DataType dtype) {
  const auto* const found = std::ranges::find(kDataTypes, dtype, &NamedDataType::second);
  if (found == kDataTypes.end()) throw Error(NR_ERROR_VALUE, "Paddle has no dtype " + dtype.str());
  return found->first;
}

void register_format() {
  static constexpr std::array kKeys{"base_code", "program"};
  static constexpr nr_format_desc kFormat{sizeof kFormat, "paddle", kKeys.data(),
                                          kKeys.size(),   read,     write};
  check(nr_format_register(&kFormat));
}

}  // namespace noderef::paddle
