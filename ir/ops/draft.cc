#include "draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "messages.h"
#include "scopes.h"

namespace noderef::ops {
namespace {

void link(OpSlot& op, BlockSlot& block, OpSlot* before) {
  op.parent = &block;
  op.next = before;
  op.previous = before != nullptr ? before->previous : block.last;
  (op.previous != nullptr ? op.previous->next : block.first) = &op;
  (before != nullptr ? before->previous : block.last) = &op;
}

template <class Left, class Right>
bool same_items(const Left& left, const Right& right) {
  return std::ranges::equal(left, right,
                            [](const Object& a, const Object& b) { return a.same_as(b); });
}

// Calls visit(const Ref<Value>&) for the arguments of the op's blocks.
template <class Visit>
void for_each_block_argument(const OpSlot& op, Visit visit) {
  for (const auto& region : op.regions) {
    for (const BlockSlot* block : region) {
      std::ranges::for_each(block->arguments, visit);
      for (const auto entry : block->keyword_arguments.value_or({})) visit(entry.value);
    }
  }
}

// Marks an op and those nested in it, for as long as it lives.
class MarkedOps {
 public:
  explicit MarkedOps(OpSlot& root) {
    list_ops(&root, root.next, ops);
    for (OpSlot* op : ops) op->marked = true;
  }
  MarkedOps(const MarkedOps&) = delete;
  MarkedOps& operator=(const MarkedOps&) = delete;
  ~MarkedOps() {
    for (OpSlot* op : ops) op->marked = false;
  }

