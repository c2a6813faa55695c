// The rule that each value is defined once, before it is used.
#pragma once

#include <functional>

#include "nodes.h"

namespace noderef::ops {

// Checks an op, with its regions, that is about to join the values for which `is_outer` is true.
void check_definitions(const Operation& op, const std::function<bool(const Value*)>& is_outer);

// Throws if a block that is in `depth` regions is past the limit.
void check_region_depth(size_t depth);

}  // namespace noderef::ops
