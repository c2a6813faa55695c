// The ops of the builtin and cf dialects. They keep attributes that they do not declare, since
// Paddle adds its own to any op.
#pragma once

#include "noderef/ir/ops/definition.h"

namespace noderef::ops {

struct ModuleOp {
  NR_NODE(ModuleOp, "builtin.module", Definition, "Holds one block.");
  Optional<void*> NR_FIELD(program, "Its owner's address, for a host that has one.") = nullptr;

  static constexpr Signature signature{0, 0, 1, true};
  NR_API void verify_op(const Operation& op) const;
};

struct ParameterOp {
  NR_NODE(ParameterOp, "builtin.parameter", Definition, "Reads a weight.");
  String NR_FIELD(parameter_name, "Its name in the weights file.") = required;

  static constexpr Signature signature{0, 1, 0, true};
};

struct GetParameterOp {
  NR_NODE(GetParameterOp, "builtin.get_parameter", Definition,
          "Reads a weight, as early Paddle spells it.");
  String NR_FIELD(parameter_name, "Its name in the weights file.") = required;

  static constexpr Signature signature{0, 1, 0, true};
};

struct SetParameterOp {
  NR_NODE(SetParameterOp, "builtin.set_parameter", Definition, "Writes a weight.");
  String NR_FIELD(parameter_name, "Its name in the weights file.") = required;

  static constexpr Signature signature{1, 0, 0, true};
};

struct CombineOp {
  NR_NODE(CombineOp, "builtin.combine", Definition, "Packs its operands into a vector.");

  static constexpr Signature signature{kAnyNumber, 1, 0, true};
  NR_API void verify_op(const Operation& op) const;
};

struct SliceOp {
  NR_NODE(SliceOp, "builtin.slice", Definition, "Takes one item of a vector.");
  int32_t NR_FIELD(index, "Which item.", .min = 0) = required;

  static constexpr Signature signature{1, 1, 0, true};
  NR_API void verify_op(const Operation& op) const;
};

struct SplitOp {
  NR_NODE(SplitOp, "builtin.split", Definition, "Takes every item of a vector.");

  static constexpr Signature signature{1, kAnyNumber, 0, true};
  NR_API void verify_op(const Operation& op) const;
};

struct ConstantOp {
  NR_NODE(ConstantOp, "builtin.constant", Definition, "Turns an attribute into a value.");
  Ref<Attribute> NR_FIELD(value, "The constant.") = required;

  static constexpr Signature signature{0, 1, 0, true};
};

struct YieldOp {
  NR_NODE(YieldOp, "cf.yield", Definition, "Hands values to the op that holds its block.");

  static constexpr Signature signature{kAnyNumber, 0, 0, true};
};

}  // namespace noderef::ops
