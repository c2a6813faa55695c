#include "json/type_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "json/graph.h"
#include "json/schema_entry.h"
#include "types/registry.h"
#include "values/pointer_map.h"

namespace noderef::impl {
namespace {

// A key that is gone says nothing about the nodes, which are checked one by one anyway.
bool key_widens(const std::string& old_key, const std::string& new_key) {
  const Type* old_type = successor(old_key);
  const Type* new_type = lookup_type(new_key);
  return old_type == nullptr || (new_type != nullptr && nr_is_subtype(old_type, new_type));
}

FieldMatch match_type(const Schema& schema, const TypeEntry& entry, const Type& type) {
  return match_fields(shapes_of(schema.all_fields(entry)), shapes_of(type), retired_names(type),
                      key_widens);
}

// Whether its upgrade function may have to mend values, which the table says nothing of.
bool upgrades_values(const Type& type) {
  return upgrade_function(type) != nullptr &&
         (type.needs_finishing ||
          std::ranges::any_of(type.all_fields(), [](const Field* f) { return f->has_limits; }));
}

// The spec with Node in place of each declared type.
std::string loosened(const Spec& spec) {
  const char* optional = spec.nullable ? "?" : "";
  if (spec.map_key != nullptr) {
    return fmt::format("Map<{},{}>{}", loosened(*spec.keys()), loosened(*spec.items()), optional);
  }
  if (spec.item != nullptr) return fmt::format("Array<{}>{}", loosened(*spec.items()), optional);
  if (spec.kind != NR_KIND_OBJECT) return spec.text;
  const Type* type = lookup_type(spec.key_text);
  return type != nullptr && type->index < NR_INDEX_NODE ? spec.text
                                                        : fmt::format("Node{}", optional);
}

// A stand-in that lasts derives from the registered version of each ancestor that can take the
// file's fields, so that it fits where that ancestor is wanted. One that is only there to be
// upgraded takes any node as a child, since upgrading may have changed the children's types.
const Type& stand_in_for(const Schema& schema, const TypeEntry& entry, bool lasts) {
  const std::vector<const TypeEntry*> lineage = schema.lineage(entry);
  if (lineage[0]->parent != "Node") {
    fail(NR_ERROR_FORMAT, "the table has no entry for {}, the parent of {}", lineage[0]->parent,
         lineage[0]->key);
  }
  const Type* type = &internal(nr_type_table[NR_INDEX_NODE]);
  for (const TypeEntry* ancestor : lineage) {
    const Type* known = lasts ? successor(ancestor->key) : nullptr;
    if (known != nullptr && match_type(schema, *ancestor, *known).problems.empty()) {
      type = known;
      continue;
    }
    TypeEntry declared = *ancestor;
    for (FieldEntry& field : declared.fields) {
      if (!lasts) field.spec = &parse_spec(loosened(*field.spec));
    }
    type = &intern_stand_in(Descriptor(declared).desc, *type);
  }
  return *type;
}

[[noreturn]] void fail_unknown(const Schema& schema, std::string_view first) {
  constexpr size_t kMostListed = 20;
  std::vector<std::string_view> keys = {first};
  for (const TypeEntry& entry : schema.types) {
    if (entry.key == first || (entry.flags & NR_TYPE_ABSTRACT) != 0 ||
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

[[noreturn]] void fail_changed(const Type& type, std::span<const FieldProblem> problems) {
  constexpr size_t kMostListed = 3;
  std::vector<std::string> causes;
  for (const FieldProblem& problem : problems.first(std::min(problems.size(), kMostListed))) {
    causes.push_back(fmt::format("its field '{}' {}", problem.field, problem.text));
  }
  if (causes.empty()) causes.emplace_back("it is now abstract: register an upgrade function");
  fail(NR_ERROR_CONFLICT, "{} has changed since the file was saved: {}", type.key,
       fmt::format("{}", fmt::join(causes, "; ")));
}

// Whether loading may leave some of the file's values out of the result.
bool drops_values(const Schema& schema) {
  return std::ranges::any_of(schema.types, [&](const TypeEntry& entry) {
    const Type* type = successor(entry.key);
    if (type == nullptr) return false;
    const FieldMatch match = match_type(schema, entry, *type);
    return match.problems.empty() && type->is_constructible
               ? std::ranges::count(match.destinations, kDropped) != 0
               : upgrade_function(*type) != nullptr;
  });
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
  const auto take = [&](std::string_view part) {
    const bool found = text.starts_with(part);
    if (found) text.remove_prefix(part.size());
    return found;
  };
  if (text == "[\n]") return true;
  PointerSet listed;
  for (std::string_view separator = "[\n"; take(separator); separator = ",\n") {
    if (!text.starts_with(kStart)) return false;
    const Type* type =
        lookup_type(text.substr(kStart.size(), text.find('"', kStart.size()) - kStart.size()));
    if (type == nullptr || type->index <= NR_INDEX_NODE || !take(table_entry(*type)) ||
        upgrades_values(*type) ||
        (type->parent->index != NR_INDEX_NODE && listed.find(type->parent) == nullptr) ||
        !listed.insert(type).second) {
      return false;
    }
    RowPlan& plan = plans_.emplace_back(RowPlan{type, {}, nullptr});
    plan.columns.reserve(type->field_count);
    for (const Field* field : type->all_fields())
      plan.columns.push_back({&field->rules(), field->index, field->name_text});
  }
  return !plans_.empty() && text == "\n]";
}

const RowPlan& TypeTable::make_plan(uint64_t position) {
  if (position >= plans_.size()) {
    fail(NR_ERROR_FORMAT, "its type is number {}, but the table has {}", position, plans_.size());
  }
  const TypeEntry& entry = schema_->types[position];
  RowPlan plan{successor(entry.key), {}, nullptr};
  if (plan.type == nullptr) {
    if (!keeps_unknown_ && !hopes_to_drop_ && !drops_values(*schema_))
      fail_unknown(*schema_, entry.key);
    hopes_to_drop_ = !keeps_unknown_;
    plan.type = &stand_in_for(*schema_, entry, true);
  }
  FieldMatch match = match_type(*schema_, entry, *plan.type);
  const bool became_abstract =
      !plan.type->is_constructible && (entry.flags & NR_TYPE_ABSTRACT) == 0;
  const bool fits = match.problems.empty() && !became_abstract;
  if (!fits || upgrades_values(*plan.type)) {
    Upgrade& upgrade =
        upgrades_.emplace_back(Upgrade{plan.type, upgrade_function(*plan.type), {}, {}});
    if (upgrade.function == nullptr) fail_changed(*plan.type, match.problems);
    if (fits) upgrade.destinations = match.destinations;
    plan.upgrade = &upgrade;
    plan.type = &stand_in_for(*schema_, entry, false);
    std::iota(match.destinations.begin(), match.destinations.end(), 0);
  }
  for (const FieldEntry* field : schema_->all_fields(entry)) {
    plan.columns.push_back({field->spec, match.destinations[plan.columns.size()], field->name});
  }
  return plans_[position] = std::move(plan);
}

Any TypeTable::checked(Any root) const {
  if (const Type* left = hopes_to_drop_ ? find_stand_in(root.raw()) : nullptr)
    fail_unknown(*schema_, left->key_text);
  return root;
}

}  // namespace noderef::impl
