// Scalar expressions: literals, variables and arithmetic.
#pragma once

#include <cmath>
#include <limits>

#include "noderef/ir/base.h"

namespace noderef::ir {

struct PrimExpr {
  NR_NODE(PrimExpr, "PrimExpr", BaseExpr, "A scalar or vector expression.", .abstract = true);
  DataType NR_FIELD(dtype, "The type of its value.") = dtypes::int32;

  static Ref<PrimExpr> coerce(const Any& value);
};

struct IntImm {
  NR_NODE(IntImm, "IntImm", PrimExpr, "An integer or boolean literal.");
  int64_t NR_FIELD(value, "The number, which must fit the dtype.") = required;
  NR_IR_SPAN;

  static constexpr bool fits(DataType dtype, int64_t number) {
    if (dtype.code == NR_DTYPE_BOOL) return number == 0 || number == 1;
    if (dtype.code == NR_DTYPE_UINT) {
      return number >= 0 && (dtype.bits >= 64 || number >> dtype.bits == 0);
    }
    // TVM also writes a true int1 as 1.
    if (dtype.bits <= 1) return number >= -1 && number <= 1;
    return dtype.bits >= 64 || (number < 0 ? ~number : number) >> (dtype.bits - 1) == 0;
  }

  void verify() const {
    const DataType dtype = super.dtype;
    if (dtype.lanes != 1 || (dtype.code > NR_DTYPE_UINT && dtype.code != NR_DTYPE_BOOL)) {
      throw Error(NR_ERROR_VALUE, "dtype must be a scalar integer or bool, not " + dtype.str());
    }
    if (!fits(dtype, value)) {
      throw Error(NR_ERROR_OVERFLOW,
                  "value " + std::to_string(value) + " does not fit dtype " + dtype.str());
    }
  }

  static Ref<IntImm> of(DataType dtype, int64_t number) {
    return make<IntImm>({.super = {.dtype = dtype}, .value = number});
  }

  // An integer becomes an int32 if it fits, else an int64.
  static Ref<IntImm> coerce(const Any& given) {
    if (given.is<bool>()) return of(dtypes::boolean, given.as<bool>() ? 1 : 0);
    if (given.kind() != NR_INT && given.kind() != NR_UINT) return nullptr;
    return of(given.is<int32_t>() ? dtypes::int32 : dtypes::int64, given.as<int64_t>());
  }
};

struct FloatImm {
  NR_NODE(FloatImm, "FloatImm", PrimExpr, "A floating-point literal.");
  double NR_FIELD(value, "The number, which is kept unrounded.") = required;
  NR_IR_SPAN;

  void verify() const {
    const DataType dtype = super.dtype;
    const bool is_float = dtype.code == NR_DTYPE_FLOAT || dtype.code == NR_DTYPE_BFLOAT ||
                          dtype.code >= NR_DTYPE_FLOAT8_E3M4;
    if (dtype.lanes != 1 || !is_float) {
      throw Error(NR_ERROR_VALUE,
                  "dtype must be a scalar float, such as \"float32\", not " + dtype.str());
    }
  }

  static Ref<FloatImm> of(DataType dtype, double number) {
    return make<FloatImm>({.super = {.dtype = dtype}, .value = number});
  }

