// Which changes to a type leave its old files loadable. Loading and schema-diff share these rules.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace noderef::impl {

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

FieldMatch match_fields(std::span<const FieldShape> old_fields,
                        std::span<const FieldShape> new_fields,
                        std::span<const std::string_view> retired, const KeyWidens& key_widens);

// Of the type and its ancestors.
std::vector<std::string_view> retired_names(const Type& type);

}  // namespace noderef::impl
