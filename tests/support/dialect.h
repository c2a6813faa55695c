// A small language that the runtime's tests share.
#pragma once

#include "noderef/noderef.h"

namespace test {

using namespace noderef;

NR_ENUM(Rounding, "test.Rounding", up, down, nearest = 5);

struct Expr {
  NR_NODE(Expr, "test.Expr", Node, "An expression.", .abstract = true);
  static Ref<Expr> coerce(const Any& value);
};

struct Int {
  NR_NODE(Int, "test.Int", Expr, "An integer.");
  int64_t NR_FIELD(value, "Its value.") = required;
};

struct Var {
  NR_NODE(Var, "test.Var", Expr, "A variable.", .variable = true);
  String NR_FIELD(name, "For people.", .ignored = true) = required;
};

struct Add {
  NR_NODE(Add, "test.Add", Expr, "A sum.");
  Ref<Expr> NR_FIELD(a, "Left.") = required;
  Ref<Expr> NR_FIELD(b, "Right.") = required;
};

struct Lambda {
  NR_NODE(Lambda, "test.Lambda", Expr, "A function of one variable.");
  Ref<Var> NR_FIELD(var, "The parameter.", .binds = true) = required;
  Ref<Expr> NR_FIELD(body, "The result.") = required;
};

struct Assign {
  NR_NODE(Assign, "test.Assign", Expr, "Names a value until its block ends.");
  Ref<Expr> NR_FIELD(value, "The value.") = required;
  Ref<Var> NR_FIELD(var, "The name.", .defines = true) = required;
};

struct Block {
  NR_NODE(Block, "test.Block", Expr, "Expressions in order.", .scope = true);
  Array<Expr> NR_FIELD(items, "The expressions.") = required;
};

struct Box {
  NR_NODE(Box, "test.Box", Expr, "Holds anything.");
  Any NR_FIELD(content, "Compared.") = nullptr;
  Any NR_FIELD(note, "Not compared.", .ignored = true) = nullptr;
};

struct Conv {
  NR_NODE(Conv, "test.Conv", Node, "Settings with rules.");
  Array<Expr> NR_FIELD(strides, "Steps.", .size = 2) = {1, 1};
  Array<int64_t> NR_FIELD(padding, "Border.", .min = 0) = {0, 0};
  int32_t NR_FIELD(groups, "Partitions.", .min = 1) = 1;
  Optional<int32_t> NR_FIELD(channels, "Outputs.") = nullptr;
  String NR_FIELD(layout, "Axis order.", .choices = {"NCHW", "NHWC"}) = "NCHW";
  double NR_FIELD(rate, "A fraction.", .min = 0, .max = 1) = 0.5;
  Rounding NR_FIELD(rounding, "How to round.") = Rounding::nearest;
  DataType NR_FIELD(dtype, "Of the result.") = {};

  void verify() const {
    if (channels && *channels % groups != 0)
      throw Error(NR_ERROR_VALUE, "groups must divide channels");
  }
};

struct Scalars {
  NR_NODE(Scalars, "test.Scalars", Node, "One field of each scalar kind.");
  bool NR_FIELD(flag, "") = false;
  int8_t NR_FIELD(i8, "") = 0;
  DataType NR_FIELD(dtype, "") = dtypes::float32;
  int16_t NR_FIELD(i16, "") = 0;
  int32_t NR_FIELD(i32, "") = 0;
  Device NR_FIELD(device, "") = {};
  int64_t NR_FIELD(i64, "") = 0;
  uint8_t NR_FIELD(u8, "") = 0;
  uint16_t NR_FIELD(u16, "") = 0;
  uint32_t NR_FIELD(u32, "") = 0;
  uint64_t NR_FIELD(u64, "") = 0;
  float NR_FIELD(f32, "") = 0.0;
  double NR_FIELD(f64, "") = 0.0;
  String NR_FIELD(text, "") = "";
  Optional<String> NR_FIELD(label, "") = nullptr;
};

struct Symbol {
  NR_NODE(Symbol, "test.Symbol", Node, "A uniqued value.", .uniqued = true);
  Any NR_FIELD(value, "What it stands for.") = required;
};

inline Ref<Expr> number(int64_t value) { return make<Int>({.value = value}); }
inline Ref<Var> var(const char* name) { return make<Var>({.name = name}); }
inline Ref<Expr> add(Ref<Expr> a, Ref<Expr> b) {
  return make<Add>({.a = std::move(a), .b = std::move(b)});
}
inline Ref<Expr> lambda(Ref<Var> parameter, Ref<Expr> body) {
  return make<Lambda>({.var = std::move(parameter), .body = std::move(body)});
}
inline Ref<Box> box(Any content) { return make<Box>({.content = std::move(content)}); }

inline Ref<Expr> Expr::coerce(const Any& value) {
  return value.is<int64_t>() ? number(value.as<int64_t>()) : nullptr;
}

inline const bool dialect_is_registered = [] {
  register_types<Int, Var, Add, Lambda, Assign, Block, Box, Conv, Scalars, Symbol>();
  // Coerced small integers are kept for ever, which must not look like a leak later.
  for (int value = -8; value <= 8; ++value) Ref<Expr> kept = value;
  return true;
}();

// Compares the live count with what it was at construction.
class LiveCount {
 public:
  int64_t growth() const { return live_objects() - before_; }

 private:
  int64_t before_ = live_objects();
};

}  // namespace test
