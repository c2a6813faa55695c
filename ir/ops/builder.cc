// The builder's edits. Each checks everything before it changes anything.
#include <fmt/format.h>

#include <algorithm>

#include "definition.h"
#include "draft.h"
#include "messages.h"
#include "noderef/ir/load.h"
#include "scopes.h"

namespace noderef::ops {
namespace {

Handle open_program(const Optional<Program>& program) {
  // Without the plugin, the built-in ops would go unchecked.
  if (nr_function_lookup(BuilderState::nr_handle_kind) == nullptr) check(nr_ir_load());
  return Handle::make<BuilderState>(program);
}

// The attributes with one of them changed, added or, if `attribute` is null, removed.
Attributes with(const Attributes& attributes, const String& key, const Ref<Attribute>& attribute) {
  const nr_entry* first = nr_map_entries(attributes.get());
  std::vector<nr_entry> entries;
  entries.reserve(attributes.size() + 1);
  entries.assign(first, first + attributes.size());
  if (attribute) {
    entries.push_back({nr_any_string(key.raw()), nr_any_object(attribute.raw())});
  } else {
    std::erase_if(entries,
                  [&](const nr_entry& entry) { return Traits<String>::read(entry.key) == key; });
  }
  nr_map* map = nullptr;
  check(nr_map_make(entries.data(), entries.size(), NR_BORROW, &map));
  return {adopt, map};
}

std::vector<Ref<Value>> with_value(std::vector<Ref<Value>> values, const Ref<Value>& old,
                                   const Ref<Value>& replacement) {
  *std::ranges::find(values, old.get(), &Ref<Value>::get) = replacement;
  return values;
}

void rename_argument(BlockSlot& block, const Ref<Value>& old, const Ref<Value>& replacement) {
  block.node = nullptr;
  if (std::ranges::count(block.arguments, old.get(), &Ref<Value>::get) != 0) {
    block.arguments = with_value(block.arguments, old, replacement);
    return;
  }
  std::vector<Map<String, Value>::Entry> entries;
  for (const auto [key, argument] : *block.keyword_arguments) {
    entries.push_back({key, argument.same_as(old) ? replacement : argument});
  }
  block.keyword_arguments = Map<String, Value>(entries);
}

}  // namespace

Builder::Builder(const Optional<Program>& program) : Handle(open_program(program)) {}

Ref<Program> Builder::snapshot() const { return OpenDraft(*this)->program(); }

Ref<Program> Builder::freeze() const {
  const OpenDraft draft(*this);
  Ref<Program> program = draft->program();
  draft.close();
  return program;
}

void Builder::insert_before(OpId op) const {
  const OpenDraft draft(*this);
  OpSlot& slot = draft->op(op);
  draft->point = {slot.parent, &slot};
}

void Builder::insert_after(OpId op) const {
  const OpenDraft draft(*this);
  const OpSlot& slot = draft->op(op);
  draft->point = {slot.parent, slot.next};
}

void Builder::insert_at_start(BlockId block) const {
  const OpenDraft draft(*this);
  BlockSlot& slot = draft->block(block);
  draft->point = {&slot, slot.first};
}

void Builder::insert_at_end(BlockId block) const {
  const OpenDraft draft(*this);
  draft->point = {&draft->block(block), nullptr};
}

OpId Builder::build(const String& name, const Operands& operands, const PlainAttributes& attributes,
                    const Array<Type>& result_types, const Optional<uint16_t>& regions) const {
  const OpenDraft draft(*this);
  for (size_t i = 0; i < operands.size(); ++i) {
    try {
      if (const Value* operand = operand_at(operands, i)) draft->value(operand);
    } catch (const Error& error) {
      throw error.at(fmt::format("operand {} of {}", i, quote(name)));
    }
  }
  const OpInfo info(name);
  std::vector<Ref<Value>> results;
  results.reserve(result_types.size());
  for (const Ref<Type>& type : result_types)
    results.push_back(noderef::make<Value>({.type = type}));
  Operation fields{.name = name,
                   .operands = operands,
                   .attributes = info.complete(attributes),
                   .results = std::move(results)};
  const size_t region_count = regions ? *regions : std::max(info.signature().regions, 0);
  if (region_count == 0) {
    const Ref<Operation> node = noderef::make<Operation>(std::move(fields));
    return OpId{draft->add(*node, node).id};
  }
  const Ref<Region> empty = noderef::make<Region>({.blocks = {noderef::make<Block>()}});
  fields.regions = std::vector(region_count, empty);
  info.verify_without_verifier(fields);
  return OpId{draft->add(fields, nullptr).id};
}

OpId Builder::insert(const Ref<Operation>& operation) const {
  const OpenDraft draft(*this);
  if (!operation) throw Error(NR_ERROR_VALUE, "cannot insert a null operation");
  check_definitions(*operation, [&](const Value* value) { return draft->contains(value); });
  return OpId{draft->add(*operation, operation).id};
}

void Builder::move(OpId op) const {
  const OpenDraft draft(*this);
  draft->move(draft->op(op));
}

void Builder::erase(OpId op) const {
  const OpenDraft draft(*this);
  draft->erase(draft->op(op), {});
}

void Builder::replace(OpId op, const Array<Value>& values) const {
  const OpenDraft draft(*this);
  OpSlot& slot = draft->op(op);
  if (values.size() != slot.results.size()) {
    throw Error(NR_ERROR_VALUE, fmt::format("cannot replace the {} of {} by {}",
                                            counted(slot.results.size(), "result"),
                                            slot.name.view(), counted(values.size(), "value")));
  }
  std::vector<ValueSlot*> replacements;
  for (const Ref<Value>& value : values) replacements.push_back(&draft->value(value.get()));
  draft->erase(slot, replacements);
}

void Builder::replace_all_uses(const Ref<Value>& value, const Ref<Value>& replacement,
                               const Optional<Function>& where) const {
  // The predicate runs first, while the builder is free for it to read.
  std::vector<Ref<Use>> chosen;
  if (where) {
    for (const Ref<Use>& use : uses(value)) {
      if ((*where)(use).as<bool>()) chosen.push_back(use);
    }
  }
  const OpenDraft draft(*this);
  const ValueSlot& from = draft->value(value.get());
  ValueSlot& to = draft->value(replacement.get());
  if (&from == &to) return;
  if (!where) {
    while (from.uses != nullptr) from.uses->point_to(&to);
  }
  for (const Ref<Use>& use : chosen) {
    if (draft->op(use->op).operands[use->index].value != &from) {
      throw Error(NR_ERROR_CONFLICT, "the predicate changed the uses that it was asked about");
    }
  }
  for (const Ref<Use>& use : chosen) draft->op(use->op).operands[use->index].point_to(&to);
}

void Builder::set_operand(OpId op, size_t index, const Optional<Value>& value) const {
  const OpenDraft draft(*this);
  OpSlot& slot = draft->op(op);
  check_index(slot, index, slot.operands.size(), "operand");
  slot.operands[index].point_to(value ? &draft->value((*value).get()) : nullptr);
}

void Builder::set_attribute(OpId op, const String& name, const Any& value) const {
  const OpenDraft draft(*this);
  OpSlot& slot = draft->op(op);
  if (!slot.attributes.contains(name.view()) && slot.result_attributes.contains(name.view())) {
    const OpInfo unregistered(nullptr);
    slot.result_attributes =
        with(slot.result_attributes, name, unregistered.to_attribute(name, value));
  } else {
    const OpInfo info(slot.name);
    Attributes changed = with(slot.attributes, name, info.to_attribute(name, value));
    if (info.type() != nullptr) info.decode(changed);
    slot.attributes = std::move(changed);
  }
  slot.node = nullptr;
}

Ref<Value> Builder::set_type(const Ref<Value>& value, const Ref<Type>& type) const {
  const OpenDraft draft(*this);
  ValueSlot& slot = draft->value(value.get());
  if (value->type.same_as(type)) return value;
  Ref<Value> retyped = noderef::make<Value>({.type = type});
  if (slot.op != nullptr) {
    slot.op->results = with_value(slot.op->results.to_vector(), value, retyped);
    slot.op->node = nullptr;
  } else {
    rename_argument(*slot.block, value, retyped);
  }
  for (const UseSlot* use = slot.uses; use != nullptr; use = use->next) use->owner->node = nullptr;
  draft->rename(slot, retyped);
  return retyped;
}

BlockId Builder::add_block(OpId op, size_t region) const {
  const OpenDraft draft(*this);
  OpSlot& slot = draft->op(op);
  check_index(slot, region, slot.regions.size(), "region");
  return BlockId{slot.regions[region].emplace_back(&draft->add_block(&slot))->id};
}

Ref<Value> Builder::add_argument(BlockId block, const Ref<Type>& type) const {
  const OpenDraft draft(*this);
  BlockSlot& slot = draft->block(block);
  Ref<Value> argument = noderef::make<Value>({.type = type});
  slot.arguments.push_back(argument);
  draft->define(argument, nullptr, &slot);
  return argument;
}

}  // namespace noderef::ops
