// The weak table through which equal values of a uniqued type are one node.
#pragma once

#include "noderef/object.h"

namespace noderef::impl {

// The node in the table that equals `candidate`, or null.
Object find_unique(const nr_object* candidate);

// The same, but if there is none, `candidate` becomes it.
Object add_unique(Object candidate);

// Called when the count of a node in the table reaches zero.
void forget_unique(const nr_object* node) noexcept;

}  // namespace noderef::impl
