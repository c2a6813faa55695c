// Registers the analyses under TVM's names.
#include "analyses.h"

#include <unordered_set>

#include "noderef/pass.h"
#include "register.h"

namespace noderef::ir {
namespace {

using namespace relax;

Ref<StructInfo> erase_by_maps(const StructInfo& info, const Map<tir::Var, PrimExpr>& scalars,
                              const Map<relax::Var, RelayExpr>& shapes) {
  analyses::Bindings bindings;
  for (const auto [var, value] : scalars) bindings.scalars.emplace(var.get(), value);
  for (const auto [var, value] : shapes) bindings.shapes.emplace(var->vid.get(), value);
  return analyses::erase(info, bindings);
}

Ref<StructInfo> call_result(const FuncStructInfo& function, const Array<StructInfo>& args) {
  if (function.derive_func)
    return Function::find(function.derive_func->name.str().c_str())(args).as<StructInfo>();
  if (!function.params) return function.ret;
  return analyses::erase(*function.ret, analyses::match_arguments(*function.params, args));
}

Array<tir::Var> definable_vars(const Ref<StructInfo>& root) {
  std::vector<Ref<tir::Var>> vars;
  std::unordered_set<const PrimExpr*> seen;
  const auto add = [&](const Ref<PrimExpr>& value) {
    if (value.is<tir::Var>() && seen.insert(value.get()).second)
      vars.push_back(downcast<tir::Var>(value));
  };
  const auto visit = [&](const Ref<Node>& node) {
    if (const auto* prim = node.get_if<PrimStructInfo>(); prim != nullptr && prim->value) {
      add(*prim->value);
    } else if (const auto* info = node.get_if<ShapeStructInfo>(); info != nullptr && info->values) {
      std::ranges::for_each(*info->values, add);
    } else if (const auto* shape = node.get_if<ShapeExpr>()) {
      std::ranges::for_each(shape->values, add);
    }
  };
  walk(root, visit, NR_WALK_PRE_ORDER | NR_WALK_SKIP_IGNORED);
  return vars;
}

}  // namespace

void register_struct_info_analyses() {
  register_function("relax.analysis.StructInfoBaseCheck",
                    "Whether a `derived` is a `base`. 0: never. 1: its static type is too vague. "
                    "2: a dimension or value is unproven. 3: always.",
                    {"base", "derived"}, [](const StructInfo& base, const StructInfo& derived) {
                      return static_cast<int32_t>(analyses::check_base(base, derived));
                    });
  register_function("relax.StructInfoIsBaseOf", "Whether every `derived` is a `base`.",
                    {"base", "derived"}, [](const StructInfo& base, const StructInfo& derived) {
                      return analyses::check_base(base, derived) == BaseCheck::kPass;
                    });
  register_function("relax.analysis.StructInfoLCA", "The most exact info that both have.",
                    {"lhs", "rhs"}, analyses::common_ancestor);
  register_function(
      "relax.analysis.EraseToWellDefined",
      "Replaces the maps' variables, and drops the shapes and values that use any other.",
      {"info", {"shape_var_map", Map<Any, Any>()}, {"var_map", Map<Any, Any>()}}, erase_by_maps);
  register_function("relax.analysis.DeriveCallRetStructInfo",
                    "The info of a call's result, from those of the function and the arguments.",
                    {"finfo", "args"}, call_result);
  register_function(
      "relax.analysis.TIRVarsInStructInfo",
      "The scalar variables in an info, in order of first use.", {"info"},
      [](const Ref<StructInfo>& info) { return collect<tir::Var>(info, NR_WALK_SKIP_IGNORED); });
  register_function("relax.analysis.DefinableTIRVarsInStructInfo",
                    "Those of them that are a whole dimension or value.", {"info"}, definable_vars);
}

}  // namespace noderef::ir
