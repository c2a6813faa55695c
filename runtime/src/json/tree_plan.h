// How the members of an object in tree form become a node.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "json/upgrade.h"

namespace noderef::impl {

struct TreePlan {
  const Type* type;
  std::vector<uint32_t> destinations;  // For each member: a field of `type`, or kDropped.
  // If set, `type` is a stand-in with the members as its fields, which this turns into a node.
  std::optional<Upgrade> upgrade;
};

// Fails if an object with this "$type" and these other members cannot be loaded.
TreePlan plan_node(std::string_view key, std::span<const std::string_view> names);

// For a stand-in whose fields have these names and take any value.
TreePlan plan_stand_in(std::string_view key, std::span<const std::string_view> names);

[[noreturn]] void fail_unknown_in_tree(std::string_view key);

}  // namespace noderef::impl
