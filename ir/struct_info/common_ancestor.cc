// The most exact struct info that two others both have.
#include <algorithm>

#include "analyses.h"
#include "pairs.h"

namespace noderef::ir::relax::analyses {
namespace {

using Info = Ref<StructInfo>;
using Step = std::optional<Info>;  // Nothing while it waits for its parts.

template <class Fact>
Fact common(Fact left, Fact right, Fact unknown) {
  return left == right ? left : unknown;
}

// `replace` gives back the left info itself wherever nothing is lost.
class Joiner final : StructInfoFunctor<Step(const StructInfo&, const StructInfo&)> {
 public:
  Info join(const InfoPair& root) {
    return solver_.solve(root, [this](const InfoPair& pair) -> Step {
      Info left = ref(*pair.left);
      if (pair.left == pair.right || left.is<ObjectStructInfo>()) return left;
      return kind_of(left) == kind_of(ref(*pair.right)) ? dispatch(left, *pair.right) : object_;
    });
  }

 private:
  Step visit(const PrimStructInfo& left, const StructInfo& other) override {
    const auto& right = same_kind(left, other);
    if (left.dtype != right.dtype) return object_;
    const bool same =
        left.value && right.value && arithmetic_.prove_equal(*left.value, *right.value);
    return same ? ref(left) : replace(ref(left), {{"value", nullptr}});
  }

  Step visit(const ShapeStructInfo& left, const StructInfo& other) override {
    const auto& right = same_kind(left, other);
    if (left.values && right.values && same_values(*left.values, *right.values)) return ref(left);
    return replace(ref(left),
                   {{"values", nullptr}, {"ndim", common(left.ndim, right.ndim, kUnknownRank)}});
  }

  Step visit(const TensorStructInfo& left, const StructInfo& other) override {
    const auto& right = same_kind(left, other);
    return replace(ref(left),
                   {{"shape", same_shape(left, right) ? Any(left.shape) : Any()},
                    {"ndim", common(left.ndim, right.ndim, kUnknownRank)},
                    {"vdevice", equal(left.vdevice, right.vdevice) ? Any(left.vdevice) : Any()},
                    {"dtype", common(left.dtype, right.dtype, DataType{})}});
  }

  Step visit(const DTensorStructInfo& left, const StructInfo& other) override {
    const auto& right = same_kind(left, other);
    if (!equal(left.device_mesh, right.device_mesh) || !equal(left.placement, right.placement))
      return object_;
    const auto parts = solver_.values_of({{&left.tensor_sinfo->super, &right.tensor_sinfo->super}});
    if (!parts) return std::nullopt;
    const auto tensor = downcast<TensorStructInfo>(parts->front());
    if (left.shard_beyond(tensor->ndim) != nullptr) return object_;
    return replace(ref(left), {{"tensor_sinfo", tensor}});
  }

  Step visit(const TupleStructInfo& left, const StructInfo& other) override {
    const auto& right = same_kind(left, other);
    if (left.fields.size() != right.fields.size()) return object_;
    const auto fields = solver_.values_of(pair_up(left.fields, right.fields));
    if (!fields) return std::nullopt;
    return replace(ref(left), {{"fields", reuse(left.fields, *fields)}});
  }

  Step visit(const FuncStructInfo& left, const StructInfo& other) override {
    const auto& right = same_kind(left, other);
    const bool has_params =
        left.params && right.params && left.params->size() == right.params->size();
    if (has_params && functions_.same_but_for_names(left, right)) return ref(left);

    const auto params = solver_.values_of(has_params ? pair_up(*left.params, *right.params)
                                                     : std::vector<InfoPair>());
    const auto result = solver_.values_of({{left.ret.get(), right.ret.get()}});
    if (!params || !result) return std::nullopt;
    functions_.leave(left, right);
    const bool same_rule = equal(left.derive_func, right.derive_func);
    return replace(ref(left), {{"params", has_params ? Any(reuse(*left.params, *params)) : Any()},
                               {"ret", result->front()},
                               {"purity", left.purity && right.purity},
                               {"derive_func", same_rule ? Any(left.derive_func) : Any()}});
  }

  bool same_shape(const TensorStructInfo& left, const TensorStructInfo& right) {
    if (!left.shape || !right.shape || left.ndim != right.ndim) return false;
    if (left.dimensions() == nullptr || right.dimensions() == nullptr)
      return same_shape_variable(*left.shape, *right.shape);
    return same_values(*left.dimensions(), *right.dimensions());
  }

  bool same_values(const Array<PrimExpr>& left, const Array<PrimExpr>& right) {
    return std::ranges::equal(left, right, [this](const auto& a, const auto& b) {
      return arithmetic_.prove_equal(a, b);
    });
  }

  const Info object_ = make<ObjectStructInfo>();
  Solver<InfoPair, Info, InfoPair::Hash> solver_;
  Arithmetic arithmetic_;
  FunctionComparer functions_;
};

}  // namespace

Ref<StructInfo> common_ancestor(const StructInfo& left, const StructInfo& right) {
  return Joiner().join({&left, &right});
}

}  // namespace noderef::ir::relax::analyses
