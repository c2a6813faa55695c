// Turning the stand-in for an older version of a type into a node.
#pragma once

#include <optional>
#include <vector>

#include "types/type.h"

namespace noderef::impl {

inline const nr_function* upgrade_function(const Type& type) {
  return type.hooks[NR_HOOK_UPGRADE].load(std::memory_order_acquire);
}

struct Upgrade {
  Object apply(const Object& old) const;

  const Type* type;
  const nr_function* function;
  // Files do not record bounds or verifiers, so one that looks current may not be. If this is set,
  // the old fields go to these new ones, and `function` gets only the nodes that `type` refuses.
  std::optional<std::vector<uint32_t>> destinations;
  // Set if the file may be mistyped rather than old: what to report if `function` fails too.
  std::optional<Error> refusal;
};

// A type that has been deleted may live on in a retired field, or in one that an upgrade function
// takes apart. Such nodes load as stand-ins, and this finds the type of one that is left, or null.
const Type* find_stand_in(nr_any root);

}  // namespace noderef::impl
