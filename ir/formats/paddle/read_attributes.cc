#include "read_attributes.h"

#include <cmath>
#include <limits>

namespace noderef::paddle {
namespace {

using namespace ops;

constexpr const char* kData = "the data";

void check_depth(int depth) {
  if (depth <= kMaxAttributeDepth) return;
  malformed(fmt::format("attributes and types nest deeper than {} levels", kMaxAttributeDepth));
}

template <class Read>
auto read_each(Json json, const char* role, Read read) {
  std::vector<decltype(read(json))> items;
  for (const Json item : list(json, role)) items.push_back(read(item));
  return items;
}

Array<int64_t> read_integers(Json json, const char* role) {
  return read_each(json, role, [](Json item) { return integer(item, "an item"); });
}

template <class Real>
Real read_real(Json json) {
  if (json.is_null()) {
    malformed(
        "the number is null: Paddle wrote that for a NaN or an infinity, without saying which");
  }
  const auto number = static_cast<Real>(expect<double>(json, "a number", kData));
  if (std::isinf(number)) unexpected(json, "in the range of its type", kData);
  return number;
}

template <class Real>
Real read_real(const Member& data, const Member& non_finite) {
  if (!non_finite) return read_real<Real>(*data);
  if (data) malformed(R"(a float has both "D" and "VD")");
  const std::string_view name = text(*non_finite, "\"VD\"");
  if (name == "NaN" || name == "NAN") return std::numeric_limits<Real>::quiet_NaN();
  if (name == "INF") return std::numeric_limits<Real>::infinity();
  if (name == "-INF") return -std::numeric_limits<Real>::infinity();
  unexpected(*non_finite, "NaN, INF or -INF", "\"VD\"");
}

template <class Complex, class Real>
Ref<Attribute> read_complex(Json json) {
  const auto [real, imag] = fixed_list<2>(json, "a complex number");
  return make<Complex>({.real = read_real<Real>(real), .imag = read_real<Real>(imag)});
}

Any read_parameter(Json json, int depth);

Array<Any> read_parameters(Json json, int depth) {
  return read_each(json, kData, [&](Json item) { return read_parameter(item, depth + 1); });
}

Any read_parameter(Json json, int depth) {
  using simdjson::dom::element_type;
  check_depth(depth);
  switch (json.type()) {
    case element_type::ARRAY: return read_parameters(json, depth);
    case element_type::INT64: return json.get_int64().value_unsafe();
    case element_type::UINT64: return json.get_uint64().value_unsafe();
    case element_type::STRING: return json.get_string().value_unsafe();
    case element_type::BOOL: return json.get_bool().value_unsafe();
    case element_type::OBJECT: {
      std::string_view tag;
      const bool is_type = json["#"].get(tag) == simdjson::SUCCESS && tag.find(".t_") == 1;
      return is_type ? Any(read_type(json, depth)) : Any(read_attribute(json, depth));
    }
    default: return read_real<double>(json);
  }
}

// [dtype, value] or [dtype, real, imag]. The dtype decides which numbers are floats, since tools
// that rewrite JSON turn 1.0 into 1. Paddle writes 16-bit floats as integers.
Array<Any> read_scalar(Json json, int depth) {
  std::vector<Any> parts = read_parameters(json, depth).to_vector();
  const DataType dtype =
      !parts.empty() && parts[0].is<String>() ? dtype_of_name(parts[0].as<String>()) : DataType();
  const bool is_complex = dtype.code == NR_DTYPE_COMPLEX;
  if (dtype.is_void() || parts.size() != (is_complex ? 3 : 2)) {
    malformed("a scalar must be [dtype, value], or [dtype, real, imag] if it is complex");
  }
  for (size_t i = 1; i < parts.size(); ++i) {
    const Json part = json.at(i).value_unsafe();
    if (!part.is_number() && !part.is_bool()) unexpected(part, "a number or a bool", "a scalar");
    if (is_complex || dtype == dtypes::float32 || dtype == dtypes::float64) {
      parts[i] = read_real<double>(part);
    }
  }
  return parts;
}

Ref<Type> read_dense_tensor(Json json, int depth) {
  const auto [element, dims, layout, lod, offset] = fixed_list<5>(json, "a tensor type");
  return make<DenseTensorType>(
      {.element = read_type(element, depth + 1),
       .dims = read_integers(dims, "the dims"),
       .layout = text(layout, "the layout"),
       .lod = read_each(lod, "the lod", [](Json level) { return read_integers(level, "the lod"); }),
       .offset = expect<uint64_t>(offset, "a size", "the offset")});
}

}  // namespace

Ref<Attribute> read_attribute(Json json, int depth) {
  check_depth(depth);
  const auto [id, data, non_finite] = members(json, "an attribute", "#", "D", "VD");
  const std::string_view tag = text(*id, "an attribute's tag");
  if (tag == "0.a_f32") return FloatAttribute::get(read_real<float>(data, non_finite));
  if (tag == "0.a_f64") return DoubleAttribute::get(read_real<double>(data, non_finite));
  if (non_finite) malformed(quote(tag) + " cannot have \"VD\"");
  if (tag == "0.a_bool") return BoolAttribute::get(expect<bool>(*data, "true or false", kData));
  if (tag == "0.a_i32") return Int32Attribute::get(integer<int32_t>(*data, kData));
  if (tag == "0.a_i64") return Int64Attribute::get(integer(*data, kData));
  if (tag == "0.a_str") return StrAttribute::get(text(*data, kData));
  if (tag == "0.a_array") {
    return ArrayAttribute::get(
        read_each(*data, kData, [&](Json item) { return read_attribute(item, depth + 1); }));
  }
  if (tag == "1.a_intarray") return IntArrayAttribute::get(read_integers(*data, kData));
  if (tag == "1.a_dtype") return DataTypeAttribute::get(dtype_of_name(text(*data, kData)));
  if (tag == "1.a_place") {
    const auto [kind, device, name] = fixed_list<3>(*data, "a place");
    return PlaceAttribute::get(integer<int32_t>(kind, "a place's kind"),
                               integer<int32_t>(device, "a place's id"),
                               text(name, "a place's name"));
  }
  if (tag == "0.a_index") return IndexAttribute::get(integer(*data, kData));
  if (tag == "0.a_type") return TypeAttribute::get(read_type(*data, depth + 1));
  if (tag == "0.a_tensorname") return TensorNameAttribute::get(text(*data, kData));
  if (tag == "0.a_c64") return read_complex<Complex64Attribute, float>(*data);
  if (tag == "0.a_c128") return read_complex<Complex128Attribute, double>(*data);
  if (tag == "1.a_layout") return LayoutAttribute::get(text(*data, kData));
  if (tag == kNullTag && !data) return make<DialectAttribute>({.name = kNullAttribute});
  if (!is_dialect_attribute(tag)) malformed("unknown attribute tag " + quote(tag));
  return make<DialectAttribute>({.name = name_of_tag(tag, "a_"),
                                 .parameters = tag == "1.a_scalar"
                                                   ? read_scalar(*data, depth)
                                                   : read_parameters(*data, depth)});
}

Ref<Type> read_type(Json json, int depth) {
  check_depth(depth);
  const auto [id, data] = members(json, "a type", "#", "D");
  const std::string_view tag = text(*id, "a type's tag");
  if (tag == "0.t_dtensor") return read_dense_tensor(*data, depth);
  if (tag == "0.t_vec") {
    return VectorType::get(
        read_each(*data, kData, [&](Json item) { return read_type(item, depth + 1); }));
  }
  if (is_dialect_type(tag)) {
    return make<DialectType>({.name = name_of_tag(tag, "t_"),
                              .parameters = data ? read_parameters(*data, depth) : Array<Any>()});
  }
  if (tag == kNullTag && !data) return BuiltinType::get("null");
  if (tag.starts_with("0.t_") && !data && tag != "0.t_null" && tag != "0.t_absent") {
    try {
      return BuiltinType::get(tag.substr(4));
    } catch (const Error& error) {
      if (error.kind() != NR_ERROR_VALUE) throw;
    }
  }
  malformed("unknown type tag " + quote(tag) + (data ? " with data" : ""));
}

}  // namespace noderef::paddle
