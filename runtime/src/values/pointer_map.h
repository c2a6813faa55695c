// A table keyed by address, for what an algorithm remembers about shared objects.
//
// Neighbours in memory tend to be visited together. So only a key's region is hashed; within a
// region, its address picks a slot directly, and values lie in the order of their insertion.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "values/stack.h"

namespace noderef::impl {

// Keys are the addresses of distinct things of at least 16 bytes, and are never removed. An
// insertion may move the values.
template <class Value>
class PointerMap {
 public:
  Value* find(const void* key) const {
    if (tables_ == nullptr) return nullptr;
    const Region& region = tables_->probe(region_of(key));
    const uint32_t position = region.number != 0 ? tables_->slot(region, key) : 0;
    return position != 0 ? &tables_->values[position - 1] : nullptr;
  }

  // The key's value, and whether it was just added.
  std::pair<Value&, bool> insert(const void* key) {
    Region* region = tables_ != nullptr ? &tables_->probe(region_of(key)) : nullptr;
    if (region == nullptr || region->number == 0) [[unlikely]] {
      region = add_region(region_of(key));
    }
    uint32_t& position = tables_->slot(*region, key);
    if (position != 0) return {tables_->values[position - 1], false};
    if (size() == UINT32_MAX) throw std::bad_alloc();
    Value& value = tables_->values.emplace_back();
    position = static_cast<uint32_t>(size());
    return {value, true};
  }

  Value& operator[](const void* key) { return insert(key).first; }
  size_t size() const { return tables_ != nullptr ? tables_->values.size() : 0; }

 private:
  static constexpr size_t kSlotsPerRegion = 64;
  static constexpr size_t kFirstRegions = 16;

  struct Slots {
    uint32_t positions[kSlotsPerRegion];  // Of the values, plus one.
  };

  struct Region {
    uintptr_t number;  // Zero for an empty place.
    size_t slots;
  };

  struct Tables {
    Tables() {}  // Leaves the stacks' room as it is.

    Region& probe(uintptr_t number) const {
      // Runs of four regions share a cache line.
      for (size_t at = ((number >> 2U) * 0x9E3779B97F4A7C15U >> 32U) * 4 + number % 4;; at += 5) {
        Region& region = regions[at & mask];
        if (region.number == number || region.number == 0) return region;
      }
    }

    uint32_t& slot(const Region& region, const void* key) {
      return slots[region.slots].positions[reinterpret_cast<uintptr_t>(key) / 16 % kSlotsPerRegion];
    }

    Region* regions = first_regions;
    size_t mask = kFirstRegions - 1;
    std::conditional_t<std::is_trivially_copyable_v<Value>, Stack<Value, 32>, std::vector<Value>>
        values;
    Stack<Slots, 4> slots;
    Region first_regions[kFirstRegions] = {};
    std::vector<Region> more_regions;
  };

  static uintptr_t region_of(const void* key) {
    return reinterpret_cast<uintptr_t>(key) / (16 * kSlotsPerRegion) + 1;
  }

  [[gnu::noinline]] Region* add_region(uintptr_t number) {
    if (tables_ == nullptr) tables_ = std::make_unique<Tables>();
    Tables& tables = *tables_;
    if (tables.slots.size() > tables.mask / 2) {
      std::vector<Region> grown(4 * (tables.mask + 1));
      const std::span old(std::exchange(tables.regions, grown.data()), tables.mask + 1);
      tables.mask = grown.size() - 1;
      for (const Region& region : old) {
        if (region.number != 0) tables.probe(region.number) = region;
      }
      tables.more_regions = std::move(grown);
    }
    tables.slots.push({});
    return &(tables.probe(number) = {number, tables.slots.size() - 1});
  }

  std::unique_ptr<Tables> tables_;
};

struct Nothing {};
using PointerSet = PointerMap<Nothing>;

}  // namespace noderef::impl
