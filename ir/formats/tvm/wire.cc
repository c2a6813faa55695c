#include "formats/tvm/wire.h"

#include <fmt/format.h>

#include "formats/tvm/scalars.h"
#include "noderef/attribute.h"
#include "noderef/ir/base.h"

namespace noderef::ir::tvm {
namespace {

constexpr std::pair<std::string_view, Wire> kNames[] = {
    {"int", Wire::kInt},       {"double", Wire::kDouble},
    {"bool", Wire::kBool},     {"dtype", Wire::kDtype},
    {"text", Wire::kText},     {"ref", Wire::kRef},
    {"tensor", Wire::kTensor}, {"text_or_ref", Wire::kTextOrRef},
    {"lanes", Wire::kLanes},   {"double_or_ref", Wire::kDoubleOrRef},
};

Wire named(std::string_view name, const nr_type* type, const nr_field* field) {
  for (const auto& [known, wire] : kNames) {
    if (name == known) return wire;
  }
  fail(fmt::format(
      "{}, field '{}': \"wire\" is {}; expected int, double, bool, dtype, text, ref or tensor",
      type->key, field->name, quoted(name)));
}

Wire implied(const nr_type* type, const nr_spec* spec) {
  switch (spec->kind) {
    case NR_KIND_BOOL: return Wire::kBool;
    case NR_KIND_F32:
    case NR_KIND_F64: return Wire::kDouble;
    case NR_KIND_DTYPE: return Wire::kDtype;
    case NR_KIND_DEVICE: return Wire::kText;
    case NR_KIND_STRING: {
      // Of the plugin's own types, only settings ever held inline text.
      const bool is_core = std::string_view(type->origin) == find_type("tir.Stmt")->origin;
      return is_core && !nr_is_subtype(type, type_of<Attrs>()) ? Wire::kRef : Wire::kTextOrRef;
    }
    case NR_KIND_OBJECT:
      return std::string_view(spec->key) == "Tensor" ? Wire::kTensor : Wire::kRef;
    case NR_KIND_ANY: return Wire::kRef;
    default: return Wire::kInt;
  }
}

}  // namespace

Wire wire_of(const nr_type* type, const nr_field* field) {
  const AttributeTable wires(kWireTable);
  for (const nr_type* owner = type; field->index < owner->field_count; owner = owner->parent) {
    const Any* stated = wires.find(owner);
    if (stated == nullptr) break;
    const auto by_field = stated->as<Map<String, String>>();
    if (by_field.contains(field->name)) return named(by_field.at(field->name), type, field);
  }
  return implied(type, field->spec);
}

}  // namespace noderef::ir::tvm
