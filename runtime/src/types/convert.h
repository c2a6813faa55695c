// Whether a value fits a spec, and the conversions that make it fit.
#pragma once

#include "types/spec.h"
#include "values/container.h"

namespace noderef::impl {

// True for most values that fit, with no call. False says nothing.
[[gnu::always_inline]] inline bool fits_at_once(const Spec& spec, nr_any value) {
  const auto is_matched = [](const Spec& wanted, const nr_type* type) {
    return nr_is_subtype(type, wanted.matched.load(std::memory_order_acquire));
  };
  if (value.kind == NR_OBJECT) {
    if (value.as.object == nullptr) return false;
    if (spec.item == nullptr) return is_matched(spec, nr_type_of(value.as.object));
    if (spec.map_key != nullptr || nr_type_index(value.as.object) != NR_INDEX_ARRAY) return false;
    const auto* array = cast<nr_array>(value.as.object);
    const uint32_t common = common_type_index(array);
    if (common != kNoCommonType) {
      return spec.item->item == nullptr && is_matched(*spec.items(), nr_type_table[common]);
    }
    return array->size == 0 || (array->storage == NR_STORE_INTS && spec.item->kind == NR_KIND_I64);
  }
  switch (value.kind) {
    case NR_NONE: return spec.nullable && value.as.bits == 0;
    case NR_BOOL: return spec.kind == NR_KIND_BOOL && value.as.bits <= 1;
    case NR_INT:
      return spec.is_integer() && value.as.integer >= spec.lowest &&
             value.as.integer <= spec.highest;
    case NR_FLOAT: return spec.kind == NR_KIND_F64;
    case NR_DTYPE: return spec.kind == NR_KIND_DTYPE && value.as.bits <= UINT32_MAX;
    case NR_STRING: return spec.kind == NR_KIND_STRING && is_well_formed(value.as.string);
    default: return false;
  }
}

bool fits_slowly(const Spec& spec, nr_any value);

inline bool fits(const Spec& spec, nr_any value) {
  return fits_at_once(spec, value) || fits_slowly(spec, value);
}

// The value as the spec wants it. Errors carry the path of the item at fault.
Any convert(const Spec& spec, nr_any value);

// Does what `convert` would by changing the value, if that is cheap and the caller owns the only
// reference to it. Otherwise it returns false.
bool convert_in_place(const Spec& spec, nr_any value);

// Throws what `convert` would, or a plain mismatch if only a conversion would make it fit.
[[noreturn]] void fail_to_fit(const Spec& spec, nr_any value);

// The error with `place` before its message and `step` before its path.
Error inside(const Error& error, const std::string& place, const std::string& step);

}  // namespace noderef::impl
