// How quantized values map to real ones: real = scale * (value - zero_point).
#pragma once

#include "noderef/ir/base.h"

namespace noderef::ir {

struct TensorAffineType {
  NR_NODE(TensorAffineType, "TensorAffineType", AffineType, "The quantization of one tensor.");
  Ref<RelayExpr> NR_FIELD(scale, "The real size of one step.") = required;
  Ref<RelayExpr> NR_FIELD(zero_point, "The value that stands for zero.") = required;
  DataType NR_FIELD(dtype, "The type of the quantized values.") = required;
  int32_t NR_FIELD(axis, "The axis that per-channel scales run along.") = -1;

  void print(Form form) const {
    form.text("TensorAffineType(").value_in_place(scale).text(", ").value_in_place(zero_point);
    form.text(", " + dtype.str() + ", ").value(axis).text(")");
  }
};

struct TupleAffineType {
  NR_NODE(TupleAffineType, "TupleAffineType", AffineType, "The quantization of a flat tuple.");
  Array<TensorAffineType> NR_FIELD(types, "That of each item.") = required;

  void print(Form form) const { form.text("TupleAffineType([").list(types).text("])"); }
};

}  // namespace noderef::ir
