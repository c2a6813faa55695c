// Which changes to a type leave its old files loadable. Loading and schema-diff share these rules.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "types/type.h"

namespace noderef::impl {

using NameSet = std::unordered_set<std::string_view>;

struct FieldShape {
  std::string_view name;
  std::string_view was;
  const Spec* spec;
  bool has_default;
};

struct FieldProblem {
  std::string field;
  std::string text;  // What changed, and the fix.
};

inline constexpr uint32_t kDropped = UINT32_MAX;

struct FieldMatch {
  std::vector<uint32_t> destinations;  // For each old field: its new index, or kDropped.
  std::vector<FieldProblem> problems;
};

// Whether a field of the new key takes every node that one of the old key took.
using KeyWidens = std::function<bool(const std::string& old_key, const std::string& new_key)>;

inline constexpr std::string_view kFixForGoneField =
    "name it in the new field's `was`, list it as `retired`, or register an upgrade function";

// For each old name: the index of the new field that takes its value, or kDropped.
std::vector<uint32_t> match_names(std::span<const std::string_view> old_names,
                                  std::span<const FieldShape> new_fields, const NameSet& retired);

FieldMatch match_fields(std::span<const FieldShape> old_fields,
                        std::span<const FieldShape> new_fields, const NameSet& retired,
                        const KeyWidens& key_widens);

std::vector<FieldShape> shapes_of(const Type& type);

// The registered type that has this key, or else had it. Null if there is none.
const Type* successor(std::string_view key);

// Of the type and its ancestors.
NameSet retired_names(const Type& type);

}  // namespace noderef::impl
