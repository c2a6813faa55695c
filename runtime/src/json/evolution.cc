#include "json/evolution.h"

#include <algorithm>
#include <unordered_map>

#include "types/registry.h"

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
    const NameSet kept(to.member_names.begin(), to.member_names.end());
    return to.kind == NR_KIND_STRING ||
           std::all_of(from.member_names.begin(), from.member_names.end(),
                       [&](const std::string& name) { return kept.contains(name); });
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

std::vector<uint32_t> match_names(std::span<const std::string_view> old_names,
                                  std::span<const FieldShape> new_fields, const NameSet& retired) {
  std::unordered_map<std::string_view, size_t> unclaimed;
  for (size_t i = 0; i < old_names.size(); ++i) unclaimed.emplace(old_names[i], i);
  std::unordered_map<std::string_view, uint32_t> new_by_name;
  for (uint32_t i = 0; i < new_fields.size(); ++i) new_by_name.emplace(new_fields[i].name, i);
  std::vector<uint32_t> destinations(old_names.size(), kDropped);
  std::vector<bool> filled(new_fields.size());
  const auto claim = [&](std::string_view old_name, uint32_t index) {
    const auto old = unclaimed.find(old_name);
    if (old_name.empty() || old == unclaimed.end() || filled[index]) return false;
    destinations[old->second] = index;
    unclaimed.erase(old);
    filled[index] = true;
    return true;
  };
  // Renames go first, since another field may have taken over an old name. A file is older than a
  // rename if it lacks the new name, or has that name for a field that has since been retired.
  for (uint32_t i = 0; i < new_fields.size(); ++i) {
    const FieldShape& field = new_fields[i];
    if (field.was.empty() || (unclaimed.contains(field.name) &&
                              (new_by_name.contains(field.was) || !retired.contains(field.name)))) {
      continue;
    }
    // The name that one rename frees may be the new name in the next.
    for (uint32_t next = i; claim(new_fields[next].was, next);) {
      const auto heir = new_by_name.find(new_fields[next].was);
      if (heir == new_by_name.end()) break;
      next = heir->second;
    }
  }
  for (uint32_t i = 0; i < new_fields.size(); ++i) claim(new_fields[i].name, i);
  return destinations;
}

FieldMatch match_fields(std::span<const FieldShape> old_fields,
                        std::span<const FieldShape> new_fields, const NameSet& retired,
                        const KeyWidens& key_widens) {
  std::vector<std::string_view> old_names;
  for (const FieldShape& old : old_fields) old_names.push_back(old.name);
  FieldMatch match{match_names(old_names, new_fields, retired), {}};
  std::vector<bool> filled(new_fields.size());
  for (const uint32_t destination : match.destinations) {
    if (destination != kDropped) filled[destination] = true;
  }

  const auto problem = [&](std::string_view field, const std::string& text) {
    match.problems.push_back({std::string(field), text});
  };
  for (size_t i = 0; i < old_fields.size(); ++i) {
    const FieldShape& old = old_fields[i];
    if (match.destinations[i] == kDropped) {
      if (retired.contains(old.name)) continue;
      problem(old.name, fmt::format("is gone: {}", kFixForGoneField));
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

std::vector<FieldShape> shapes_of(const Type& type) {
  std::vector<FieldShape> shapes;
  for (const Field* field : type.all_fields()) {
    shapes.push_back({field->name_text, field->was_text, &field->rules(), !field->is_required()});
  }
  return shapes;
}

const Type* successor(std::string_view key) {
  const Type* type = lookup_type(key);
  return type != nullptr ? type : lookup_renamed(key);
}

NameSet retired_names(const Type& type) {
  NameSet names;
  for (const nr_type* ancestor : std::span(type.ancestors, type.depth + 1)) {
    names.insert(ancestor->retired, ancestor->retired + ancestor->retired_count);
  }
  return names;
}

}  // namespace noderef::impl
