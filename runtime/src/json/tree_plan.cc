#include "json/tree_plan.h"

#include <algorithm>
#include <numeric>

#include "json/evolution.h"
#include "types/registry.h"

namespace noderef::impl {
namespace {

// Tree form has no type table, so a member is taken for an old field by its name alone.
std::vector<uint32_t> place_members(const Type& type, std::span<const std::string_view> names) {
  const NameSet retired = retired_names(type);
  std::vector<uint32_t> destinations = match_names(names, shapes_of(type), retired);
  for (size_t i = 0; i < names.size(); ++i) {
    if (destinations[i] != kDropped || retired.contains(names[i])) continue;
    try {
      type.field_list.fail_unknown(names[i], type.key, "field");
    } catch (const Error& error) {
      fail(error.kind(), "{} If the type once had it, {}", error.what(), kFixForGoneField);
    }
  }
  return destinations;
}

// People leave fields out, so the lack of a new name does not prove that a file is old.
void require_one_reading(const Type& type, std::span<const std::string_view> names,
                         std::span<const uint32_t> destinations) {
  const Field* heir = nullptr;
  for (size_t i = 0; i < names.size(); ++i) {
    if (destinations[i] == kDropped) continue;
    const Field& field = type.field(destinations[i]);
    if (field.name_text == names[i]) continue;
    if (type.field_list.find(names[i]) == nullptr) return;
    if (field.is_required() && std::ranges::count(names, field.name_text) == 0) return;
    heir = &field;
  }
  if (heir == nullptr) return;
  fail(NR_ERROR_CONFLICT,
       "{0} has a field '{1}', which is also the former name of '{2}': give '{2}' too, or rename "
       "'{1}' if the file is old",
       type.key, heir->was, heir->name);
}

}  // namespace

TreePlan plan_node(std::string_view key, std::span<const std::string_view> names) {
  const Type* type = successor(key);
  if (type == nullptr) fail_unknown_in_tree(key);
  Upgrade upgrade{type, upgrade_function(*type), {}, {}};
  try {
    upgrade.destinations = place_members(*type, names);
  } catch (const Error& error) {
    if (upgrade.function == nullptr) throw;
    upgrade.refusal = error;
  }
  if (upgrade.destinations) require_one_reading(*type, names, *upgrade.destinations);
  if (upgrade.function == nullptr && upgrade.destinations) return {type, *upgrade.destinations, {}};
  TreePlan plan = plan_stand_in(key, names);
  plan.upgrade = std::move(upgrade);
  return plan;
}

TreePlan plan_stand_in(std::string_view key, std::span<const std::string_view> names) {
  if (!is_type_key(key)) fail_unknown_in_tree(key);
  const std::string key_text(key);
  const std::vector<std::string> name_texts(names.begin(), names.end());
  std::vector<nr_field_desc> fields;
  for (const std::string& name : name_texts) {
    if (!is_identifier(name)) fail(NR_ERROR_TYPE, "{} has no field {}", key, in_quotes(name));
    nr_field_desc& field = fields.emplace_back();
    field.size = sizeof field;
    field.name = name.c_str();
    field.spec = "any";
  }
  nr_type_desc desc{};
  desc.size = sizeof desc;
  desc.key = key_text.c_str();
  desc.fields = fields.data();
  desc.field_count = fields.size();
  std::vector<uint32_t> in_order(names.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  return {&intern_stand_in(desc, internal(nr_type_table[NR_INDEX_NODE])), std::move(in_order), {}};
}

void fail_unknown_in_tree(std::string_view key) {
  try {
    find_type(key);
  } catch (const Error& error) {
    fail(error.kind(), "{} Tree form does not describe its types, so load their plugin or schema",
         error.what());
  }
  fail(NR_ERROR_TYPE, "an upgrade function kept an old version of {}", key);
}

}  // namespace noderef::impl