  // A float becomes a float32, or a float64 if it is outside float32's range.
  static Ref<FloatImm> coerce(const Any& given) {
    if (given.kind() != NR_FLOAT && given.kind() != NR_INT) return nullptr;
    const double number = given.as<double>();
    const double size = std::abs(number);
    const bool outside =
        size > std::numeric_limits<float>::max() || size < std::numeric_limits<float>::denorm_min();
    const bool wide = outside && size != 0 && std::isfinite(size);
    return of(wide ? dtypes::float64 : dtypes::float32, number);
  }
};

inline Ref<PrimExpr> PrimExpr::coerce(const Any& value) {
  if (value.kind() == NR_FLOAT) return FloatImm::coerce(value);
  return IntImm::coerce(value);
}

struct Range {
  NR_NODE(Range, "Range", Node, "The integers from `min` up to, but not including, min + extent.");
  Ref<PrimExpr> NR_FIELD(min, "The first.") = required;
  Ref<PrimExpr> NR_FIELD(extent, "How many there are.") = required;
  NR_IR_SPAN;
};

namespace tir {

struct Var {
  NR_NODE(Var, "tir.Var", PrimExpr, "A scalar variable.", .variable = true);
  String NR_FIELD(name, "For people; two variables may share it.", .ignored = true) = required;
  Optional<Type> NR_FIELD(type_annotation, "A finer type than the dtype.") = nullptr;
  NR_IR_SPAN;
};

struct SizeVar {
  NR_NODE(SizeVar, "tir.SizeVar", Var, "A variable that is never negative.");
};

struct Cast {
  NR_NODE(Cast, "tir.Cast", PrimExpr, "Converts a value to the dtype.");
  Ref<PrimExpr> NR_FIELD(value, "What is converted.") = required;
  NR_IR_SPAN;
};

// The dtype is int32 unless it is given, which must not pass for that of a wider operand.
inline void require_dtype_for(DataType dtype, const Ref<PrimExpr>& operand) {
  if (dtype != dtypes::int32 || operand->dtype == dtype) return;
  const IntImm* literal = operand.get_if<IntImm>();
  if (literal != nullptr && std::in_range<int32_t>(literal->value)) return;
  if (operand->dtype.code <= NR_DTYPE_UINT && operand->dtype.bits <= 32 &&
      operand->dtype.lanes == 1)
    return;
  throw Error(NR_ERROR_VALUE,
              "an operand is " + operand->dtype.str() + ", but dtype is int32: give the dtype");
}

#define NR_IR_BINARY(Name, doc)                                 \
  struct Name {                                                 \
    NR_NODE(Name, "tir." #Name, PrimExpr, doc);                 \
    Ref<PrimExpr> NR_FIELD(a, "The left operand.") = required;  \
    Ref<PrimExpr> NR_FIELD(b, "The right operand.") = required; \
    NR_IR_SPAN;                                                 \
    void verify() const {                                       \
      require_dtype_for(super.dtype, a);                        \
      require_dtype_for(super.dtype, b);                        \
    }                                                           \
  }

NR_IR_BINARY(Add, "a + b.");
NR_IR_BINARY(Sub, "a - b.");
NR_IR_BINARY(Mul, "a * b.");
NR_IR_BINARY(Div, "a / b. An integer quotient is rounded towards zero.");
NR_IR_BINARY(Mod, "The remainder of Div, with the sign of a.");
NR_IR_BINARY(FloorDiv, "a / b, rounded down.");
NR_IR_BINARY(FloorMod, "The remainder of FloorDiv, with the sign of b.");
NR_IR_BINARY(Min, "The smaller of a and b.");
NR_IR_BINARY(Max, "The larger of a and b.");

#undef NR_IR_BINARY

inline Ref<Var> var(String name, DataType dtype = dtypes::int32) {
  return make<Var>({.super = {.dtype = dtype}, .name = std::move(name)});
}

// binary<Mul>(n, 4). An integer literal takes the integer dtype of the other operand.
template <class Operation>
Ref<Operation> binary(Ref<PrimExpr> a, Ref<PrimExpr> b) {
  const auto adapt = [](Ref<PrimExpr>& operand, DataType wanted) {
    const IntImm* literal = operand.get_if<IntImm>();
    if (literal != nullptr && operand->dtype == dtypes::int32 && wanted != dtypes::int32 &&
        wanted.code <= NR_DTYPE_UINT && wanted.lanes == 1) {
      operand = IntImm::of(wanted, literal->value);
    }
  };
  if (!a || !b) throw Error(NR_ERROR_TYPE, std::string(Operation::nr_key) + ": an operand is null");
  adapt(a, b->dtype);
  adapt(b, a->dtype);
  const DataType dtype = a.is<IntImm>() ? b->dtype : a->dtype;
  return make<Operation>({.super = {.dtype = dtype}, .a = std::move(a), .b = std::move(b)});
}

}  // namespace tir
}  // namespace noderef::ir
