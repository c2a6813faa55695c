// What a builder can be asked.
#include <algorithm>

#include "definition.h"
#include "draft.h"

namespace noderef::ops {
namespace {

Optional<OpId> id_of(const OpSlot* op) {
  return op != nullptr ? Optional<OpId>(OpId{op->id}) : nullptr;
}

template <class Id>
Array<Id> id_array(const std::vector<int64_t>& ids) {
  return {adopt, Array<int64_t>(ids).release()};
}

}  // namespace

BlockId Builder::insertion_block() const { return BlockId{OpenDraft(*this)->point.block->id}; }
Optional<OpId> Builder::insertion_op() const { return id_of(OpenDraft(*this)->point.before); }
BlockId Builder::top_block() const { return BlockId{OpenDraft(*this)->top().id}; }

Array<OpId> Builder::ops(BlockId block) const {
  const OpenDraft draft(*this);
  std::vector<int64_t> ids;
  for (const OpSlot* op = draft->block(block).first; op != nullptr; op = op->next) {
    ids.push_back(op->id);
  }
  return id_array<OpId>(ids);
}

Array<Value> Builder::arguments(BlockId block) const {
  return OpenDraft(*this)->block(block).arguments;
}

Optional<OpId> Builder::parent_op(BlockId block) const {
  return id_of(OpenDraft(*this)->block(block).parent);
}

Array<OpId> Builder::find(const Optional<String>& name) const {
  const OpenDraft draft(*this);
  std::vector<OpSlot*> all;
  list_ops(draft->top().first, nullptr, all);
  std::vector<int64_t> ids;
  for (const OpSlot* op : all) {
    if (!name || op->name == *name) ids.push_back(op->id);
  }
  return id_array<OpId>(ids);
}

bool Builder::contains(OpId op) const { return OpenDraft(*this)->contains(op); }
String Builder::name(OpId op) const { return OpenDraft(*this)->op(op).name; }
Operands Builder::operands(OpId op) const { return OpenDraft(*this)->op(op).operand_values(); }
Array<Value> Builder::results(OpId op) const { return OpenDraft(*this)->op(op).results; }
Attributes Builder::attributes(OpId op) const { return OpenDraft(*this)->op(op).attributes; }
Ref<Operation> Builder::operation(OpId op) const { return node_of(OpenDraft(*this)->op(op)); }
BlockId Builder::parent_block(OpId op) const {
  return BlockId{OpenDraft(*this)->op(op).parent->id};
}

Optional<Value> Builder::operand(OpId op, size_t index) const {
  const OpenDraft draft(*this);
  const OpSlot& slot = draft->op(op);
  check_index(slot, index, slot.operands.size(), "operand");
  const ValueSlot* value = slot.operands[index].value;
  return value != nullptr ? value->node : nullptr;
}

Ref<Value> Builder::result(OpId op, size_t index) const {
  const OpenDraft draft(*this);
  const OpSlot& slot = draft->op(op);
  check_index(slot, index, slot.results.size(), "result");
  return slot.results[index];
}

Array<Array<BlockId>> Builder::regions(OpId op) const {
  const OpenDraft draft(*this);
  std::vector<Array<BlockId>> regions;
  for (const auto& region : draft->op(op).regions) {
    std::vector<int64_t> ids(region.size());
    std::ranges::transform(region, ids.begin(), &BlockSlot::id);
    regions.push_back(id_array<BlockId>(ids));
  }
  return regions;
}

Ref<Attribute> Builder::attribute_of_type(OpId op, std::string_view name,
                                          const nr_type* type) const {
  const OpenDraft draft(*this);
  const OpSlot& slot = draft->op(op);
  return find_attribute(slot.name, slot.attributes, slot.result_attributes, name, type);
}

Ref<Definition> Builder::fields(OpId op) const {
  const OpenDraft draft(*this);
  const OpSlot& slot = draft->op(op);
  const OpInfo info(slot.name);
  if (info.type() == nullptr) {
    throw Error(NR_ERROR_KEY, "the op " + slot.name.str() + " is not registered");
  }
  return info.decode(slot.attributes);
}

Optional<OpId> Builder::defining_op(const Ref<Value>& value) const {
  return id_of(OpenDraft(*this)->value(value.get()).op);
}

Array<Use> Builder::uses(const Ref<Value>& value) const {
  const OpenDraft draft(*this);
  std::vector<Ref<Use>> uses;
  for (const UseSlot* use = draft->value(value.get()).uses; use != nullptr; use = use->next) {
    uses.push_back(noderef::make<Use>({.op = OpId{use->owner->id}, .index = use->index()}));
  }
  std::ranges::reverse(uses);
  return uses;
}

size_t Builder::use_count(const Ref<Value>& value) const {
  return OpenDraft(*this)->value(value.get()).use_count;
}

}  // namespace noderef::ops
