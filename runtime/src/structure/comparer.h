// The one traversal behind equality and diff.
//
// Pairs of objects wait on a stack and are compared in pre-order. A variable is paired at its first
// sight, and must meet the same partner ever after. What happens on a mismatch is up to `Report`:
// equality stops, and diff records it and goes on.
#pragma once

#include <algorithm>
#include <vector>

#include "structure/equal.h"
#include "structure/hash.h"
#include "structure/map_order.h"
#include "values/pointer_map.h"
#include "values/stack.h"
#include "values/tensor.h"

namespace noderef::impl {

enum class Mismatch {
  kValue,
  kLength,
  kOnlyLeft,
  kOnlyRight,
  kVariable,      // At least one of the two is already paired with another.
  kFreeVariable,  // Neither is bound, and they may not be paired.
  kSharing,
};

// Tensors, bytes, functions and handles of one type, at different addresses.
inline bool same_opaque(const nr_object* left, const nr_object* right) {
  if (nr_type_index(left) == NR_INDEX_BYTES) {
    return view_of(cast<nr_bytes>(left)) == view_of(cast<nr_bytes>(right));
  }
  const auto* a = cast<nr_tensor>(left);
  const auto* b = cast<nr_tensor>(right);
  return nr_type_index(left) == NR_INDEX_TENSOR && is_on_cpu(a) && is_on_cpu(b) &&
         same_bits(nr_any_dtype(a->dtype), nr_any_dtype(b->dtype)) && a->rank == b->rank &&
         std::equal(a->shape, a->shape + a->rank, b->shape) && bytes_of(a) == bytes_of(b);
}

// A Report has:
//   Place                           where a value is
//   kWantsDetail                    whether to look into what is already known to differ
//   Place below(Place, object, slot)
//   void mismatch(Place, Mismatch, left, right)
//   bool done()
template <class Report>
class Comparer {
  using Place = typename Report::Place;

 public:
  Comparer(uint32_t flags, Report& report) : flags_(flags), report_(report) {}

  void run(const nr_object* left, const nr_object* right) {
    const bool renames_free = (flags_ & (NR_MAP_FREE_VARS | NR_FREE_VARS_BY_NAME)) != 0;
    const bool binds =
        ((left->tag | right->tag) & NR_HAS_BINDERS) != 0 && (flags_ & kNoRenaming) == 0;
    renaming_ = renames_free || binds ? NR_HAS_VARIABLES : 0;
    waiting_.push({left, right, {}, false});
    while (true) {
      while (!waiting_.empty() && !report_.done()) compare(waiting_.pop());
      if (ignored_.empty() || report_.done()) return;
      while (!ignored_.empty()) waiting_.push(ignored_.pop());
    }
  }

 private:
  struct Pair {
    const nr_object* left;
    const nr_object* right;
    [[no_unique_address]] Place place;
    bool binding;
  };

  struct Partner {
    const nr_object* right;
    uint64_t label;  // For map_order.
  };

  [[gnu::cold]] void mismatch(const Pair& pair, Mismatch kind) {
    report_.mismatch(pair.place, kind, nr_any_object(pair.left), nr_any_object(pair.right));
  }

  [[gnu::always_inline]] void compare_slot(const Pair& pair, size_t slot, nr_any left, nr_any right,
                                           uint32_t field_flags = 0) {
    if (left.kind != NR_OBJECT || right.kind != NR_OBJECT) {
      if (same_flat(left, right)) return;
      return report_.mismatch(report_.below(pair.place, pair.left, slot), Mismatch::kValue, left,
                              right);
    }
    // One object may differ from itself where variables are renamed: fn(x, y) -> e, fn(y, x) -> e.
    if (left.as.object == right.as.object && (left.as.object->tag & renaming_) == 0 &&
        (flags_ & NR_SAME_SHARING) == 0) {
      return;
    }
    if (!Report::kWantsDetail && (flags_ & (NR_EXACT | NR_SAME_SHARING)) == 0 &&
        !has_variables(left.as.object)) {
      if (!skim(left.as.object, right.as.object)) mismatch(pair, Mismatch::kValue);
      return;
    }
    // Ignored fields come after all the rest, so that they never see a variable first, and exact
    // equality implies the plain one.
    ((field_flags & NR_FIELD_IGNORED) != 0 ? ignored_ : waiting_)
        .push({left.as.object, right.as.object, report_.below(pair.place, pair.left, slot),
               pair.binding || (field_flags & kBindingFlags) != 0});
  }

