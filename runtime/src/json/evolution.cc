#include "json/evolution.h"

#include <algorithm>
#include <unordered_map>

namespace noderef::impl {
namespace {

bool holds_every_integer(const Spec& from, const Spec& to) {
  if (to.is_real()) return size_of_kind(from.kind) < size_of_kind(to.kind);
  return to.is_integer() && from.kind != NR_KIND_U64 && to.lowest <= from.lowest &&
         to.highest >= from.highest;
}

bool is_lossless(const Spec& from, const Spec& to, const KeyWidens& key_widens) {
  if (to.kind == NR_KIND_ANY) return true;
  if (from.nullable && !to.nullable) return false;
  if (from.kind == NR_KIND_ENUM) {
    return to.kind == NR_KIND_STRING ||
           std::all_of(from.member_names.begin(), from.member_names.end(),
                       [&](const std::string& name) { return to.member_named(name) >= 0; });
  }
  if (from.kind != to.kind) {
    return from.is_integer() ? holds_every_integer(from, to)
                             : from.kind == NR_KIND_F32 && to.kind == NR_KIND_F64;
  }
  if (from.kind != NR_KIND_OBJECT || to.key_text == "Object") return true;
  if (from.key_text != to.key_text) {
    return from.item == nullptr && to.item == nullptr && key_widens(from.key_text, to.key_text);
  }
  return (from.item == nullptr || is_lossless(*from.items(), *to.items(), key_widens)) &&
         (from.map_key == nullptr || is_lossless(*from.keys(), *to.keys(), key_widens));
}

}  // namespace

FieldMatch match_fields(std::span<const FieldShape> old_fields,
                        std::span<const FieldShape> new_fields,
                        std::span<const std::string_view> retired, const KeyWidens& key_widens) {
  FieldMatch match{std::vector<uint32_t>(old_fields.size(), kDropped), {}};
  std::unordered_map<std::string_view, size_t> old_by_name;
  for (size_t i = 0; i < old_fields.size(); ++i) old_by_name.emplace(old_fields[i].name, i);
  std::vector<bool> filled(new_fields.size());
  const auto claim = [&](std::string_view old_name, uint32_t index) {
    const auto old = old_by_name.find(old_name);
    if (old == old_by_name.end() || match.destinations[old->second] != kDropped) return;
    match.destinations[old->second] = index;
    filled[index] = true;
  };
  // Renames go first, since a new field may have taken over an old name.
  for (uint32_t i = 0; i < new_fields.size(); ++i) {
    if (!old_by_name.contains(new_fields[i].name)) claim(new_fields[i].was, i);
  }
  for (uint32_t i = 0; i < new_fields.size(); ++i) claim(new_fields[i].name, i);

  const auto problem = [&](std::string_view field, const std::string& text) {
    match.problems.push_back({std::string(field), text});
  };
  for (size_t i = 0; i < old_fields.size(); ++i) {
    const FieldShape& old = old_fields[i];
    if (match.destinations[i] == kDropped) {
      if (std::find(retired.begin(), retired.end(), old.name) != retired.end()) continue;
      problem(old.name,
              "is gone: name it in the new field's `was`, list it as `retired`, or register an "
              "upgrade function");
    } else if (const Spec& now = *new_fields[match.destinations[i]].spec;
               !is_lossless(*old.spec, now, key_widens)) {
      problem(old.name, fmt::format("was {} and is now {}: register an upgrade function",
                                    old.spec->text, now.text));
    }
  }
  for (size_t i = 0; i < new_fields.size(); ++i) {
    if (filled[i] || new_fields[i].has_default) continue;
    problem(new_fields[i].name,
            "is new and required: give it a default, or register an upgrade function");
  }
  return match;
}

std::vector<std::string_view> retired_names(const Type& type) {
  std::vector<std::string_view> names;
  for (const nr_type* ancestor : std::span(type.ancestors, type.depth + 1)) {
    names.insert(names.end(), ancestor->retired, ancestor->retired + ancestor->retired_count);
  }
  return names;
}

}  // namespace noderef::impl
