#include <algorithm>
#include <bit>

#include "noderef/print.h"
#include "structure/equal.h"
#include "structure/hash.h"
#include "values/container.h"
#include "values/text.h"

namespace noderef::impl {
namespace {

constinit struct {
  nr_map map = {make_header(NR_INDEX_MAP, 0, kImmortalCount), 0, 0};
  uint64_t index = 0;
} empty_map;

constexpr uint64_t kPositionBits = UINT32_MAX;

uint64_t* index_of(const nr_map* map) {
  return reinterpret_cast<uint64_t*>(const_cast<nr_entry*>(nr_map_entries(map) + map->size));
}

// The slot of the entry for which `matches` holds, or the empty one where it would go.
template <class Matches>
uint64_t& probe(const nr_map* map, uint64_t hash, Matches matches) {
  uint64_t* index = index_of(map);
  for (uint64_t at = hash;; ++at) {
    uint64_t& slot = index[at & map->index_mask];
    if (slot == 0) return slot;
    if ((slot ^ hash) <= kPositionBits &&
        matches(nr_map_entries(map)[(slot & kPositionBits) - 1].key)) {
      return slot;
    }
  }
}

uint64_t& probe_key(const nr_map* map, nr_any key, uint64_t hash) {
  return probe(map, hash, [&](nr_any other) { return values_equal(key, other, 0); });
}

nr_entry* entry_in(const nr_map* map, uint64_t slot) {
  return slot != 0 ? const_cast<nr_entry*>(nr_map_entries(map)) + ((slot & kPositionBits) - 1)
                   : nullptr;
}

}  // namespace

const nr_map* need_map(const nr_map* map) {
  const nr_any given = nr_any_object(need(map, "map"));
  if (!is_object_of(given, NR_INDEX_MAP))
    fail(NR_ERROR_TYPE, "expected a Map, got {}", describe(given));
  return map;
}

Object make_map(std::span<const nr_any> keys_and_values) {
  const size_t count = keys_and_values.size() / 2;
  if (count == 0) return {adopt, &empty_map.map};
  if (count > kMaxContainerSize / 2) {
    fail(NR_ERROR_VALUE, "a map has at most {} entries, not {}", kMaxContainerSize / 2, count);
  }
  const nr_map head = {make_header(NR_INDEX_MAP), static_cast<uint32_t>(count),
                       static_cast<uint32_t>(std::bit_ceil(2 * count) - 1)};
  auto* map = new (allocate(map_bytes(head))) nr_map(head);
  // Entries that are not filled yet hold none, so the map can be freed at any point.
  std::memset(map + 1, 0, map_bytes(head) - sizeof head);
  Object owned(adopt, map);

  uint64_t distinct = 0;
  uint32_t tags = 0;
  for (size_t i = 0; i < count; ++i) {
    const nr_any key = canonical(need_value(keys_and_values[2 * i]));
    const nr_any value = canonical(need_value(keys_and_values[2 * i + 1]));
    // A large index is out of the cache, so the slot of a later key is fetched meanwhile.
    constexpr size_t kAhead = 8;
    if (i + kAhead < count) {
      __builtin_prefetch(&index_of(
          map)[hash_value(need_value(keys_and_values[2 * (i + kAhead)]), 0) & map->index_mask]);
    }
    const uint64_t hash = hash_value(key, 0);
    uint64_t& slot = probe_key(map, key, hash);
    if (slot == 0) {
      slot = (hash & ~kPositionBits) | ++distinct;
      entry_in(map, slot)->key = Any(share, key).release();
    }
    release(std::exchange(entry_in(map, slot)->value, Any(share, value).release()));
    tags |= flags_of(key) | flags_of(value);
  }
  if (distinct < count) return make_map({&nr_map_entries(map)->key, 2 * distinct});
  inherit_flags(&map->header, tags);
  return owned;
}

Object make_map_of_distinct(std::span<const nr_any> keys_and_values) {
  Object map = make_map(keys_and_values);
  const auto* made = cast<nr_map>(map.raw());
  if (made->size * size_t{2} == keys_and_values.size()) return map;
  size_t first = 0;
  while (find_entry(made, keys_and_values[2 * first]) == nr_map_entries(made) + first) ++first;
  fail(NR_ERROR_VALUE, "the map has the key {} twice", print_brief(keys_and_values[2 * first]));
}

const nr_entry* find_entry(const nr_map* map, nr_any key) {
  return entry_in(map, probe_key(map, key, hash_value(key, 0)));
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_map_make(const nr_entry* entries, size_t count, nr_ownership ownership, nr_map** out) {
  const std::span values(reinterpret_cast<const nr_any*>(entries), entries ? 2 * count : 0);
  nr_error* error = guard([&] {
    need(entries, count, "list of entries");
    need(out, "result pointer");
    *out = release_as<nr_map>(make_map(values));
  });
  for (const nr_any value : values.first(ownership == NR_MOVE ? values.size() : 0)) {
    if (is_well_formed(value)) release(value);
  }
  return error;
}

nr_error* nr_map_find(const nr_map* map, nr_any key, const nr_entry** out) {
  return guard([&] { *need(out, "result pointer") = find_entry(need_map(map), need_value(key)); });
}

const nr_entry* nr_map_find_text(const nr_map* map, const char* key, size_t size) {
  if (!is_object_of(nr_any_object(map), NR_INDEX_MAP) || (key == nullptr && size != 0))
    return nullptr;
  const std::string_view text(key, size);
  return entry_in(map, probe(map, hash_text(text), [&](const nr_any& other) {
                    return other.kind == NR_STRING && view_of(other.as.string) == text;
                  }));
}