  std::vector<OpSlot*> ops;
};

}  // namespace

void UseSlot::point_to(ValueSlot* target) {
  if (value != nullptr) {
    *link = next;
    if (next != nullptr) next->link = link;
    --value->use_count;
  }
  value = target;
  owner->node = nullptr;
  if (target == nullptr) return;
  link = &target->uses;
  next = std::exchange(target->uses, this);
  if (next != nullptr) next->link = &next;
  ++target->use_count;
}

uint32_t UseSlot::index() const { return static_cast<uint32_t>(this - owner->operands.data()); }

Operands OpSlot::operand_values() const {
  if (node) return node->operands;
  std::vector<const nr_object*> values;
  values.reserve(operands.size());
  for (const UseSlot& use : operands) {
    values.push_back(use.value != nullptr ? use.value->node.raw() : nullptr);
  }
  return {adopt, detail::make_array(NR_STORE_OBJECTS, values.data(), values.size(), NR_BORROW)};
}

void check_index(const OpSlot& op, size_t index, size_t count, const char* noun) {
  if (index < count) return;
  throw Error(NR_ERROR_INDEX, fmt::format("{} has {}, so no {} {}", op.name.view(),
                                          counted(count, noun), noun, index));
}

void list_ops(OpSlot* first, const OpSlot* end, std::vector<OpSlot*>& out) {
  // Until it is frozen a draft may nest without limit, so this keeps its own stack.
  std::vector<OpSlot*> pending;
  for (OpSlot* op = first; op != end || !pending.empty();) {
    if (op == nullptr) {
      op = pending.back();
      pending.pop_back();
      continue;
    }
    out.push_back(op);
    if (op->regions.empty()) {
      op = op->next;
      continue;
    }
    pending.push_back(op->next);
    for (auto region = op->regions.rbegin(); region != op->regions.rend(); ++region) {
      for (auto block = region->rbegin(); block != region->rend(); ++block) {
        pending.push_back((*block)->first);
      }
    }
    op = nullptr;
  }
}

Ref<Operation> node_of(OpSlot& op, size_t depth) {
  std::vector<Ref<Region>> regions;
  for (const auto& region : op.regions) {
    std::vector<Ref<Block>> blocks;
    blocks.reserve(region.size());
    for (BlockSlot* block : region) blocks.push_back(node_of(*block, depth + 1));
    const size_t index = regions.size();
    if (op.node && same_items(op.node->regions[index]->blocks, blocks)) {
      regions.push_back(op.node->regions[index]);
    } else {
      regions.push_back(make<Region>({.blocks = blocks}));
    }
  }
  if (!op.node || (!regions.empty() && !same_items(op.node->regions, regions))) {
    op.node = make<Operation>({.name = op.name,
                               .operands = op.operand_values(),
                               .attributes = op.attributes,
                               .regions = std::move(regions),
                               .results = op.results,
                               .result_attributes = op.result_attributes});
  }
  return op.node;
}

Ref<Block> node_of(BlockSlot& block, size_t depth) {
  check_region_depth(depth);
  std::vector<Ref<Operation>> ops;
  for (OpSlot* op = block.first; op != nullptr; op = op->next) {
    try {
      ops.push_back(node_of(*op, depth));
    } catch (const Error& error) {
      if (depth != 0) throw;
      throw error.at(fmt::format("op {} ({})", ops.size(), op->name.view()));
    }
  }
  if (!block.node || !same_items(block.node->ops, ops) ||
      !same_items(block.node->arguments, block.arguments)) {
    block.node = make<Block>({.arguments = block.arguments,
                              .keyword_arguments = block.keyword_arguments,
                              .ops = std::move(ops)});
  }
  return block.node;
}

Draft::Draft(const Optional<Program>& program) : program_(program) {
  if (program) values_.reserve(program->block->ops.size());
  top_ = program ? &read_block(program->block, nullptr) : &add_block(nullptr);
  point.block = top_;
}

OpSlot& Draft::op(OpId id) {
  if (OpSlot* slot = ops_.find(static_cast<int64_t>(id))) return *slot;
  throw Error(NR_ERROR_KEY, "the op is not in this builder: it was erased, or belongs to another");
}

BlockSlot& Draft::block(BlockId id) {
  if (BlockSlot* slot = blocks_.find(static_cast<int64_t>(id))) return *slot;
  throw Error(NR_ERROR_KEY,
              "the block is not in this builder: it was erased, or belongs to another");
}

ValueSlot& Draft::value(const Value* value) {
  const auto found = values_.find(value);
  if (found != values_.end()) return found->second;
  throw Error(NR_ERROR_KEY,
              "the value is not in this builder: it was erased or retyped, or belongs to another");
}

Ref<Program> Draft::program() {
  Ref<Block> block = node_of(*top_);
  if (!program_ || !program_->block.same_as(block)) {
    program_ = make<Program>(
        {.block = std::move(block), .attributes = program_ ? program_->attributes : Attributes()});
  }
  return *program_;
}

void Draft::define(const Ref<Value>& value, OpSlot* op, BlockSlot* block) {
  values_.emplace(value.get(), ValueSlot{value, op, block});
}

void Draft::rename(ValueSlot& value, const Ref<Value>& node) {
  auto entry = values_.extract(value.node.get());
  entry.key() = node.get();
  entry.mapped().node = node;
  values_.insert(std::move(entry));
}

BlockSlot& Draft::add_block(OpSlot* parent) {
  BlockSlot& block = blocks_.add();
  block.parent = parent;
  return block;
}

BlockSlot& Draft::read_block(const Ref<Block>& node, OpSlot* parent) {
  BlockSlot& block = add_block(parent);
  block.arguments = node->arguments.to_vector();
  block.keyword_arguments = node->keyword_arguments;
  block.node = node;
  for_each_argument(*node, [&](const Ref<Value>& argument) { define(argument, nullptr, &block); });
  for (const Ref<Operation>& op : node->ops) add_to(block, nullptr, *op, op);
  return block;
}

OpSlot& Draft::add(const Operation& fields, Ref<Operation> node) {
  return add_to(*point.block, point.before, fields, std::move(node));
}

OpSlot& Draft::add_to(BlockSlot& block, OpSlot* before, const Operation& fields,
                      Ref<Operation> node) {
  OpSlot& op = ops_.add();
  op.name = fields.name;
  op.attributes = fields.attributes;
  op.result_attributes = fields.result_attributes;
  op.results = fields.results;
  op.operands.resize(fields.operands.size(), {.owner = &op});
  for (UseSlot& use : op.operands) {
    if (const Value* operand = operand_at(fields.operands, use.index())) {
      use.point_to(&value(operand));
    }
  }
  for (const Ref<Region>& region : fields.regions) {
    std::vector<BlockSlot*>& blocks = op.regions.emplace_back();
    for (const Ref<Block>& nested : region->blocks) blocks.push_back(&read_block(nested, &op));
  }
  for (const Ref<Value>& result : op.results) define(result, &op, nullptr);
  op.node = std::move(node);
  link(op, block, before);
  return op;
}

void Draft::unlink(OpSlot& op) {
  if (point.before == &op) point.before = op.next;
  (op.previous != nullptr ? op.previous->next : op.parent->first) = op.next;
  (op.next != nullptr ? op.next->previous : op.parent->last) = op.previous;
}

void Draft::move(OpSlot& op) {
  const OpSlot* outer = op.regions.empty() ? nullptr : point.block->parent;
  for (; outer != nullptr; outer = outer->parent->parent) {
    if (outer == &op) throw Error(NR_ERROR_VALUE, "cannot move " + op.name.str() + " into itself");
  }
  unlink(op);
  link(op, *point.block, point.before);
}

void Draft::erase(OpSlot& op, const std::vector<ValueSlot*>& replacements) {
  const MarkedOps doomed(op);
  for (const ValueSlot* replacement : replacements) {
    const OpSlot* owner = replacement->op != nullptr ? replacement->op : replacement->block->parent;
    if (owner != nullptr && owner->marked) {
      throw Error(NR_ERROR_VALUE,
                  "cannot replace " + op.name.str() + " by a value that it defines itself");
    }
  }
  const auto check_unused = [&](const Ref<Value>& defined) {
    for (const UseSlot* use = value(defined.get()).uses; use != nullptr; use = use->next) {
      if (use->owner->marked) continue;
      const auto position = std::ranges::find(op.results, defined.get(), &Ref<Value>::get);
      throw Error(
          NR_ERROR_VALUE,
          fmt::format("cannot erase {}: {} is still in use, as operand {} of {}", op.name.view(),
                      position != op.results.end()
                          ? fmt::format("its result {}", position - op.results.begin())
                          : "a value in its regions",
                      use->index(), use->owner->name.view()));
    }
  };
  for (const OpSlot* inner : doomed.ops) {
    if (inner != &op || replacements.empty()) std::ranges::for_each(inner->results, check_unused);
    for_each_block_argument(*inner, check_unused);
  }

  for (OpSlot* inner : doomed.ops) {
    for (UseSlot& use : inner->operands) use.point_to(nullptr);
  }
  for (size_t i = 0; i < replacements.size(); ++i) {
    const ValueSlot& result = value(op.results[i].get());
    while (result.uses != nullptr) result.uses->point_to(replacements[i]);
  }
  if (point.block->parent != nullptr && point.block->parent->marked) point = {op.parent, op.next};
  unlink(op);
  for (OpSlot* inner : doomed.ops) discard(*inner);
}

void Draft::discard(OpSlot& op) {
  const auto forget = [&](const Ref<Value>& defined) { values_.erase(defined.get()); };
  std::ranges::for_each(op.results, forget);
  for_each_block_argument(op, forget);
  for (const auto& region : op.regions) {
    for (BlockSlot* block : region) blocks_.remove(*block);
  }
  ops_.remove(op);
}

}  // namespace noderef::ops
