#include "noderef/ir/ops/builtin.h"

#include <fmt/format.h>

#include <algorithm>

#include "messages.h"
#include "nodes.h"
#include "register.h"

namespace noderef::ops {
namespace {

// Null is the type of a gradient that is not computed.
bool is_null(const Ref<Type>& type) {
  const auto* builtin = type.get_if<BuiltinType>();
  return builtin != nullptr && (builtin->name == "null" || builtin->name == "absent");
}

// Paddle changes the type of a value without updating the vectors that hold it. So a dynamic size
// agrees with any other, and so do null and a type that only its dialect understands.
bool agree(const Ref<Type>& left, const Ref<Type>& right) {
  const auto is_open = [](const Ref<Type>& type) {
    return is_null(type) || type.is<DialectType>();
  };
  if (left.same_as(right) || is_open(left) || is_open(right)) return true;
  const auto* a = left.get_if<DenseTensorType>();
  const auto* b = right.get_if<DenseTensorType>();
  return a != nullptr && b != nullptr && a->element.same_as(b->element) &&
         std::ranges::equal(a->dims, b->dims,
                            [](int64_t x, int64_t y) { return x == y || x < 0 || y < 0; });
}

const Array<Type>& vector_items(const Value* value, const char* role) {
  const auto* vector = value != nullptr ? value->type.get_if<VectorType>() : nullptr;
  if (vector == nullptr) {
    throw Error(NR_ERROR_TYPE, fmt::format("the {} must be a vector, not {}", role,
                                           value != nullptr ? print_brief(value->type) : "none"));
  }
  return vector->items;
}

void check_size(const Array<Type>& items, size_t count, const char* noun) {
  if (items.size() == count) return;
  throw Error(NR_ERROR_VALUE, fmt::format("the vector has {}, but the op has {}",
                                          counted(items.size(), "item"), counted(count, noun)));
}

void check_item(const Array<Type>& items, size_t index, const Value* value, const char* role) {
  if (value == nullptr || agree(items[index], value->type)) return;
  throw Error(NR_ERROR_TYPE,
              fmt::format("item {} of the vector is {}, but its {} is {}", index,
                          print_brief(items[index]), role, print_brief(value->type)));
}

}  // namespace

void ModuleOp::verify_op(const Operation& op) const {
  const size_t blocks = op.regions[0]->blocks.size();
  if (blocks != 1) throw Error(NR_ERROR_VALUE, fmt::format("must have 1 block, not {}", blocks));
}

void CombineOp::verify_op(const Operation& op) const {
  if (is_null(op.results[0]->type)) return;
  const Array<Type>& items = vector_items(op.results[0].get(), "result");
  check_size(items, op.operands.size(), "operand");
  for (size_t i = 0; i < items.size(); ++i) {
    check_item(items, i, operand_at(op.operands, i), "operand");
  }
}

void SliceOp::verify_op(const Operation& op) const {
  const Array<Type>& items = vector_items(operand_at(op.operands, 0), "operand");
  if (static_cast<size_t>(index) >= items.size()) {
    throw Error(NR_ERROR_INDEX, fmt::format("index {} is out of range for a vector of {}", index,
                                            counted(items.size(), "item")));
  }
  check_item(items, index, op.results[0].get(), "result");
}

void SplitOp::verify_op(const Operation& op) const {
  if (op.operands[0] && is_null(op.operands[0]->type)) return;
  const Array<Type>& items = vector_items(operand_at(op.operands, 0), "operand");
  check_size(items, op.results.size(), "result");
  for (size_t i = 0; i < items.size(); ++i) check_item(items, i, op.results[i].get(), "result");
}

void register_builtin_ops() {
  register_ops<ModuleOp, ParameterOp, GetParameterOp, SetParameterOp, CombineOp, SliceOp, SplitOp,
               ConstantOp, YieldOp>();
}

}  // namespace noderef::ops
