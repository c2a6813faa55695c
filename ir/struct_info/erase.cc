// Replaces the variables that are in scope, and forgets whatever depends on the others.
#include <fmt/format.h>

#include "analyses.h"
#include "arithmetic.h"
#include "noderef/ir/struct_info_functor.h"
#include "noderef/pass.h"

namespace noderef::ir::relax::analyses {
namespace {

// A null expression stands for one with a variable that is out of scope.
class ScalarEraser {
 public:
  explicit ScalarEraser(const Bindings& bindings) : bindings_(bindings) {}

  Ref<PrimExpr> erase(const PrimExpr& expr) {
    return simplified(expr,
                      solver_.solve(&expr, [this](const PrimExpr* part) { return step(*part); }));
  }

  Optional<Array<PrimExpr>> erase(const Array<PrimExpr>& dimensions) {
    std::vector<Ref<PrimExpr>> erased;
    for (const Ref<PrimExpr>& dimension : dimensions) {
      if (!erased.emplace_back(erase(*dimension))) return nullptr;
    }
    return reuse(dimensions, erased);
  }

 private:
  std::optional<Ref<PrimExpr>> step(const PrimExpr& expr) {
    const std::vector<const PrimExpr*> before = operands_of(expr);
    auto after = solver_.values_of(before);
    if (!after) return std::nullopt;
    if (before.empty()) return leaf(ref(expr));
    for (size_t i = 0; i < before.size(); ++i) {
      Ref<PrimExpr>& operand = (*after)[i];
      if (!operand) return operand;
      // Simplifying the whole does not reach into what it treats as an atom.
      if (!Arithmetic::expands(expr)) operand = simplified(*before[i], operand);
    }
    if (before.size() == 1) return replace(ref(expr), {{"value", after->front()}});
    return replace(ref(expr), {{"a", after->front()}, {"b", after->back()}});
  }

  Ref<PrimExpr> leaf(const Ref<PrimExpr>& expr) const {
    if (const auto* var = expr.get_if<tir::Var>()) return value_of(*var);
    if ((expr.raw()->tag & NR_HAS_VARIABLES) == 0) return expr;
    std::vector<Map<Node, PrimExpr>::Entry> values;
    for (const Ref<Node>& free : free_variables(expr)) {
      const auto* var = free.get_if<tir::Var>();
      if (var == nullptr) return nullptr;
      values.push_back({free, value_of(*var)});
      if (!values.back().value) return nullptr;
    }
    return substitute(expr, Map<Node, PrimExpr>(values)).as<PrimExpr>();
  }

  Ref<PrimExpr> value_of(const tir::Var& var) const {
    const auto bound = bindings_.scalars.find(&var);
    if (bound == bindings_.scalars.end()) return nullptr;
    const Ref<PrimExpr>& value = bound->second;
    const DataType dtype = var.super.dtype;
    if (value->dtype == dtype) return value;
    if (value.is<IntImm>() && dtype.code <= NR_DTYPE_UINT)
      return IntImm::of(dtype, value.get_if<IntImm>()->value);
    throw Error(NR_ERROR_TYPE,
                fmt::format("'{}' is {}, so it cannot stand for {}, which is {}", var.name.view(),
                            dtype.str(), print_brief(value), value->dtype.str()));
  }

  Ref<PrimExpr> simplified(const PrimExpr& before, const Ref<PrimExpr>& after) {
    return after && after.get() != &before ? arithmetic_.simplify(after) : after;
  }

  const Bindings& bindings_;
  Solver<const PrimExpr*, Ref<PrimExpr>> solver_;
  Arithmetic arithmetic_;
};

using Info = Ref<StructInfo>;
using Step = std::optional<Info>;  // Nothing while it waits for its parts.

class Eraser final : StructInfoFunctor<Step(const StructInfo&)> {
 public:
  explicit Eraser(const Bindings& bindings) : bindings_(bindings), scalars_(bindings) {}

  Info erase(const StructInfo& root) {
    return solver_.solve(&root, [this](const StructInfo* info) { return dispatch(*info); });
  }

 private:
  Step visit(const ObjectStructInfo& info) override { return ref(info); }
  Step visit(const FuncStructInfo& info) override { return ref(info); }

  Step visit(const PrimStructInfo& info) override {
    return info.value ? replace(ref(info), {{"value", scalars_.erase(**info.value)}}) : ref(info);
  }

  Step visit(const ShapeStructInfo& info) override {
    return info.values ? replace(ref(info), {{"values", scalars_.erase(*info.values)}}) : ref(info);
  }

  Step visit(const TensorStructInfo& info) override {
    if (!info.shape) return ref(info);
    const Ref<RelayExpr> shape = erase_shape(*info.shape);
    return replace(ref(info), {{"shape", shape}, {"ndim", shape ? rank_of(shape) : info.ndim}});
  }

  Step visit(const DTensorStructInfo& info) override {
    const auto parts = solver_.values_of({&info.tensor_sinfo->super});
    if (!parts) return std::nullopt;
    return replace(ref(info), {{"tensor_sinfo", parts->front()}});
  }

  Step visit(const TupleStructInfo& info) override {
    std::vector<const StructInfo*> fields;
    for (const Info& field : info.fields) fields.push_back(field.get());
    const auto erased = solver_.values_of(fields);
    if (!erased) return std::nullopt;
    return replace(ref(info), {{"fields", reuse(info.fields, *erased)}});
  }

  Ref<RelayExpr> erase_shape(const Ref<RelayExpr>& shape) {
    if (const Var* var = shape.get_if<Var>()) {
      const auto bound = bindings_.shapes.find(var->vid.get());
      return bound != bindings_.shapes.end() ? bound->second : nullptr;
    }
    const Array<PrimExpr>& before = shape.get_if<ShapeExpr>()->values;
    const Optional<Array<PrimExpr>> after = scalars_.erase(before);
    if (!after) return nullptr;
    return after->same_as(before) ? shape : Ref<RelayExpr>(ShapeExpr::of(*after));
  }

  const Bindings& bindings_;
  ScalarEraser scalars_;
  Solver<const StructInfo*, Info> solver_;
};

}  // namespace

Ref<StructInfo> erase(const StructInfo& info, const Bindings& bindings) {
  return Eraser(bindings).erase(info);
}

}  // namespace noderef::ir::relax::analyses
