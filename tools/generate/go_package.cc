#include "go_package.h"

#include <fmt/format.h>

#include "go_text.h"

namespace noderef::generate::golang {
namespace {

constexpr const char* kValue = "noderef.Value";

bool is_map(const nr_spec* spec) { return spec->map_key != nullptr; }
bool is_container(const nr_spec* spec) { return spec->item != nullptr; }

}  // namespace

Package::Package(const Request& request)
    : types_(closure(request)), enums_(enums_of(types_, request.functions)) {
  std::vector<std::string> keys;
  keys.reserve(types_.size() + enums_.size());
  for (const nr_type* type : types_) keys.emplace_back(type->key);
  for (const nr_spec* spec : enums_) keys.emplace_back(spec->key);
  const std::vector<std::string> suffixes = shortest_suffixes(keys);
  auto suffix = suffixes.begin();
  for (const nr_type* type : types_) type_names_[type].view = claim(exported(*suffix++));
  for (const nr_spec* spec : enums_) enum_names_[spec->key] = claim(exported(*suffix++));

  for (const nr_type* type : types_) {
    if (!is_built_in(type->parent)) {
      TypeNames& parent = type_names_.at(type->parent);
      if (parent.like.empty()) parent.like = claim(parent.view + "Like");
    }
    if ((type->flags & NR_TYPE_ABSTRACT) == 0) {
      TypeNames& own = type_names_.at(type);
      own.builder = claim(own.view + "Builder");
      own.constructor = claim("New" + own.view);
    }
  }
}

const nr_type* Package::node_type(const nr_spec* spec) const {
  const nr_type* type = type_named_by(spec);
  return type_names_.contains(type) ? type : nullptr;
}

std::string Package::simple_type(const nr_spec* spec) const {
  // In the order of nr_kind.
  constexpr const char* kScalars[] = {
      "bool",   "int8",   "int16",   "int32",   "int64",         "uint8",         "uint16",
      "uint32", "uint64", "float32", "float64", "noderef.DType", "noderef.Device"};
  switch (spec->kind) {
    case NR_KIND_ENUM: return enum_name(spec);
    case NR_KIND_POINTER: return "noderef.Pointer";
    case NR_KIND_STRING: return "string";
    case NR_KIND_ANY: return kValue;
    case NR_KIND_OBJECT: break;
    default: return kScalars[spec->kind];
  }
  if (const nr_type* type = node_type(spec)) return names(type).view;
  const std::string key = spec->key;
  if (key == "Bytes") return "[]byte";
  return key == "Tensor" || key == "Function" ? "noderef." + key : kValue;
}

std::string Package::present_view_type(const nr_spec* spec) const {
  if (!is_container(spec)) return simple_type(spec);
  if (!is_map(spec)) return fmt::format("noderef.List[{}]", view_type(spec->item));
  return fmt::format("noderef.Map[{}, {}]", view_type(spec->map_key), view_type(spec->item));
}

std::string Package::view_type(const nr_spec* spec) const {
  const std::string type = present_view_type(spec);
  return spec->nullable && type != kValue ? "noderef.Optional[" + type + "]" : type;
}

std::string Package::data_type(const nr_spec* spec, bool is_input, bool may_be_none) const {
  std::string type;
  if (is_map(spec)) {
    type = fmt::format("[]noderef.Pair[{}, {}]", data_type(spec->map_key, is_input, true),
                       data_type(spec->item, is_input, true));
  } else if (is_container(spec)) {
    // A []uint8 would be Bytes.
    const std::string item = data_type(spec->item, is_input, true);
    type = "[]" + (item == "uint8" ? "uint" : item);
  } else {
    type = simple_type(spec);
    const nr_type* node = node_type(spec);
    const bool coerces = node != nullptr && nr_type_hook(node, NR_HOOK_COERCE) != nullptr;
    if (is_input && (coerces || type == kValue)) return "any";
    // A zero view is none.
    if ((is_input && node != nullptr) || type == kValue) return type;
  }
  return spec->nullable && may_be_none ? "noderef.Optional[" + type + "]" : type;
}

std::string Package::input_type(const nr_spec* spec, bool may_be_none) const {
  const std::string type = data_type(spec, true, may_be_none);
  const nr_type* node = node_type(spec);
  return node == nullptr || type == "any" || names(node).like.empty() ? type : names(node).like;
}

std::string Package::simple_unpacker(const nr_spec* spec) const {
  const std::string type = simple_type(spec);
  if (node_type(spec) != nullptr) return "to" + type;
  if (type == kValue) return "noderef.Value.Untyped";
  switch (spec->kind) {
    case NR_KIND_F32: return "noderef.UnpackFloat32";
    case NR_KIND_ENUM:
    case NR_KIND_STRING: return "noderef.UnpackText[" + type + "]";
    case NR_KIND_OBJECT: return std::string("noderef.Unpack") + spec->key;
    default: return "noderef.Unpack[" + type + "]";
  }
}

// An expression for a func(noderef.Value) T. gofmt breaks a long one-line func, so these never are;
// the caller indents the lines.
std::string Package::unpacker(const nr_spec* spec, bool may_be_none) const {
  const std::string type = may_be_none ? view_type(spec) : present_view_type(spec);
  if (!is_container(spec) && type == simple_type(spec)) return simple_unpacker(spec);
  const std::string body = may_be_none ? unpack(spec, "v") : unpack_present(spec, "v");
  std::string function = "func(v noderef.Value) " + type + " {\n\treturn ";
  for (const char c : body) function += c == '\n' ? "\n\t" : std::string(1, c);
  return function + "\n}";
}

std::string Package::unpack_present(const nr_spec* spec, const std::string& value) const {
  if (!is_container(spec)) {
    return simple_type(spec) == kValue ? value : simple_unpacker(spec) + "(" + value + ")";
  }
  const std::string item = unpacker(spec->item, true);
  if (!is_map(spec)) return fmt::format("noderef.UnpackList({}, {})", value, item);
  return fmt::format("noderef.UnpackMap({}, {}, {})", value, unpacker(spec->map_key, true), item);
}

std::string Package::unpack(const nr_spec* spec, const std::string& value) const {
  if (view_type(spec) == present_view_type(spec)) return unpack_present(spec, value);
  return fmt::format("noderef.UnpackOptional({}, {})", value, unpacker(spec, false));
}

}  // namespace noderef::generate::golang
