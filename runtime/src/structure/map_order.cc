#include "structure/map_order.h"

#include <algorithm>
#include <tuple>

#include "structure/hash.h"
#include "values/stack.h"

namespace noderef::impl {
namespace {

// A key is looked at only this far, so that ranking costs constant time an entry and never needs
// the order of another map.
constexpr size_t kPartsPerRank = 64;

using Label = std::function<uint64_t(const nr_object*)>;

// It cannot use cached hashes even for parts without variables: an equal part may hold some in
// an ignored field.
class Ranker {
 public:
  Ranker(uint32_t flags, const Label& label) : flags_(flags), label_(label) {}

  uint64_t rank(nr_any value) {
    if (value.kind != NR_OBJECT) return hash_flat(value);
    waiting_.push(value);
    uint64_t state = 0;
    for (size_t parts = 0; parts < kPartsPerRank && !waiting_.empty(); ++parts) {
      state = mix(state, rank_part(waiting_.pop()));
    }
    return state;
  }

 private:
  uint64_t rank_part(nr_any part) {
    if (part.kind != NR_OBJECT || !may_have_children(part.as.object)) return hash_value(part, 0);
    const nr_object* object = part.as.object;
    const Type& type = type_of(object);
    if (type.is(NR_TYPE_VARIABLE)) {
      if (const uint64_t seen = label_(object)) return seen;
      if ((flags_ & NR_MAP_FREE_VARS) == 0) {
        return (flags_ & NR_FREE_VARS_BY_NAME) != 0 ? hash_text(name_of(object))
                                                    : reinterpret_cast<uintptr_t>(object);
      }
    }
    if (is_node(object)) {
      for (const Slot& slot : type.compared.children) {
        waiting_.push(slot.value(object));
        // From here on, a new variable may be one that the key itself binds.
        if ((slot.flags & kBindingFlags) != 0) flags_ |= NR_MAP_FREE_VARS;
      }
      return hash_flat_fields(type.key_hash, object, type.compared);
    }
    const size_t count = slot_count(object);
    const size_t looked_at = nr_type_index(object) == NR_INDEX_ARRAY ? kPartsPerRank : 0;
    for (size_t i = std::min(count, looked_at); i-- > 0;) waiting_.push(slot_value(object, i));
    return mix(type.key_hash, count);
  }

  uint32_t flags_;
  const Label& label_;
  Stack<nr_any> waiting_;
};

}  // namespace

std::vector<RankedEntry> map_order(const nr_map* map, uint32_t flags, const Label& label) {
  const std::span<const nr_entry> entries = entries_of(map);
  std::vector<RankedEntry> order;
  order.reserve(entries.size());
  for (uint32_t i = 0; i < entries.size(); ++i) {
    order.push_back({Ranker(flags, label).rank(entries[i].key), i});
  }
  // Ranks tie for large keys that begin alike, which their own hashes tell apart if they hold no
  // variables, and for variables that have not been seen yet, which their values may tell apart.
  const auto tie_break = [&](const RankedEntry& ranked) {
    const nr_entry& entry = entries[ranked.position];
    const bool has_variables = (flags_of(entry.key) & NR_HAS_VARIABLES) != 0;
    return std::tuple(has_variables ? 0 : hash_value(entry.key, 0),
                      Ranker(NR_MAP_FREE_VARS, label).rank(entry.value), ranked.position);
  };
  std::sort(order.begin(), order.end(), [&](const RankedEntry& a, const RankedEntry& b) {
    return a.rank != b.rank ? a.rank < b.rank : tie_break(a) < tie_break(b);
  });
  return order;
}

}  // namespace noderef::impl