  [[gnu::always_inline]] void compare(const Pair& pair) {
    const Type& type = type_of(pair.left);
    if (nr_type_index(pair.left) != nr_type_index(pair.right)) [[unlikely]] {
      if (!Report::kWantsDetail || type.key_text != type_of(pair.right).key_text) {
        return mismatch(pair, Mismatch::kValue);
      }
    }
    if (type.is(NR_TYPE_VARIABLE)) {
      if (!pair_variables(pair)) return;
    } else if ((flags_ & NR_SAME_SHARING) != 0 && is_node(pair.left)) {
      if (!pair_one_to_one(pair, Mismatch::kSharing)) return;
    } else if (is_shared(pair.left) || is_shared(pair.right)) {
      if (!is_new_pair(pair)) return;
    }
    if (is_node(pair.left)) [[likely]] {
      compare_nodes(pair, type);
    } else if (nr_type_index(pair.left) == NR_INDEX_ARRAY) {
      compare_arrays(pair);
    } else if (nr_type_index(pair.left) == NR_INDEX_MAP) {
      compare_maps(pair);
    } else if (pair.left != pair.right && !same_opaque(pair.left, pair.right)) {
      mismatch(pair, Mismatch::kValue);
    }
  }

  // Compares the plain bulk of a subgraph without variables, where order does not matter, and
  // leaves any other pair in `waiting_`. The last child goes first: children are made before their
  // parents, so that runs straight down through memory.
  bool skim(const nr_object* left, const nr_object* right) {
    constexpr size_t kRoom = 64;
    struct {
      const nr_object* left;
      const nr_object* right;
    } pairs[kRoom];
    for (size_t count = 0;; --count, left = pairs[count].left, right = pairs[count].right) {
      if (left != right) {
        if (left == nullptr || right == nullptr || nr_type_index(left) != nr_type_index(right))
          return false;
        const Type& type = type_of(left);
        const std::span<const Slot> slots = type.compared.children;
        const auto* a = cast<nr_array>(left);
        const auto* b = cast<nr_array>(right);
        const auto is_unshared = [&] { return !is_shared(left) && !is_shared(right); };
        if (is_node(left) && (slots.empty() || (is_unshared() && type.any_offsets.empty() &&
                                                count + slots.size() <= kRoom))) {
          if (!same_flat_fields(left, right, type.compared)) return false;
          for (const Slot& slot : slots) {
            pairs[count++] = {stored_at<const nr_object*>(left, slot.offset),
                              stored_at<const nr_object*>(right, slot.offset)};
          }
        } else if (nr_type_index(left) == NR_INDEX_ARRAY && is_unshared() &&
                   a->storage == NR_STORE_OBJECTS && b->storage == NR_STORE_OBJECTS &&
                   a->size == b->size && count + a->size <= kRoom) {
          for (size_t i = 0, size = a->size; i < size; ++i) {
            pairs[count++] = {items_as<const nr_object*>(a)[i], items_as<const nr_object*>(b)[i]};
          }
        } else {
          waiting_.push({left, right, {}, false});
        }
      }
      if (count == 0) return true;
    }
  }

  // True at the first sight of the two, if neither has another partner.
  bool pair_one_to_one(const Pair& pair, Mismatch otherwise) {
    const auto [partner, added] = partners_.insert(pair.left);
    if (!added) {
      if (partner.right != pair.right) mismatch(pair, otherwise);
      return false;
    }
    const auto [right_label, right_added] = right_labels_.insert(pair.right);
    if (!right_added) {
      mismatch(pair, otherwise);
      return false;
    }
    partner.right = pair.right;
    partner.label = right_label = right_labels_.size();
    return true;
  }

  // True if their fields are still to be compared.
  bool pair_variables(const Pair& pair) {
    if (renaming_ != 0 && !pair_one_to_one(pair, Mismatch::kVariable)) return false;
    if (renaming_ != 0 && (pair.binding || (flags_ & NR_MAP_FREE_VARS) != 0)) return true;
    if ((flags_ & NR_FREE_VARS_BY_NAME) != 0 && name_of(pair.left) == name_of(pair.right))
      return true;
    if (pair.left != pair.right) {
      mismatch(pair, Mismatch::kFreeVariable);
    } else if (renaming_ != 0) {
      partners_[pair.left].label = right_labels_[pair.right] =
          reinterpret_cast<uintptr_t>(pair.left);
    }
    return false;
  }

  // Objects on the right that met one on the left are equal to each other if all goes well. Merging
  // them into classes keeps the work linear, however differently the two sides are shared.
  bool is_new_pair(const Pair& pair) {
    const auto [partner, added] = partners_.insert(pair.left);
    if (added) partner.right = pair.right;
    if (partner.right == pair.right) return added;
    const nr_object* first = class_of(partner.right);
    const nr_object* second = class_of(pair.right);
    if (first != second) class_links_[second] = first;
    return first != second;
  }

  const nr_object* class_of(const nr_object* object) {
    while (const nr_object** link = class_links_.find(object)) {
      if (const nr_object* const* further = class_links_.find(*link)) *link = *further;
      object = *link;
    }
    return object;
  }

  [[gnu::always_inline]] void compare_nodes(const Pair& pair, const Type& type) {
    if constexpr (Report::kWantsDetail) {
      compare_by_field_name(pair, type);
    } else {
      const bool exact = (flags_ & NR_EXACT) != 0;
      if (!same_flat_fields(pair.left, pair.right, type.compared) ||
          (exact && !same_flat_fields(pair.left, pair.right, type.ignored))) {
        return mismatch(pair, Mismatch::kValue);
      }
      const std::span<const Slot> slots = exact ? type.children : type.compared.children;
      for (size_t i = slots.size(); i-- > 0;) {
        const Slot& slot = slots[i];
        compare_slot(pair, slot.index, slot.value(pair.left), slot.value(pair.right), slot.flags);
      }
    }
  }

