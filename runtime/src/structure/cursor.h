// The parts of nodes, arrays and maps, seen alike.
//
// A slot is a node's field, an array's item, or a map's key or value, which alternate.
#pragma once

#include "types/type.h"

namespace noderef::impl {

inline size_t slot_count(const nr_object* object) {
  switch (nr_type_index(object)) {
    case NR_INDEX_ARRAY: return cast<nr_array>(object)->size;
    case NR_INDEX_MAP: return size_t{2} * cast<nr_map>(object)->size;
    default: return type_of(object).field_count;
  }
}

// Borrows the value.
[[gnu::always_inline]] inline nr_any slot_value(const nr_object* object, size_t slot) {
  switch (nr_type_index(object)) {
    case NR_INDEX_ARRAY: return nr_array_item(cast<nr_array>(object), slot);
    case NR_INDEX_MAP: return reinterpret_cast<const nr_any*>(cast<nr_map>(object) + 1)[slot];
    default: return read_field(object, type_of(object).field(slot));
  }
}

// False for tensors and the like, arrays of numbers, and nodes with only scalar fields.
inline bool has_child_slots(const nr_object* object) {
  if (is_node(object)) return !type_of(object).children.empty();
  if (nr_type_index(object) != NR_INDEX_ARRAY) return nr_type_index(object) == NR_INDEX_MAP;
  const uint8_t storage = cast<nr_array>(object)->storage;
  return storage == NR_STORE_OBJECTS || storage == NR_STORE_ANYS;
}

// A traversal meets leaves in about the order in which they were made, but jumps ahead to reach
// their parents, which the processor does not foresee. GCC drops a call that only prefetches
// unless it is inlined early.
[[gnu::always_inline]] inline void prefetch_past(const nr_object* leaf) {
  constexpr size_t kDistance = 4096;
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(leaf) + kDistance));
}

// Steps through the objects that one object holds.
struct Cursor {
  const nr_object* object;
  uint32_t passed = 0;

  // Null at the end. Fields with any of `skipped_flags` are passed over.
  [[gnu::always_inline]] const nr_object* next(uint32_t skipped_flags = 0) {
    if (is_node(object)) [[likely]] {
      const std::span<const Slot> slots = type_of(object).children;
      while (passed < slots.size()) {
        const Slot& slot = slots[passed++];
        const nr_object* child = slot.child(object);
        if (child != nullptr && (slot.flags & skipped_flags) == 0) return child;
      }
    } else if (has_child_slots(object)) {
      for (const size_t count = slot_count(object); passed < count;) {
        const nr_any value = slot_value(object, passed++);
        if (value.kind == NR_OBJECT) return value.as.object;
      }
    }
    return nullptr;
  }

  // These two describe the child that `next` last gave.
  uint32_t slot() const {
    return is_node(object) ? type_of(object).children[passed - 1].index : passed - 1;
  }
  uint32_t field_flags() const {
    return is_node(object) ? type_of(object).children[passed - 1].flags : 0;
  }
};

}  // namespace noderef::impl
