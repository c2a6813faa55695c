#include "json/type_table.h"

#include <fmt/ranges.h>

#include "json/graph.h"
#include "json/schema_entry.h"
#include "types/registry.h"
#include "values/pointer_map.h"

namespace noderef::impl {
namespace {

const Type* successor(std::string_view key) {
  const Type* type = lookup_type(key);
  return type != nullptr ? type : lookup_renamed(key);
}

// A key that is gone says nothing about the nodes, which are checked one by one anyway.
bool key_widens(const std::string& old_key, const std::string& new_key) {
  const Type* old_type = successor(old_key);
  const Type* new_type = lookup_type(new_key);
  return old_type == nullptr || (new_type != nullptr && nr_is_subtype(old_type, new_type));
}

FieldMatch match_type(const Schema& schema, const TypeEntry& entry, const Type& type) {
  std::vector<FieldShape> shapes;
  for (const Field* field : type.all_fields()) {
    shapes.push_back({field->name_text, field->was_text, &field->rules(), !field->is_required()});
  }
  return match_fields(shapes_of(schema.all_fields(entry)), shapes, retired_names(type), key_widens);
}

// With `joins`, it derives from the registered version of each ancestor that can take the file's
// fields, so that it fits where that ancestor is wanted.
const Type& stand_in_for(const Schema& schema, const TypeEntry& entry, bool joins) {
  const std::vector<const TypeEntry*> lineage = schema.lineage(entry);
  if (lineage[0]->parent != "Node") {
    fail(NR_ERROR_FORMAT, "the table has no entry for {}, the parent of {}", lineage[0]->parent,
         lineage[0]->key);
  }
  const Type* type = &internal(nr_type_table[NR_INDEX_NODE]);
  for (const TypeEntry* ancestor : lineage) {
    const Type* known = joins ? successor(ancestor->key) : nullptr;
    const bool usable = known != nullptr && match_type(schema, *ancestor, *known).problems.empty();
    type = usable ? known : &intern_stand_in(Descriptor(*ancestor).desc, *type);
  }
  return *type;
}

[[noreturn]] void fail_unknown(const Schema& schema, const TypeEntry& first) {
  constexpr size_t kMostListed = 20;
  std::vector<std::string_view> keys = {first.key};
  for (const TypeEntry& entry : schema.types) {
    if (&entry == &first || (entry.flags & NR_TYPE_ABSTRACT) != 0 ||
        successor(entry.key) != nullptr)
      continue;
    keys.push_back(keys.size() < kMostListed ? std::string_view(entry.key) : "and more");
    if (keys.size() > kMostListed) break;
  }
  fail(NR_ERROR_KEY,
       "the file uses types that are not registered: {}. Load their plugin or schema, name a "
       "renamed one in its successor's `was`, or keep unknown types as stand-ins",
       fmt::format("{}", fmt::join(keys, ", ")));
}

}  // namespace

TypeTable::TypeTable(std::string_view text, uint32_t load_flags)
    : keeps_unknown_((load_flags & NR_KEEP_UNKNOWN) != 0) {
  if (match_registered(text)) return;
  schema_ = std::make_unique<Schema>(parse_document(text));
  plans_.assign(schema_->types.size(), {});
}

TypeTable::~TypeTable() = default;

// Spares the usual file, written with today's types, the parsing of its table.
bool TypeTable::match_registered(std::string_view text) {
  constexpr std::string_view kStart = R"({"key":")";
  PointerSet listed;
  for (const std::string_view entry : array_items(text)) {
    if (!entry.starts_with(kStart)) return false;
    const Type* type =
        lookup_type(entry.substr(kStart.size(), entry.find('"', kStart.size()) - kStart.size()));
    if (type == nullptr || type->index <= NR_INDEX_NODE || entry != table_entry(*type) ||
        (type->parent->index != NR_INDEX_NODE && listed.find(type->parent) == nullptr) ||
        !listed.insert(type).second) {
      return false;
    }
    RowPlan& plan = plans_.emplace_back(RowPlan{type, {}, nullptr});
    plan.columns.reserve(type->field_count);
    for (const Field* field : type->all_fields())
      plan.columns.push_back({&field->rules(), field->index, field->name_text});
  }
  return true;
}

const RowPlan& TypeTable::make_plan(uint64_t position) {
  if (position >= plans_.size()) {
    fail(NR_ERROR_FORMAT, "its type is number {}, but the table has {}", position, plans_.size());
  }
  const TypeEntry& entry = schema_->types[position];
  RowPlan plan{successor(entry.key), {}, nullptr};
  if (plan.type == nullptr) {
    if (!keeps_unknown_) fail_unknown(*schema_, entry);
    plan.type = &stand_in_for(*schema_, entry, true);
  }
  FieldMatch match = match_type(*schema_, entry, *plan.type);
  if (!match.problems.empty()) {
    plan.upgrade = plan.type->hooks[NR_HOOK_UPGRADE].load(std::memory_order_acquire);
    if (plan.upgrade == nullptr) {
      fail(NR_ERROR_CONFLICT, "{} has changed since the file was saved: its field '{}' {}",
           plan.type->key, match.problems[0].field, match.problems[0].text);
    }
    plan.type = &stand_in_for(*schema_, entry, false);
    match = match_type(*schema_, entry, *plan.type);
  }
  for (const FieldEntry* field : schema_->all_fields(entry)) {
    plan.columns.push_back({field->spec, match.destinations[plan.columns.size()], field->name});
  }
  return plans_[position] = std::move(plan);
}

}  // namespace noderef::impl
