// Storage with stable addresses, and ids that are safe to hand to callers.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <vector>

#include "noderef/error.h"

namespace noderef::ops {

// Shared by all pools, so that an id of one means nothing in another.
inline std::atomic<uint64_t> stamps_issued{0};

// An id is a slot's index under a stamp. Slots are reused with a new stamp, which leaves old ids
// invalid. Slot has a member `int64_t id`, which is zero by default.
template <class Slot>
class SlotPool {
 public:
  Slot& add() {
    if (free_.empty()) {
      if (slots_.size() > kIndexMask) throw Error(NR_ERROR_MEMORY, "a builder holds 2^30 ops");
      slots_.emplace_back();
      free_.push_back(static_cast<uint32_t>(slots_.size() - 1));
    }
    const uint32_t index = free_.back();
    free_.pop_back();
    const uint64_t stamp = stamps_issued.fetch_add(1, std::memory_order_relaxed) % kStamps + 1;
    slots_[index].id = static_cast<int64_t>(stamp << kIndexBits | index);
    return slots_[index];
  }

  void remove(Slot& slot) {
    free_.push_back(static_cast<uint32_t>(slot.id & kIndexMask));
    slot = Slot();
  }

  Slot* find(int64_t id) {
    const auto index = static_cast<size_t>(id & kIndexMask);
    return id != 0 && index < slots_.size() && slots_[index].id == id ? &slots_[index] : nullptr;
  }

 private:
  static constexpr unsigned kIndexBits = 30;
  static constexpr uint64_t kIndexMask = (uint64_t{1} << kIndexBits) - 1;
  static constexpr uint64_t kStamps = (uint64_t{1} << (63 - kIndexBits)) - 1;

  std::deque<Slot> slots_;
  std::vector<uint32_t> free_;
};

}  // namespace noderef::ops
