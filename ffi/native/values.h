// Moves values between noderef and C memory.
#pragma once

#include "signature.h"

namespace noderef::native {

class Call;

// Writes a value that fits `type.spec`. What a pointer needs beyond the value itself is kept by
// `call`; without one, only addresses are accepted.
void store(const CType& type, const nr_any& value, void* memory, Call* call);

// The address that stands for the value where `pointer` is wanted, with at least `length` items.
const void* address_of(const CType& pointer, const nr_any& value, size_t length, Call* call);

nr_any load_scalar(const CType& type, const void* memory);

// A pointer to text or to a struct is followed, and what is there is copied.
Any load(const CType& type, const void* memory);

// A string for chars, up to any NUL; bytes for unsigned chars and void; else an array.
Any load_items(const CType& item, const void* memory, size_t count);

// The length of a parameter that has one, given the call's arguments.
size_t length_of(const Parameter& parameter, const nr_any* arguments);

inline Any pointer_or_none(const void* address) {
  return {adopt, address != nullptr ? nr_any_pointer(address) : nr_none()};
}

}  // namespace noderef::native
