// The abstract roots of the IR's type families. PrimExpr is in expr.h.
#pragma once

#include "noderef/ir/span.h"

namespace noderef::ir {

struct BaseExpr {
  NR_NODE(BaseExpr, "BaseExpr", Node, "Any expression.", .abstract = true);
};

struct RelayExpr {
  NR_NODE(RelayExpr, "RelayExpr", BaseExpr, "A graph-level expression, of Relay or Relax.",
          .abstract = true);
};

struct BaseFunc {
  NR_NODE(BaseFunc, "BaseFunc", RelayExpr, "A function that a module can hold.", .abstract = true);
};

struct Type {
  NR_NODE(Type, "Type", Node, "The static type of an expression.", .abstract = true);
};

struct Attrs {
  NR_NODE(Attrs, "Attrs", Node, "The settings of a call, function or module.", .abstract = true);
};

struct StructInfo {
  NR_NODE(StructInfo, "StructInfo", Node, "What is known of a Relax value before it is computed.",
          .abstract = true);
};

struct GlobalInfo {
  NR_NODE(GlobalInfo, "GlobalInfo", Node, "Something that a module's functions share.",
          .abstract = true);
};

struct AffineType {
  NR_NODE(AffineType, "AffineType", Node, "How quantized values map to real ones.",
          .abstract = true);
};

struct DictAttrs {
  NR_NODE(DictAttrs, "DictAttrs", Attrs, "Settings with no fixed schema.");
  // NOLINTNEXTLINE(bugprone-reserved-identifier): TVM's files use this name.
  Map<String, Any> NR_FIELD(__dict__, "The values, by name.") = {};
};

struct Op {
  NR_NODE(Op, "Op", RelayExpr, "A primitive operator.", .uniqued = true);
  String NR_FIELD(name, "Such as \"nn.conv2d\".") = required;
};

struct EnvFunc {
  NR_NODE(EnvFunc, "EnvFunc", Node, "Stands for a global function.", .uniqued = true);
  String NR_FIELD(name, "The name that the function is registered under.") = required;
};

}  // namespace noderef::ir
