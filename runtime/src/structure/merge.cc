// Merging equal subgraphs. Children are merged before their parents, so two objects are equal only
// if they have the very same children, and comparing them takes one step.
#include <unordered_set>

#include "structure/equal.h"
#include "structure/hash.h"
#include "structure/rewrite.h"

namespace noderef::impl {
namespace {

uint64_t hash_by_address(nr_any value) {
  return value.kind == NR_OBJECT ? hash_scalar(value) : hash_flat(value);
}

uint64_t shallow_hash(const nr_object* object, bool exact) {
  if (!is_node(object) && !has_child_slots(object)) return hash_object(object, 0);
  const Type& type = type_of(object);
  uint64_t state = type.key_hash;
  if (nr_type_index(object) == NR_INDEX_MAP) {
    for (const nr_entry& entry : entries_of(cast<nr_map>(object))) {
      state += mix(hash_by_address(entry.key), hash_by_address(entry.value));
    }
    return state;
  }
  for (size_t slot = 0; slot < slot_count(object); ++slot) {
    if (!exact && is_node(object) && type.field(slot).is_ignored()) continue;
    state = mix(state, hash_by_address(slot_value(object, slot)));
  }
  return state;
}

class Merge final : public Rewrite {
 public:
  explicit Merge(uint32_t flags) : kept_(0, {}, SameValue{(flags & NR_EXACT) | kNoRenaming}) {}

  // A variable that was rebuilt would be another variable.
  bool enters(const nr_object* object) override { return !type_of(object).is(NR_TYPE_VARIABLE); }

  nr_any replacement(const nr_object* object, const nr_object*) override {
    if (!enters(object)) return nr_absent();
    const bool exact = (kept_.key_eq().flags & NR_EXACT) != 0;
    const auto [first, added] = kept_.insert({Object(share, object), shallow_hash(object, exact)});
    return added ? nr_absent() : Any(first->object).release();
  }

 private:
  struct Entry {
    Object object;
    uint64_t hash;
  };
  struct StoredHash {
    size_t operator()(const Entry& entry) const noexcept { return entry.hash; }
  };
  struct SameValue {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.hash == b.hash && objects_equal(a.object.raw(), b.object.raw(), flags);
    }
    uint32_t flags;
  };

  std::unordered_set<Entry, StoredHash, SameValue> kept_;
};

}  // namespace
}  // namespace noderef::impl

nr_error* nr_merge_equal(nr_any root, uint32_t flags, nr_any* out) {
  using namespace noderef::impl;
  return noderef::guard([&] {
    need(out, "result pointer");
    *out = Merge(flags).run(root).release();
  });
}
