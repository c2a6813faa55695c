// A flat hash table keyed by address, for what an algorithm remembers about shared objects.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <utility>

namespace noderef::impl {

// Keys are not null and are never removed. An insertion may move the values.
template <class Value>
class PointerMap {
 public:
  Value* find(const void* key) const {
    if (size_ == 0) return nullptr;
    Slot& slot = probe(key);
    return slot.key != nullptr ? &slot.value : nullptr;
  }

  // The key's value, and whether it was just added.
  std::pair<Value&, bool> insert(const void* key) {
    if (size_ >= capacity_ / 2) [[unlikely]] {
      grow();
    }
    Slot& slot = probe(key);
    const bool added = slot.key == nullptr;
    slot.key = key;
    size_ += added ? 1 : 0;
    return {slot.value, added};
  }

  Value& operator[](const void* key) { return insert(key).first; }
  size_t size() const { return size_; }

 private:
  struct Slot {
    const void* key;
    [[no_unique_address]] Value value;
  };

  Slot& probe(const void* key) const {
    // Neighbours in memory tend to be visited together, so each 256 bytes stay together here.
    const auto address = reinterpret_cast<uintptr_t>(key);
    size_t index = ((address >> 8U) * 0x9E3779B97F4A7C15U >> shift_) + (address >> 5U & 7U);
    while (true) {
      Slot& slot = slots_[index & (capacity_ - 1)];
      if (slot.key == key || slot.key == nullptr) return slot;
      index += 9;  // Out of this group of neighbours, and odd, so that every slot is reached.
    }
  }

  [[gnu::noinline]] void grow() {
    constexpr size_t kSmall = 1U << 16U;
    const size_t capacity = capacity_ == 0 ? 32 : capacity_ * (capacity_ < kSmall ? 4 : 2);
    const auto old = std::exchange(slots_, std::make_unique<Slot[]>(capacity));
    const size_t old_capacity = std::exchange(capacity_, capacity);
    shift_ = std::countl_zero(capacity) + 1;
    for (size_t i = 0; i < old_capacity; ++i) {
      if (old[i].key != nullptr) probe(old[i].key) = std::move(old[i]);
    }
  }

  std::unique_ptr<Slot[]> slots_;
  size_t capacity_ = 0;
  size_t size_ = 0;
  int shift_ = 0;
};

struct Nothing {};
using PointerSet = PointerMap<Nothing>;

}  // namespace noderef::impl
