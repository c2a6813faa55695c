// Dispatch on the kind of a struct info. See noderef/family.h for the methods to override.
#pragma once

#include "noderef/family.h"
#include "noderef/ir/struct_info.h"

namespace noderef::ir::relax {

using StructInfoKinds =
    Family<StructInfo, ObjectStructInfo, PrimStructInfo, ShapeStructInfo, TensorStructInfo,
           DTensorStructInfo, TupleStructInfo, FuncStructInfo>;

template <class Signature>
using StructInfoFunctor = Functor<StructInfoKinds, Signature>;

// Its hooks are visit_leaf(const RelayExpr&), for a tensor's shape, and visit_leaf(const
// PrimExpr&).
class StructInfoVisitor : public Visitor<StructInfoKinds, RelayExpr, PrimExpr> {
 protected:
  // The numbers in a mesh or a device are no part of a shape.
  bool enters(const Node&) override { return false; }
};

// Has the same hooks. A rebuilt info keeps its span, and its ndim or dtype follows what changed.
class StructInfoMutator : public Mutator<StructInfoKinds, RelayExpr, PrimExpr> {
 protected:
  bool enters(const Node&) override { return false; }

  Ref<Node> rebuild(const Node& node, std::vector<Keyword>& changes) override {
    // Each of these three has one field that a hook can change.
    const Ref<Node> info = ref(node);
    const Any changed = changes[0].value;
    if (changed.is_none()) return replace(info, changes);
    if (info.is<PrimStructInfo>()) {
      changes.emplace_back("dtype", changed.as<PrimExpr>()->dtype);
    } else if (info.is<TensorStructInfo>()) {
      changes.emplace_back("ndim", rank_of(changed.as<RelayExpr>()));
    } else if (info.is<ShapeStructInfo>()) {
      changes[0].value = widen_dimensions(changed.as<Array<PrimExpr>>());
    }
    return replace(info, changes);
  }
};

}  // namespace noderef::ir::relax
