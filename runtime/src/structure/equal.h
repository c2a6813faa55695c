// Structural equality.
#pragma once

#include "types/type.h"

namespace noderef::impl {

// One more of the nr_compare_flags: bound variables compare by identity too.
inline constexpr uint32_t kNoRenaming = 1U << 16U;

// False if either is an object, unless both are the same one.
inline bool same_flat(nr_any a, nr_any b) {
  return a.kind == b.kind &&
         (a.as.bits == b.as.bits || (a.kind == NR_STRING && same_text(a.as.string, b.as.string)));
}

// The scalars and strings of a group of fields, in two nodes of one type.
[[gnu::always_inline]] inline bool same_flat_fields(const nr_object* a, const nr_object* b,
                                                    const FieldGroup& group) {
  for (const ScalarWord& word : group.scalars) {
    if (((stored_at<uint64_t>(a, word.offset) ^ stored_at<uint64_t>(b, word.offset)) & word.mask) !=
        0) {
      return false;
    }
  }
  for (const uint32_t offset : group.string_offsets) {
    if (!same_text(stored_at<nr_string>(a, offset), stored_at<nr_string>(b, offset))) return false;
  }
  return true;
}

bool objects_equal(const nr_object* a, const nr_object* b, uint32_t flags);

inline bool values_equal(nr_any a, nr_any b, uint32_t flags) {
  if (a.kind == NR_OBJECT && b.kind == NR_OBJECT)
    return objects_equal(a.as.object, b.as.object, flags);
  return same_flat(canonical(a), canonical(b));
}

// Whether two nodes of one type hold the very same values, also in their arrays and maps.
bool has_same_parts(const nr_object* a, const nr_object* b);

}  // namespace noderef::impl