  // The two may be different versions of one type.
  void compare_by_field_name(const Pair& pair, const Type& type) {
    const Type& other_type = type_of(pair.right);
    const auto counts = [&](const Field* field) {
      return !field->is_ignored() || (flags_ & NR_EXACT) != 0;
    };
    in_order([&] {
      for (const Field* field : type.all_fields()) {
        if (!counts(field)) continue;
        const nr_any value = read_field(pair.left, *field);
        const Field* other = &type == &other_type ? field : other_type.field_list.find(field->name);
        if (other != nullptr) {
          compare_slot(pair, field->index, value, read_field(pair.right, *other), field->flags);
        } else {
          report_.mismatch(report_.below(pair.place, pair.left, field->index), Mismatch::kOnlyLeft,
                           value, nr_none());
        }
      }
    });
    for (const Field* field : other_type.all_fields()) {
      if (&type == &other_type || !counts(field) || type.field_list.find(field->name) != nullptr)
        continue;
      report_.mismatch(report_.below(pair.place, pair.right, field->index), Mismatch::kOnlyRight,
                       nr_none(), read_field(pair.right, *field));
    }
  }

  // The pairs that `push` adds are compared in the order in which it adds them.
  template <class Push>
  void in_order(Push push) {
    const size_t before = waiting_.size();
    push();
    const std::span<Pair> added = waiting_.items().subspan(before);
    std::reverse(added.begin(), added.end());
  }

  void compare_arrays(const Pair& pair) {
    const auto* left = cast<nr_array>(pair.left);
    const auto* right = cast<nr_array>(pair.right);
    if (left->size != right->size) mismatch(pair, Mismatch::kLength);
    const size_t count = std::min(left->size, right->size);
    const bool has_numbers = left->storage == NR_STORE_INTS || left->storage == NR_STORE_FLOATS;
    if (has_numbers && left->storage == right->storage &&
        std::memcmp(left + 1, right + 1, count * sizeof(uint64_t)) == 0)
      return;
    in_order([&] {
      for (size_t i = 0; i < count && !report_.done(); ++i) {
        compare_slot(pair, i, nr_array_item(left, i), nr_array_item(right, i));
      }
    });
  }

  [[gnu::noinline]] void compare_maps(const Pair& pair) {
    const std::span<const nr_entry> left = entries_of(cast<nr_map>(pair.left));
    const std::span<const nr_entry> right = entries_of(cast<nr_map>(pair.right));
    const auto compare_entries = [&](size_t i, size_t j) {
      compare_slot(pair, 2 * i, left[i].key, right[j].key);
      compare_slot(pair, 2 * i + 1, left[i].value, right[j].value);
    };
    const auto same_key = [](const nr_entry& a, const nr_entry& b) {
      return same_flat(a.key, b.key);
    };
    if (((pair.left->tag | pair.right->tag) & renaming_) == 0 &&
        std::equal(left.begin(), left.end(), right.begin(), right.end(), same_key)) {
      return in_order([&] {
        for (size_t i = 0; i < left.size(); ++i) compare_entries(i, i);
      });
    }
    const uint32_t flags = pair.binding && renaming_ != 0 ? flags_ | NR_MAP_FREE_VARS : flags_;
    const auto left_order =
        map_order(cast<nr_map>(pair.left), flags, [&](const nr_object* variable) {
          const Partner* partner = partners_.find(variable);
          return partner != nullptr ? partner->label : 0;
        });
    const auto right_order =
        map_order(cast<nr_map>(pair.right), flags, [&](const nr_object* variable) {
          const uint64_t* label = right_labels_.find(variable);
          return label != nullptr ? *label : 0;
        });
    in_order([&] {
      auto a = left_order.begin();
      auto b = right_order.begin();
      while ((a != left_order.end() || b != right_order.end()) && !report_.done()) {
        if (b == right_order.end() || (a != left_order.end() && a->rank < b->rank)) {
          const size_t i = (a++)->position;
          report_.mismatch(report_.below(pair.place, pair.left, 2 * i + 1), Mismatch::kOnlyLeft,
                           left[i].value, nr_none());
        } else if (a == left_order.end() || b->rank < a->rank) {
          const size_t j = (b++)->position;
          report_.mismatch(report_.below(pair.place, pair.right, 2 * j + 1), Mismatch::kOnlyRight,
                           nr_none(), right[j].value);
        } else {
          compare_entries((a++)->position, (b++)->position);
        }
      }
    });
  }

  uint32_t flags_;
  uint32_t renaming_ = 0;  // NR_HAS_VARIABLES if any variable may pair with another.
  Report& report_;
  Stack<Pair> waiting_;
  Stack<Pair> ignored_;
  PointerMap<Partner> partners_;
  PointerMap<uint64_t> right_labels_;
  PointerMap<const nr_object*> class_links_;
};

}  // namespace noderef::impl
