// The Relax expressions that a shape can be. The others come from the table of TVM's types.
#pragma once

#include "noderef/ir/relay.h"

namespace noderef::ir::relax {

// A literal may have any integer dtype, since a plain number becomes an int32.
inline void check_dimensions(const Array<PrimExpr>& dimensions) {
  for (size_t i = 0; i < dimensions.size(); ++i) {
    const DataType dtype = dimensions[i]->dtype;
    if (dtype != dtypes::int64 && (!dimensions[i].is<IntImm>() || dtype == dtypes::boolean)) {
      throw Error(NR_ERROR_VALUE, "dimension " + std::to_string(i) + ", " +
                                      print_brief(dimensions[i]) + ", must be int64, not " +
                                      dtype.str());
    }
  }
}

// The same dimensions, with integer literals as int64.
inline Array<PrimExpr> widen_dimensions(const Array<PrimExpr>& dimensions) {
  check_dimensions(dimensions);
  std::vector<Ref<PrimExpr>> widened = dimensions.to_vector();
  for (Ref<PrimExpr>& dimension : widened) {
    if (dimension->dtype != dtypes::int64)
      dimension = IntImm::of(dtypes::int64, dimension.get_if<IntImm>()->value);
  }
  return widened;
}

inline Form print_dimensions(Form form, const Array<PrimExpr>& dimensions) {
  return form.text("(").list(dimensions).text(dimensions.size() == 1 ? ",)" : ")");
}

struct Id {
  NR_NODE(Id, "relax.Id", Node, "The identity of a variable.", .variable = true);
  String NR_FIELD(name_hint, "For people; two variables may share it.", .ignored = true) = required;

  static Ref<Id> coerce(const Any& value) {
    return value.is<String>() ? make<Id>({.name_hint = value.as<String>()}) : nullptr;
  }
};

struct LeafExpr {
  NR_NODE(LeafExpr, "relax.expr.LeafExpr", RelayExpr,
          "An expression that needs no binding of its own.", .abstract = true);
};

struct Var {
  NR_NODE(Var, "relax.expr.Var", LeafExpr, "A local variable.");
  Ref<Id> NR_FIELD(vid, "Which variable it is. A name makes a new one.") = required;
  Optional<StructInfo> NR_FIELD(struct_info_, "What is known of its value.") = nullptr;
  NR_IR_CHECKED_TYPE;
  NR_IR_SPAN;
};

struct ShapeExpr {
  NR_NODE(ShapeExpr, "relax.expr.ShapeExpr", LeafExpr, "A shape, dimension by dimension.");
  Array<PrimExpr> NR_FIELD(values,
                           "The dimensions: int64 expressions or integer literals.") = required;
  Optional<StructInfo> NR_FIELD(struct_info_, "TVM's copy of the dimensions.",
                                .ignored = true) = nullptr;
  NR_IR_CHECKED_TYPE;
  NR_IR_SPAN;

  void verify() const { check_dimensions(values); }
  void print(Form form) const {
    print_dimensions(form.style(NR_FORM_REPEATABLE).text("shape"), values);
  }

  static Ref<ShapeExpr> of(const Array<PrimExpr>& dimensions) {
    return make<ShapeExpr>({.values = widen_dimensions(dimensions)});
  }

  static Ref<ShapeExpr> coerce(const Any& value) {
    return value.is<Array<Any>>() ? of(value.as<Array<PrimExpr>>()) : nullptr;
  }
};

}  // namespace noderef::ir::relax
