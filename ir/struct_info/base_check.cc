// Whether a value that has one struct info also has another.
#include <fmt/format.h>

#include <algorithm>

#include "analyses.h"
#include "pairs.h"

namespace noderef::ir::relax::analyses {
namespace {

using enum BaseCheck;
using Step = std::optional<BaseCheck>;  // Nothing while it waits for its parts.

// For what a static type holds: a dtype or a rank, either of which may be unknown.
template <class Fact>
BaseCheck check_fact(Fact base, Fact derived, Fact unknown) {
  if (base == unknown || base == derived) return kPass;
  return derived == unknown ? kTooVague : kDisjoint;
}

BaseCheck check_device(const Optional<VDevice>& base, const Optional<VDevice>& derived) {
  if (!base) return kPass;
  if (!derived || (base->target && !derived->target)) return kTooVague;
  return !base->target || equal(base, derived) ? kPass : kDisjoint;
}

class Checker final : StructInfoFunctor<Step(const StructInfo&, const InfoPair&)> {
 public:
  BaseCheck check(const InfoPair& root) {
    return solver_.solve(root, [this](const InfoPair& pair) -> Step {
      const Ref<StructInfo> base = ref(*pair.left);
      const Ref<StructInfo> derived = ref(*pair.right);
      if ((base.same_as(derived) && !pair.binds) || base.is<ObjectStructInfo>()) return kPass;
      if (derived.is<ObjectStructInfo>()) return kTooVague;
      return kind_of(derived) == kind_of(base) ? dispatch(base, pair) : kDisjoint;
    });
  }

  Bindings take_bindings() { return std::move(bindings_); }

 private:
  Step visit(const PrimStructInfo& base, const InfoPair& pair) override {
    const auto& derived = same_kind(base, *pair.right);
    if (base.dtype != derived.dtype) return kDisjoint;
    if (!base.value) return kPass;
    return derived.value ? check_value(*base.value, *derived.value, pair.binds) : kUnproven;
  }

  Step visit(const ShapeStructInfo& base, const InfoPair& pair) override {
    const auto& derived = same_kind(base, *pair.right);
    const BaseCheck rank = check_fact(base.ndim, derived.ndim, kUnknownRank);
    if (rank != kPass || !base.values) return rank;
    return derived.values ? check_values(*base.values, *derived.values, pair.binds) : kUnproven;
  }

  Step visit(const TensorStructInfo& base, const InfoPair& pair) override {
    const auto& derived = same_kind(base, *pair.right);
    for (const BaseCheck result : {check_fact(base.dtype, derived.dtype, DataType{}),
                                   check_fact(base.ndim, derived.ndim, kUnknownRank),
                                   check_device(base.vdevice, derived.vdevice)}) {
      if (result != kPass) return result;
    }
    if (!base.shape) return kPass;
    if (!derived.shape) return kUnproven;
    if (const Var* var = (*base.shape).get_if<Var>(); var != nullptr && pair.binds) {
      const auto [bound, is_new] = bindings_.shapes.emplace(var->vid.get(), *derived.shape);
      return is_new ? kPass
                    : std::max(kUnproven, check_shape(bound->second, *derived.shape, false));
    }
    return check_shape(*base.shape, *derived.shape, pair.binds);
  }

  Step visit(const DTensorStructInfo& base, const InfoPair& pair) override {
    const auto& derived = same_kind(base, *pair.right);
    const Step tensor =
        lowest({{&base.tensor_sinfo->super, &derived.tensor_sinfo->super, pair.binds}});
    const bool alike =
        equal(base.device_mesh, derived.device_mesh) && equal(base.placement, derived.placement);
    return tensor && !alike ? std::min(*tensor, kTooVague) : tensor;
  }

  Step visit(const TupleStructInfo& base, const InfoPair& pair) override {
    const auto& derived = same_kind(base, *pair.right);
    if (base.fields.size() != derived.fields.size()) return kDisjoint;
    return lowest(pair_up(base.fields, derived.fields, pair.binds));
  }

  Step visit(const FuncStructInfo& base, const InfoPair& pair) override {
    const auto& derived = same_kind(base, *pair.right);
    const InfoPair results{base.ret.get(), derived.ret.get(), pair.binds};
    if (base.purity && !derived.purity) return kDisjoint;
    if (base.derive_func) return equal(base.derive_func, derived.derive_func) ? kPass : kUnproven;
    if (!base.params) return lowest({results});
    if (!derived.params) return kUnproven;
    if (base.params->size() != derived.params->size()) return kDisjoint;
    if (functions_.same_but_for_names(base, derived)) return kPass;

    const Step params = lowest(pair_up(*base.params, *derived.params));
    const Step result = lowest({results});
    if (!params || !result) return std::nullopt;
    functions_.leave(base, derived);
    return std::min(*params == kTooVague ? kUnproven : *params, *result);
  }

  Step lowest(const std::vector<InfoPair>& pairs) {
    const auto results = solver_.values_of(pairs);
    if (!results) return std::nullopt;
    return results->empty() ? kPass : std::ranges::min(*results);
  }

  BaseCheck check_shape(const Ref<RelayExpr>& base, const Ref<RelayExpr>& derived, bool binds) {
    const auto* wanted = base.get_if<ShapeExpr>();
    const auto* given = derived.get_if<ShapeExpr>();
    if (wanted != nullptr && given != nullptr)
      return check_values(wanted->values, given->values, binds);
    return same_shape_variable(base, derived) ? kPass : kUnproven;
  }

  BaseCheck check_values(const Array<PrimExpr>& base, const Array<PrimExpr>& derived, bool binds) {
    if (base.size() != derived.size()) return kDisjoint;
    BaseCheck result = kPass;
    for (size_t i = 0; i < base.size(); ++i)
      result = std::min(result, check_value(base[i], derived[i], binds));
    return result;
  }

  BaseCheck check_value(const Ref<PrimExpr>& base, const Ref<PrimExpr>& derived, bool binds) {
    if (const auto* var = base.get_if<tir::Var>(); var != nullptr && binds) {
      const Ref<PrimExpr>& bound = bindings_.scalars.emplace(var, derived).first->second;
      return arithmetic_.prove_equal(bound, derived) ? kPass : kUnproven;
    }
    if (arithmetic_.prove_equal(base, derived)) return kPass;
    return base.is<IntImm>() && derived.is<IntImm>() ? kDisjoint : kUnproven;
  }

  Solver<InfoPair, BaseCheck, InfoPair::Hash> solver_;
  Arithmetic arithmetic_;
  FunctionComparer functions_;
  Bindings bindings_;
};

}  // namespace

BaseCheck check_base(const StructInfo& base, const StructInfo& derived) {
  return Checker().check({&base, &derived});
}

Bindings match_arguments(const Array<StructInfo>& params, const Array<StructInfo>& args) {
  if (params.size() != args.size()) {
    throw Error(NR_ERROR_TYPE, fmt::format("the function takes {} arguments, but got {}",
                                           params.size(), args.size()));
  }
  Checker checker;
  for (size_t i = 0; i < params.size(); ++i) {
    if (checker.check({params[i].get(), args[i].get(), true}) < kUnproven) {
      throw Error(NR_ERROR_TYPE, fmt::format("argument {}: expected {}, got {}", i,
                                             print_brief(params[i]), print_brief(args[i])));
    }
  }
  return checker.take_bindings();
}

}  // namespace noderef::ir::relax::analyses
