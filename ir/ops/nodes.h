// The node types of operations, for the library's own sources. Their registration is compiled
// once, in nodes.cc, and not in every file that uses them.
#pragma once

#include "noderef/ir/ops/builder.h"

// clang-format off
#define NR_OPS_NODES(X)                                                                           \
  X(Type) X(BuiltinType) X(VectorType) X(DenseTensorType) X(DialectType)                          \
  X(Attribute) X(StrAttribute) X(BoolAttribute) X(FloatAttribute) X(DoubleAttribute)              \
  X(Int32Attribute) X(Int64Attribute) X(IndexAttribute) X(ArrayAttribute) X(PointerAttribute)     \
  X(TypeAttribute) X(IntArrayAttribute) X(DataTypeAttribute) X(LayoutAttribute)                   \
  X(TensorNameAttribute) X(Complex64Attribute) X(Complex128Attribute) X(PlaceAttribute)           \
  X(DialectAttribute)                                                                             \
  X(Value) X(Operation) X(Block) X(Region) X(Program) X(Definition) X(Use)
// clang-format on

namespace noderef::detail {

#define NR_DECLARE_INSTANCE(T) extern template const nr_type* register_declared_type<ops::T>();
NR_OPS_NODES(NR_DECLARE_INSTANCE)
#undef NR_DECLARE_INSTANCE

}  // namespace noderef::detail

namespace noderef::ops {

// Borrows an operand, which is null if it is left out. Iterating `operands` would count references.
inline const Value* operand_at(const Operands& operands, size_t index) {
  return reinterpret_cast<const Value*>(nr_array_item(operands.get(), index).as.object);
}

// Calls visit(const Ref<Value>&) for each argument, then each keyword argument.
template <class Visit>
void for_each_argument(const Block& block, Visit visit) {
  for (const Ref<Value>& argument : block.arguments) visit(argument);
  if (!block.keyword_arguments) return;
  for (const auto entry : *block.keyword_arguments) visit(entry.value);
}

}  // namespace noderef::ops
