// Static types.
#pragma once

#include "noderef/ir/expr.h"

namespace noderef::ir {

struct PrimType {
  NR_NODE(PrimType, "PrimType", Type, "The type of a scalar or vector.");
  DataType NR_FIELD(dtype, "Its element type and lanes.") = required;
};

struct TupleType {
  NR_NODE(TupleType, "TupleType", Type, "The type of a tuple.");
  Array<Type> NR_FIELD(fields, "The type of each item.") = required;
  NR_IR_SPAN;
};

struct TypeVar {
  NR_NODE(TypeVar, "TypeVar", Type, "A parameter of a generic type.", .variable = true);
  String NR_FIELD(name_hint, "For people.", .ignored = true) = required;
  int32_t NR_FIELD(kind, "What it stands for: 0 is a type.") = 0;
  NR_IR_SPAN;
};

struct GlobalTypeVar {
  NR_NODE(GlobalTypeVar, "GlobalTypeVar", Type, "Names a type that the module defines.");
  String NR_FIELD(name_hint, "The name, by which it compares.") = required;
  int32_t NR_FIELD(kind, "What it stands for: 5 is a data type.", .ignored = true) = 5;
};

struct TypeConstraint {
  NR_NODE(TypeConstraint, "TypeConstraint", Type, "A condition on types.", .abstract = true);
};

struct FuncType {
  NR_NODE(FuncType, "FuncType", Type, "The type of a function.");
  Array<TypeVar> NR_FIELD(type_params, "What it is generic over.", .binds = true) = {};
  Array<Optional<Type>> NR_FIELD(arg_types, "Each parameter's type, if known.") = required;
  Optional<Type> NR_FIELD(ret_type, "The result's type, if known.") = required;
  Array<TypeConstraint> NR_FIELD(type_constraints, "What a call must satisfy.") = {};
  NR_IR_SPAN;
};

struct BaseTensorType {
  NR_NODE(BaseTensorType, "relay.BaseTensorType", Type, "Any tensor type.", .abstract = true);
};

struct TensorType {
  NR_NODE(TensorType, "relay.TensorType", BaseTensorType, "The type of a tensor of known rank.");
  Array<PrimExpr> NR_FIELD(shape, "The extent of each axis.") = required;
  DataType NR_FIELD(dtype, "The element type.") = dtypes::float32;
  NR_IR_SPAN;
};

}  // namespace noderef::ir
