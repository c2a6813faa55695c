#include "write_attributes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "../../ops/messages.h"

namespace noderef::paddle {
namespace {

using namespace ops;

// The format cannot share, so a small attribute that nests one array twice at each level would take
// exponential space.
constexpr size_t kMaxRepeatedBytes = size_t{256} << 20U;

[[noreturn]] void unwritable(const std::string& what) {
  throw Error(NR_ERROR_VALUE, "a Paddle file cannot hold " + what);
}

}  // namespace

void AttributeWriter::write(const Ref<Attribute>& attribute) {
  repeated_ = 0;
  write_object(attribute, 0);
}

void AttributeWriter::write(const Ref<Type>& type) {
  repeated_ = 0;
  write_object(type, 0);
}

void AttributeWriter::write_integer(int64_t number) {
  const fmt::format_int digits(number);
  out.append(digits.data(), digits.size());
}

// Paddle writes with nlohmann/json, so its escapes and its digits give the same bytes.
void AttributeWriter::write_string(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; })) {
    out += nlohmann::json(text).dump();
  } else {
    out.append(1, '"').append(text).append(1, '"');
  }
}

void AttributeWriter::write_nested(const Any& value, int depth) {
  switch (value.kind()) {
    case NR_BOOL: out += value.as<bool>() ? "true" : "false"; return;
    case NR_INT: return write_integer(value.as<int64_t>());
    case NR_UINT: out += std::to_string(value.as<uint64_t>()); return;
    case NR_STRING: return write_string(value.as<String>());
    case NR_OBJECT: return write_object(value.as<Object>(), depth);
    case NR_FLOAT:
      if (!std::isfinite(value.as<double>())) {
        unwritable(print_brief(value) + " other than as a float attribute");
      }
      out += nlohmann::json(value.as<double>()).dump();
      return;
    default: unwritable(print_brief(value));
  }
}

// Attributes and types are uniqued, so most have been written before, and their text is copied.
void AttributeWriter::write_object(const Object& object, int depth) {
  const auto found = written_.find(object.raw());
  const int reach = depth + (found != written_.end() ? found->second.height : 0);
  if (reach > kMaxAttributeDepth) {
    unwritable(fmt::format("attributes and types deeper than {} levels", kMaxAttributeDepth));
  }
  if (found != written_.end()) {
    const Written& before = found->second;
    if (depth != 0 && before.height != 0) repeated_ += before.size;
    if (repeated_ > kMaxRepeatedBytes) {
      unwritable("an attribute or a type that repeats more than 256 MiB of itself");
    }
    out.append(out, before.start, before.size);
    deepest_ = std::max(deepest_, reach);
    return;
  }
  const size_t start = out.size();
  const int outer_deepest = std::exchange(deepest_, depth);
  if (object.is<Attribute>()) {
    write_attribute(object, depth);
  } else if (object.is<Type>()) {
    write_type(object, depth);
  } else if (nr_type_index(object.raw()) == NR_INDEX_ARRAY) {
    write_list(Array<Any>(share, object.raw()),
               [&](const Any& item) { write_nested(item, depth + 1); });
  } else {
    unwritable(print_brief(object));
  }
  written_.emplace(object.raw(), Written{object, start, out.size() - start, deepest_ - depth});
  deepest_ = std::max(deepest_, outer_deepest);
}

// `data` is none for a tag that has none.
void AttributeWriter::write_tagged(std::string_view tag, const Any& data, int depth) {
  out += R"({"#":)";
  write_string(tag);
  if (!data.is_none()) {
    out += R"(,"D":)";
    write_nested(data, depth);
  }
  out += '}';
}

void AttributeWriter::write_tagged_real(std::string_view tag, double number) {
  if (std::isfinite(number)) return write_tagged(tag, number, 0);
  const char* name = std::isnan(number) ? "NaN" : number > 0 ? "INF" : "-INF";
  out += fmt::format(R"({{"#":"{}","VD":"{}"}})", tag, name);
}

void AttributeWriter::write_attribute(const Object& object, int depth) {
  const auto tagged = [&](std::string_view tag, const Any& data) {
    write_tagged(tag, data, depth);
  };
  if (const auto* a = object.get_if<FloatAttribute>())
    return write_tagged_real("0.a_f32", a->value);
  if (const auto* a = object.get_if<DoubleAttribute>())
    return write_tagged_real("0.a_f64", a->value);
  if (const auto* a = object.get_if<BoolAttribute>()) return tagged("0.a_bool", a->value);
  if (const auto* a = object.get_if<Int32Attribute>()) return tagged("0.a_i32", a->value);
  if (const auto* a = object.get_if<Int64Attribute>()) return tagged("0.a_i64", a->value);
  if (const auto* a = object.get_if<IndexAttribute>()) return tagged("0.a_index", a->value);
  if (const auto* a = object.get_if<StrAttribute>()) return tagged("0.a_str", a->value);
  if (const auto* a = object.get_if<ArrayAttribute>()) return tagged("0.a_array", a->value);
  if (const auto* a = object.get_if<IntArrayAttribute>()) return tagged("1.a_intarray", a->value);
  if (const auto* a = object.get_if<LayoutAttribute>()) return tagged("1.a_layout", a->value);
  if (const auto* a = object.get_if<TensorNameAttribute>())
    return tagged("0.a_tensorname", a->value);
  if (const auto* a = object.get_if<TypeAttribute>()) {
    return write_tagged("0.a_type", a->value, depth + 1);
  }
  if (const auto* a = object.get_if<DataTypeAttribute>()) {
    return tagged("1.a_dtype", name_of_dtype(a->value));
  }
  if (const auto* a = object.get_if<PlaceAttribute>()) {
    return tagged("1.a_place", Array<Any>{a->kind, a->id, a->name});
  }
  if (const auto* a = object.get_if<Complex64Attribute>()) {
    return tagged("0.a_c64", Array<Any>{a->real, a->imag});
  }
  if (const auto* a = object.get_if<Complex128Attribute>()) {
    return tagged("0.a_c128", Array<Any>{a->real, a->imag});
  }
  if (const auto* a = object.get_if<DialectAttribute>()) {
    if (a->name == kNullAttribute && a->parameters.empty()) return tagged(kNullTag, nullptr);
    const std::string tag = tag_of_name(a->name, "a_");
    if (is_dialect_attribute(tag)) return tagged(tag, a->parameters);
    unwritable("the attribute " + quote(a->name));
  }
  unwritable(fmt::format("an {}", object.type_key()));
}

void AttributeWriter::write_type(const Object& object, int depth) {
  if (const auto* type = object.get_if<BuiltinType>()) {
    const bool is_null = type->name == "null" || type->name == "absent";
    return write_tagged(is_null ? std::string(kNullTag) : "0.t_" + type->name.str(), nullptr,
                        depth);
  }
  if (const auto* type = object.get_if<VectorType>()) {
    return write_tagged("0.t_vec", type->items, depth);
  }
  if (const auto* type = object.get_if<DenseTensorType>()) {
    const Array<Any> data{type->element, type->dims, type->layout, type->lod, type->offset};
    return write_tagged("0.t_dtensor", data, depth);
  }
  if (const auto* type = object.get_if<DialectType>()) {
    const std::string tag = tag_of_name(type->name, "t_");
    if (!is_dialect_type(tag)) unwritable("the type " + quote(type->name));
    return write_tagged(tag, type->parameters.empty() ? Any() : Any(type->parameters), depth);
  }
  unwritable(fmt::format("the type {}", object.type_key()));
}

}  // namespace noderef::paddle
