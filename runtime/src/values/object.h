// Making, keeping and freeing objects.
#pragma once

#include "noderef/any.h"
#include "values/errors.h"
#include "values/pool.h"

namespace noderef::impl {

// The flags that an object takes from its children when it is sealed.
inline constexpr uint32_t kInheritedFlags = NR_HAS_VARIABLES | NR_HAS_BINDERS | NR_HAS_FOREIGN;

// In the middle of the immortal range, so that updates that race with becoming immortal stay in it.
inline constexpr uint32_t kImmortalCount = NR_IMMORTAL + (NR_IMMORTAL >> 1U);

constexpr nr_object make_header(uint32_t type_index, uint32_t flags = 0, uint32_t count = 1) {
  return {count, type_index << 8U | flags, 0};
}

template <class Layout>
const Layout* cast(const nr_object* object) {
  return reinterpret_cast<const Layout*>(object);
}

// Hands an owned handle to a C caller.
template <class Layout>
Layout* release_as(Object&& object) {
  return const_cast<Layout*>(cast<Layout>(object.release()));
}

inline bool is_node(const nr_object* object) { return nr_type_index(object) > NR_INDEX_NODE; }

// Arrays, maps and nodes.
inline bool may_have_children(const nr_object* object) {
  return nr_type_index(object) >= NR_INDEX_ARRAY;
}

inline bool is_object_of(nr_any value, nr_builtin_type index) {
  return value.kind == NR_OBJECT && nr_type_index(value.as.object) == index;
}

// An object with a count of one has one edge to it, so no algorithm needs to remember it.
inline bool is_shared(const nr_object* object) {
  return __atomic_load_n(&object->count, __ATOMIC_RELAXED) != 1;
}

inline bool has_variables(const nr_object* object) { return (object->tag & NR_HAS_VARIABLES) != 0; }

inline uint32_t flags_of(nr_any value) {
  return value.kind == NR_OBJECT ? value.as.object->tag : 0;
}

inline void retain(nr_any value) {
  if (const nr_object* object = nr_any_counted(value)) nr_add_reference(object);
}

inline void release(nr_any value) { const Any dropped(adopt, value); }

inline bool same_bits(nr_any a, nr_any b) { return a.kind == b.kind && a.as.bits == b.as.bits; }

inline bool is_well_formed(nr_string string) {
  const nr_object* heap = nr_string_object(string);
  return heap != nullptr ? nr_type_index(heap) == NR_INDEX_STRING : (string.word & 0xF1U) == 1;
}

inline bool is_well_formed(nr_any value) {
  switch (value.kind) {
    case NR_NONE: return value.as.bits == 0;
    case NR_BOOL: return value.as.bits <= 1;
    case NR_UINT: return value.as.integer < 0;
    case NR_DTYPE: return value.as.bits <= UINT32_MAX;
    case NR_STRING: return is_well_formed(value.as.string);
    case NR_OBJECT: return value.as.bits != 0 && nr_type_index(value.as.object) != NR_INDEX_STRING;
    default: return value.kind < NR_ABSENT;
  }
}

// Guards a value argument of the C ABI.
inline nr_any need_value(nr_any value) {
  if (!is_well_formed(value)) [[unlikely]] {
    fail(NR_ERROR_TYPE, "expected a value, got {}{}", describe(value),
         value.kind == NR_ABSENT ? "" : " that is malformed");
  }
  return value;
}

// Everything that is stored has this one NaN, so stored floats compare and hash by their bits.
inline double canonical(double real) { return real == real ? real : __builtin_nan(""); }

inline nr_any canonical(nr_any value) {
  return value.kind == NR_FLOAT ? nr_float(canonical(value.as.real)) : value;
}

// The last step of building a container or node: sets the flags that it takes from its children,
// whose tags are or-ed together in `child_tags`, and replaces views by copies.
void copy_views(nr_object* object);
inline void inherit_flags(nr_object* object, uint32_t child_tags) {
  object->tag |= child_tags & kInheritedFlags;
  if ((child_tags & NR_IS_VIEW) != 0) [[unlikely]] {
    copy_views(object);
  }
}

// The value, or a copy if it is a view, made to live for ever with all that is below it. Only
// copying a view can fail.
nr_any make_immortal(nr_any value);

}  // namespace noderef::impl
