// Specs, and the names that may appear in them.
#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "noderef/c/type.h"

namespace noderef::impl {

// Graph form writes longer strings as references, which would read as a member's value.
inline constexpr size_t kLongestMemberName = 128;

struct Spec : nr_spec {
  // The specs of stand-ins match types by key, since one key may then have several versions.
  bool by_key = false;
  // The type that the key was last found to name, or at first one that nothing is an instance of.
  mutable std::atomic<const nr_type*> matched;
  // The range of an integer kind.
  int64_t lowest = 0;
  int64_t highest = 0;

  std::string key_text;
  std::vector<std::string> member_names;
  std::vector<nr_any> member_strings;  // The names again, as immortal values.
  std::vector<nr_enum_member> member_list;
  // The members' positions, sorted.
  std::vector<uint32_t> members_by_name;
  std::vector<uint32_t> members_by_value;

  const Spec* items() const { return static_cast<const Spec*>(item); }
  const Spec* keys() const { return static_cast<const Spec*>(map_key); }
  bool is_integer() const { return kind >= NR_KIND_I8 && kind <= NR_KIND_U64; }
  bool is_real() const { return kind == NR_KIND_F32 || kind == NR_KIND_F64; }

  // Both give -1 if the enum has no such member.
  ptrdiff_t member_named(std::string_view name) const;
  ptrdiff_t member_valued(int64_t value) const;
};

inline const Spec& internal(const nr_spec* spec) { return *static_cast<const Spec*>(spec); }

const Spec& parse_spec(std::string_view text, bool by_key = false);

// The bytes that a field of this nr_kind takes. It is aligned to that, up to 8, or 4 for a device
// and 2 for a dtype.
uint32_t size_of_kind(uint8_t kind);
uint32_t alignment_of_kind(uint8_t kind);

// Letters, digits and underscores, not starting with a digit.
bool is_identifier(std::string_view name);

// Identifiers joined by dots, other than a word of the spec language.
bool is_type_key(std::string_view key);

}  // namespace noderef::impl
