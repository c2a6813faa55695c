// A flat hash table from one address to another. The interpreter lock guards it.
#pragma once

#include <bit>
#include <cstdint>

#include "support.h"

namespace noderef::python {

// It is never destroyed, because objects may die after static destructors have run.
template <class Mapped>
class IdentityTable {
 public:
  struct Slot {
    const void* key;
    Mapped* value;
  };

  // The key's slot, or the empty one where it belongs. Valid until the table next changes.
  Slot& probe(const void* key) {
    size_t index = home(key);
    while (slots_[index].key != key && slots_[index].key != nullptr) index = (index + 1) & mask_;
    return slots_[index];
  }

  Mapped* find(const void* key) { return probe(key).value; }

  bool has_room() const { return size_ * 2 < mask_; }
  bool make_room() { return has_room() || resize(mask_ == 1 ? kLeastSlots : (mask_ + 1) * 2); }

  // Needs has_room().
  void fill(Slot& slot, const void* key, Mapped* value) {
    size_ += slot.key == nullptr;
    slot = {key, value};
  }

  // Later entries shift back into the gap, so there are no tombstones to slow probes down.
  void erase(Slot& slot) {
    size_t gap = &slot - slots_;
    for (size_t next = (gap + 1) & mask_; slots_[next].key != nullptr; next = (next + 1) & mask_) {
      if (((next - home(slots_[next].key)) & mask_) >= ((next - gap) & mask_)) {
        slots_[gap] = slots_[next];
        gap = next;
      }
    }
    slots_[gap] = {};
    if (--size_ * 16 < mask_ && mask_ >= kLeastSlots * 4) [[unlikely]] {
      resize((mask_ + 1) / 4);
    }
  }

 private:
  static constexpr size_t kLeastSlots = 2048;

  size_t home(const void* key) const {
    return (reinterpret_cast<uintptr_t>(key) * 0x9E3779B97F4A7C15U) >> shift_;
  }

  [[gnu::noinline]] bool resize(size_t count) {
    auto* fresh = static_cast<Slot*>(PyMem_RawCalloc(count, sizeof(Slot)));
    if (fresh == nullptr) return false;
    Slot* old = std::exchange(slots_, fresh);
    const size_t old_mask = std::exchange(mask_, count - 1);
    shift_ = std::countl_zero(mask_);
    for (size_t index = 0; index <= old_mask; ++index) {
      if (old[index].key != nullptr) probe(old[index].key) = old[index];
    }
    if (old != no_slots_) PyMem_RawFree(old);
    return true;
  }

  Slot no_slots_[2] = {};
  Slot* slots_ = no_slots_;
  size_t mask_ = 1;
  size_t size_ = 0;
  int shift_ = 63;
};

}  // namespace noderef::python
