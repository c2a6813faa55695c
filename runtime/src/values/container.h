// Arrays and maps.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "noderef/array.h"
#include "values/object.h"

namespace noderef::impl {

inline constexpr size_t kMaxContainerSize = INT32_MAX;

template <class Item>
std::span<const Item> items_as(const nr_array* array) {
  return {static_cast<const Item*>(nr_array_items(array)), array->size};
}

inline size_t array_bytes(const nr_array& array) {
  return sizeof array + size_t{array.size} * (array.storage == NR_STORE_ANYS ? 16 : 8);
}

// An array of objects remembers its items' nearest common type, so that checking it against a
// field takes constant time however long and shared it is. With a null among them, it has none.
inline constexpr uint32_t kNoCommonType = 0xFFFFFF;

inline uint32_t common_type_index(const nr_array* array) {
  return array->summary[0] | array->summary[1] << 8U | array->summary[2] << 16U;
}

Object make_array(nr_storage layout, const void* items, size_t count, nr_ownership ownership);

inline Object make_array(const std::vector<Any>& items) {
  return make_array(NR_STORE_ANYS, items.data(), items.size(), NR_BORROW);
}

// Replaces each integer of an array that nothing else can see with an immortal, closed node.
void overwrite_ints(nr_array* array, const nr_object* const* nodes);

// For the C ABI's lists of names.
nr_array* sorted_names(std::vector<std::string_view> names);

// A map's entries are followed by its index: slots that hold the high half of a key's hash and
// the entry's position plus one.
inline size_t map_bytes(const nr_map& map) {
  return sizeof map + map.size * sizeof(nr_entry) + (size_t{map.index_mask} + 1) * sizeof(uint64_t);
}

inline std::span<const nr_entry> entries_of(const nr_map* map) {
  return {nr_map_entries(map), map->size};
}

// Takes keys and values in turn, and borrows them.
Object make_map(std::span<const nr_any> keys_and_values);

// The same, but fails if two keys are equal, which would lose a value.
Object make_map_of_distinct(std::span<const nr_any> keys_and_values);

// Guards a map argument of the C ABI.
const nr_map* need_map(const nr_map* map);

const nr_entry* find_entry(const nr_map* map, nr_any key);

inline std::span<const nr_any> raw_values(const std::vector<Any>& values) {
  return {reinterpret_cast<const nr_any*>(values.data()), values.size()};
}

}  // namespace noderef::impl
