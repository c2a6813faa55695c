// Relay's expressions. Match, patterns and references come from the table of TVM's other types.
#pragma once

#include "noderef/ir/type.h"
#include "noderef/tensor.h"

// What analyses have found out about an expression, which equality leaves out.
#define NR_IR_CHECKED_TYPE                                                                \
  ::noderef::Optional<::noderef::ir::Type> NR_FIELD(_checked_type_, "The inferred type.", \
                                                    .ignored = true) = nullptr
#define NR_IR_ANNOTATIONS                                                               \
  ::noderef::Optional<::noderef::ir::Attrs> NR_FIELD(virtual_device_, "Where it runs.", \
                                                     .ignored = true) = nullptr;        \
  NR_IR_SPAN;                                                                           \
  NR_IR_CHECKED_TYPE

namespace noderef::ir::relay {

struct Id {
  NR_NODE(Id, "relay.Id", Node, "The identity of a variable, which outlives changes of its type.",
          .variable = true);
  String NR_FIELD(name_hint, "For people; two variables may share it.", .ignored = true) = required;

  static Ref<Id> coerce(const Any& value) {
    return value.is<String>() ? make<Id>({.name_hint = value.as<String>()}) : nullptr;
  }
};

struct Var {
  NR_NODE(Var, "relay.Var", RelayExpr, "A local variable.");
  Ref<Id> NR_FIELD(vid, "Which variable it is. A name makes a new one.") = required;
  Optional<Type> NR_FIELD(type_annotation, "The declared type.") = nullptr;
  Optional<Attrs> NR_FIELD(virtual_device_, "Where its value is stored.") = nullptr;
  NR_IR_SPAN;
  NR_IR_CHECKED_TYPE;
};

struct Constant {
  NR_NODE(Constant, "relay.Constant", RelayExpr, "A tensor literal.");
  Tensor NR_FIELD(data, "The value.") = required;
  NR_IR_ANNOTATIONS;
};

struct Call {
  NR_NODE(Call, "relay.Call", RelayExpr, "Applies an operator or a function.");
  Ref<RelayExpr> NR_FIELD(op, "What is called.") = required;
  Array<RelayExpr> NR_FIELD(args, "The arguments.") = required;
  Optional<Attrs> NR_FIELD(attrs, "The operator's settings.") = nullptr;
  Array<Type> NR_FIELD(type_args, "The types that a generic callee is applied to.") = {};
  NR_IR_ANNOTATIONS;
};

struct Tuple {
  NR_NODE(Tuple, "relay.Tuple", RelayExpr, "Groups values.");
  Array<RelayExpr> NR_FIELD(fields, "The items.") = required;
  NR_IR_ANNOTATIONS;
};

struct TupleGetItem {
  NR_NODE(TupleGetItem, "relay.TupleGetItem", RelayExpr, "One item of a tuple.");
  Ref<RelayExpr> NR_FIELD(tuple_value, "The tuple.") = required;
  int32_t NR_FIELD(index, "Which item.", .min = 0) = required;
  NR_IR_ANNOTATIONS;
};

struct Let {
  NR_NODE(Let, "relay.Let", RelayExpr, "Names a value.");
  Ref<Var> NR_FIELD(var, "The name, which a recursive value may use.", .binds = true) = required;
  Ref<RelayExpr> NR_FIELD(value, "What it stands for.") = required;
  Ref<RelayExpr> NR_FIELD(body, "The result.") = required;
  NR_IR_ANNOTATIONS;
};

struct If {
  NR_NODE(If, "relay.If", RelayExpr, "Evaluates one of two branches.");
  Ref<RelayExpr> NR_FIELD(cond, "A boolean scalar.") = required;
  Ref<RelayExpr> NR_FIELD(true_branch, "The result if it holds.") = required;
  Ref<RelayExpr> NR_FIELD(false_branch, "The result if it does not.") = required;
  NR_IR_ANNOTATIONS;
};

struct Function {
  NR_NODE(Function, "relay.Function", BaseFunc, "A function of tensors.");
  Array<Var> NR_FIELD(params, "The parameters.", .binds = true) = required;
  Array<TypeVar> NR_FIELD(type_params, "What it is generic over.", .binds = true) = {};
  Ref<RelayExpr> NR_FIELD(body, "The result.") = required;
  Optional<Type> NR_FIELD(ret_type, "The result's declared type.") = nullptr;
  Optional<DictAttrs> NR_FIELD(attrs, "Notes for passes, such as \"Primitive\".") = nullptr;
  NR_IR_ANNOTATIONS;
};

}  // namespace noderef::ir::relay
