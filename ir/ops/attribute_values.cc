#include "attribute_values.h"

#include <fmt/format.h>

#include <unordered_map>

namespace noderef::ops {
namespace {

Ref<Attribute> make_attribute(const nr_type* type, const Any& value) {
  nr_object* attribute = nullptr;
  check(nr_make_positional(type, &value.raw(), 1, NR_BORROW, &attribute));
  return {adopt, attribute};
}

Any only_field(const Ref<Attribute>& attribute) {
  nr_any value;
  check(nr_get_at(attribute.raw(), 0, &value));
  return {share, value};
}

// Whether a field of this spec holds the attribute itself.
bool holds_attribute(const nr_spec* spec, const nr_type* attribute_type) {
  return spec->kind == NR_KIND_OBJECT && std::strcmp(spec->key, attribute_type->key) == 0;
}

// Converts the leaves of nested arrays. An array that occurs many times is converted once.
template <class Result>
class NestedConversion {
 public:
  template <class Item, class Convert>
  Array<Result> items(const Array<Item>& array, Convert convert) {
    if (const auto found = done_.find(array.raw()); found != done_.end()) return found->second;
    if (++depth_ > kMaxAttributeDepth) {
      throw Error(NR_ERROR_VALUE,
                  fmt::format("an attribute nests deeper than {} levels", kMaxAttributeDepth));
    }
    std::vector<Held<Result>> converted;
    converted.reserve(array.size());
    for (const auto& item : array) converted.push_back(convert(item, *this));
    Array<Result> result(std::move(converted));
    if (--depth_ != 0) done_.emplace(array.raw(), result);
    return result;
  }

 private:
  std::unordered_map<const nr_object*, Array<Result>> done_;
  int depth_ = 0;
};

// Null for a value of a kind that no attribute holds.
Ref<Attribute> infer(const Any& value, NestedConversion<Attribute>& nested) {
  switch (value.kind()) {
    case NR_BOOL: return BoolAttribute::get(value.as<bool>());
    case NR_INT:
    case NR_UINT: return Int64Attribute::get(value.as<int64_t>());
    case NR_FLOAT: return DoubleAttribute::get(value.as<double>());
    case NR_DTYPE: return DataTypeAttribute::get(value.as<DataType>());
    case NR_POINTER: return PointerAttribute::get(value.as<void*>());
    case NR_STRING: return StrAttribute::get(value.as<String>());
    default: break;
  }
  if (value.is<Attribute>()) return value.as<Attribute>();
  if (value.is<Type>()) return TypeAttribute::get(value.as<Type>());
  if (!value.is<Array<Any>>()) return nullptr;
  return ArrayAttribute::get(nested.items(value.as<Array<Any>>(), [](const Any& item, auto& state) {
    Ref<Attribute> attribute = infer(item, state);
    if (!attribute) throw Error(NR_ERROR_TYPE, "no attribute holds " + print_brief(item));
    return attribute;
  }));
}

Any plain(const Ref<Attribute>& attribute, NestedConversion<Any>& nested) {
  if (const auto* array = attribute.get_if<ArrayAttribute>()) {
    return nested.items(array->value, plain);
  }
  return attribute && attribute.type()->field_count == 1 ? only_field(attribute) : Any(attribute);
}

}  // namespace

Ref<Type> Type::coerce(const Any& value) {
  return value.is<String>() ? BuiltinType::get(value.as<String>()) : nullptr;
}

Ref<Attribute> Attribute::coerce(const Any& value) {
  NestedConversion<Attribute> nested;
  return infer(value, nested);
}

Any plain_value(const Ref<Attribute>& attribute) {
  NestedConversion<Any> nested;
  return plain(attribute, nested);
}

const nr_type* attribute_type_for(const nr_spec* spec) {
  switch (spec->kind) {
    case NR_KIND_BOOL: return type_of<BoolAttribute>();
    case NR_KIND_I8:
    case NR_KIND_I16:
    case NR_KIND_I32:
    case NR_KIND_U8:
    case NR_KIND_U16: return type_of<Int32Attribute>();
    case NR_KIND_I64:
    case NR_KIND_U32:
    case NR_KIND_U64: return type_of<Int64Attribute>();
    case NR_KIND_F32: return type_of<FloatAttribute>();
    case NR_KIND_F64: return type_of<DoubleAttribute>();
    case NR_KIND_DTYPE: return type_of<DataTypeAttribute>();
    case NR_KIND_POINTER: return type_of<PointerAttribute>();
    case NR_KIND_ENUM:
    case NR_KIND_STRING: return type_of<StrAttribute>();
    case NR_KIND_OBJECT: {
      if (spec->item != nullptr && spec->map_key == nullptr && !spec->item->nullable) {
        attribute_type_for(spec->item);
        return type_of<ArrayAttribute>();
      }
      const nr_type* type = find_type(spec->key);
      if (nr_is_subtype(type, type_of<Attribute>())) return type;
      if (nr_is_subtype(type, type_of<Type>())) return type_of<TypeAttribute>();
      break;
    }
    default: break;
  }
  throw Error(NR_ERROR_TYPE,
              fmt::format("no attribute holds {}: use a bool, a number, text, a dtype, a pointer, "
                          "an ops.Type, an ops.Attribute or an array of these",
                          spec->text));
}

Ref<Attribute> wrap(const nr_spec* spec, const Any& value) {
  const nr_type* type = attribute_type_for(spec);
  if (holds_attribute(spec, type)) return value.as<Attribute>();
  if (spec->item == nullptr) return make_attribute(type, value);
  std::vector<Ref<Attribute>> items;
  for (const Any& item : value.as<Array<Any>>()) items.push_back(wrap(spec->item, item));
  return ArrayAttribute::get(std::move(items));
}

Any unwrap(const nr_spec* spec, const Ref<Attribute>& attribute) {
  const nr_type* type = attribute_type_for(spec);
  if (!nr_is_instance(attribute.raw(), type)) {
    throw Error(NR_ERROR_TYPE, fmt::format("expected {}, got {} {}", type->key,
                                           attribute.type_key(), print_brief(attribute)));
  }
  if (holds_attribute(spec, type)) return attribute;
  if (spec->item == nullptr) return only_field(attribute);
  std::vector<Any> items;
  for (const Ref<Attribute>& item : attribute.get_if<ArrayAttribute>()->value) {
    items.push_back(unwrap(spec->item, item));
  }
  return Array<Any>(std::move(items));
}

}  // namespace noderef::ops
