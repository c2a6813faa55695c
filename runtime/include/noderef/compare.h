// Structural equality, hashing, differences and paths. `flags` are nr_compare_flags.
#pragma once

#include "noderef/declare.h"

namespace noderef {

inline bool equal(View left, View right, uint32_t flags = 0) {
  bool result = false;
  check(nr_equal(left.raw(), right.raw(), flags, &result));
  return result;
}

inline uint64_t structural_hash(View value, uint32_t flags = 0) {
  uint64_t hash = 0;
  check(nr_hash(value.raw(), flags, &hash));
  return hash;
}

struct Difference {
  NR_NODE(Difference, "noderef.Difference", Node, "One place where two values differ.");
  String NR_FIELD(path, "The way there from the left root.") = required;
  Any NR_FIELD(left, "The left value there, or none if it has none.") = required;
  Any NR_FIELD(right, "The right value there, or none if it has none.") = required;
  String NR_FIELD(reason, "Why they are not equal.") = required;
};

inline Array<Difference> diff(View left, View right, uint32_t flags = 0, size_t limit = 100) {
  nr_array* differences = nullptr;
  check(nr_diff(left.raw(), right.raw(), flags, limit, &differences));
  return {adopt, differences};
}

inline Any get_path(View root, const char* path) {
  nr_any value;
  check(nr_path_get(root.raw(), path, &value));
  return {share, value};
}

inline std::string shorten_path(const char* path) {
  String text;
  check(nr_path_shorten(path, text.out()));
  return text.str();
}

}  // namespace noderef
