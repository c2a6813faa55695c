// Values, operations, blocks, regions and programs. Like all nodes they never change: a Builder
// edits them.
#pragma once

#include "noderef/ir/ops/attributes.h"

namespace noderef::ops {

// How deep regions may nest in a program.
inline constexpr int kMaxRegionDepth = 128;

struct Value {
  NR_NODE(Value, "ops.Value", Node, "A result of an operation, or an argument of a block.",
          .variable = true);
  Ref<Type> NR_FIELD(type, "What it holds.") = required;
};

struct Region;

using Attributes = Map<String, Attribute>;
using Operands = Array<Optional<Value>>;

struct Operation {
  NR_NODE(Operation, "ops.Operation", Node, "One step of a program.");
  String NR_FIELD(name, "Its dialect and op, such as pd_op.conv2d.", .min_size = 1) = required;
  Operands NR_FIELD(operands, "Its inputs, with none for an optional one that is left out.") = {};
  Attributes NR_FIELD(attributes, "Its constants, by name.") = {};
  Array<Region> NR_FIELD(regions, "Its nested code, which cannot see its results.") = {};
  Array<Value> NR_FIELD(results, "Its outputs.", .defines = true) = {};
  Attributes NR_FIELD(result_attributes, "Notes on the results, such as stop_gradient.") = {};

  // Checks a registered op against its definition.
  NR_API void verify() const;

  // An attribute, a result attribute or a registered default. Throws if there is none of that
  // name, or if it is not a T.
  template <class T = Attribute>
  Ref<T> attribute(std::string_view key) const {
    return {adopt, attribute_of_type(key, type_of<T>()).release()};
  }
  NR_API Ref<Attribute> attribute_of_type(std::string_view key, const nr_type* type) const;

  // The attributes as the struct that defines the op, or null if this is another op.
  template <class Def>
  Ref<Def> as() const {
    if (name != Def::nr_key) return nullptr;
    return {adopt, attributes_as(type_of<Def>()).release()};
  }
  NR_API Object attributes_as(const nr_type* definition) const;
};

using KeywordArguments = Optional<Map<String, Value>>;

struct Block {
  NR_NODE(Block, "ops.Block", Node, "Operations in the order in which they run.", .scope = true);
  Array<Value> NR_FIELD(arguments, "Values that come from outside.", .binds = true) = {};
  KeywordArguments NR_FIELD(keyword_arguments, "The same, by name.", .binds = true) = nullptr;
  Array<Operation> NR_FIELD(ops, "Each sees the results of those before it.") = {};
};

struct Region {
  NR_NODE(Region, "ops.Region", Node, "A branch or a body of an operation.");
  Array<Block> NR_FIELD(blocks, "Usually one. They do not see each other's values.") = {};
};

struct Program {
  NR_NODE(Program, "ops.Program", Node, "A block whose values are each defined once, before use.");
  Ref<Block> NR_FIELD(block, "The top-level operations.") = required;
  Attributes NR_FIELD(attributes, "Facts about the whole, such as a file's version.") = {};

  NR_API void verify() const;
};

// Checks every op again. A program is verified when it is made, so this finds something only if
// ops have been registered since.
NR_API void verify(const Ref<Program>& program);

}  // namespace noderef::ops
