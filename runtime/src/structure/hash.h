// Structural hashing.
#pragma once

#include "structure/cursor.h"
#include "values/mix.h"

namespace noderef::impl {

// Zero means that it is not cached.
inline uint64_t cached_hash(const nr_object* object) {
  return __atomic_load_n(&object->hash, __ATOMIC_RELAXED);
}

inline uint64_t hash_scalar(nr_any value) {
  return mix(0x2545F4914F6CDD1DU * (value.kind + 1), value.as.bits);
}

// The hash that a string with this text has.
inline uint64_t hash_text(std::string_view text) {
  if (text.size() <= NR_INLINE_STRING_SIZE) return hash_scalar(nr_any_string(inline_string(text)));
  return hash_bytes(text) | 1U;
}

// Of any value but an object.
inline uint64_t hash_flat(nr_any value) {
  const nr_object* heap = nr_any_counted(value);
  if (heap == nullptr) return hash_scalar(value);
  uint64_t hash = cached_hash(heap);
  if (hash == 0) {
    hash = hash_text(view_of(value.as.string));
    __atomic_store_n(const_cast<uint64_t*>(&heap->hash), hash, __ATOMIC_RELAXED);
  }
  return hash;
}

// Adds the scalars and strings of a group of fields.
[[gnu::always_inline]] inline uint64_t hash_flat_fields(uint64_t state, const nr_object* node,
                                                        const FieldGroup& group) {
  for (const ScalarWord& word : group.scalars) {
    state = mix(state, stored_at<uint64_t>(node, word.offset) & word.mask);
  }
  for (const uint32_t offset : group.string_offsets) {
    const nr_string string = stored_at<nr_string>(node, offset);
    state = mix(state, nr_string_object(string) != nullptr ? hash_flat(nr_any_string(string))
                                                           : string.word);
  }
  return state;
}

uint64_t hash_object(const nr_object* object, uint32_t flags);

// With no flags, the hash of an object is cached, and asking again cannot fail.
inline uint64_t hash_value(nr_any value, uint32_t flags) {
  return value.kind == NR_OBJECT ? hash_object(value.as.object, flags)
                                 : hash_flat(canonical(value));
}

}  // namespace noderef::impl
