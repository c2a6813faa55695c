#include "structure/equal.h"

#include "structure/comparer.h"

namespace noderef::impl {
namespace {

struct FirstMismatch {
  using Place = Nothing;
  static constexpr bool kWantsDetail = false;

  static Place below(Place, const nr_object*, size_t) { return {}; }
  void mismatch(Place, Mismatch, nr_any, nr_any) { found = true; }
  bool done() const { return found; }

  bool found = false;
};

bool same_slots(const nr_object* a, const nr_object* b, bool (*same)(nr_any, nr_any)) {
  const size_t count = slot_count(a);
  if (nr_type_index(a) != nr_type_index(b) || count != slot_count(b)) return false;
  for (size_t slot = 0; slot < count; ++slot) {
    if (!same(slot_value(a, slot), slot_value(b, slot))) return false;
  }
  return true;
}

}  // namespace

bool objects_equal(const nr_object* a, const nr_object* b, uint32_t flags) {
  if (a == b) return true;
  if (nr_type_index(a) != nr_type_index(b)) return false;
  if (nr_type_index(a) == NR_INDEX_ARRAY && slot_count(a) != slot_count(b)) return false;
  // Cached hashes are those of roots whose free variables compare by identity.
  if ((flags & (NR_MAP_FREE_VARS | NR_FREE_VARS_BY_NAME)) == 0) {
    const uint64_t left = cached_hash(a);
    const uint64_t right = cached_hash(b);
    if (left != right && left != 0 && right != 0) return false;
  }
  FirstMismatch report;
  Comparer(flags, report).run(a, b);
  return !report.found;
}

bool has_same_parts(const nr_object* a, const nr_object* b) {
  return same_slots(a, b, [](nr_any left, nr_any right) {
    const bool containers = is_object_of(left, NR_INDEX_ARRAY) || is_object_of(left, NR_INDEX_MAP);
    return same_flat(left, right) || (containers && right.kind == NR_OBJECT &&
                                      same_slots(left.as.object, right.as.object, same_flat));
  });
}

}  // namespace noderef::impl

nr_error* nr_equal(nr_any left, nr_any right, uint32_t flags, bool* out) {
  using namespace noderef::impl;
  return noderef::guard([&] {
    *need(out, "result pointer") = values_equal(need_value(left), need_value(right), flags);
  });
}
