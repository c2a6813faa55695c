// What checking a shared container gave, so that it is checked once however many hold it.
#pragma once

#include <utility>
#include <vector>

#include "values/object.h"
#include "values/pointer_map.h"

namespace noderef::impl {

// Checking this many items again costs about as much as looking the outcome up.
inline constexpr size_t kLongestRechecked = 64;

class Outcomes {
 public:
  // None until it is set. `rule` is a spec or a field that lives for ever. The next call may move
  // the result.
  Any& of(const void* rule, const nr_object* container) {
    Known& known = known_[container];
    if (!known.container) known.container = Object(share, container);
    for (auto& [known_rule, outcome] : known.outcomes) {
      if (known_rule == rule) return outcome;
    }
    return known.outcomes.emplace_back(rule, Any()).second;
  }

 private:
  struct Known {
    Object container;  // Kept, so that its address does not come up again.
    std::vector<std::pair<const void*, Any>> outcomes;
  };

  PointerMap<Known> known_;
};

// While it lives, all the nodes that its thread makes share their outcomes. Otherwise a file whose
// every row refers to one long array would take quadratic time, and memory if that is converted.
class SharedOutcomes : public Outcomes {
 public:
  SharedOutcomes() : outer_(std::exchange(innermost_, this)) {}
  SharedOutcomes(const SharedOutcomes&) = delete;
  SharedOutcomes& operator=(const SharedOutcomes&) = delete;
  ~SharedOutcomes() { innermost_ = outer_; }

  static Outcomes* current() { return innermost_; }

 private:
  static inline constinit thread_local Outcomes* innermost_ = nullptr;
  Outcomes* outer_;
};

}  // namespace noderef::impl
