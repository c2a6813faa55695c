#include "structure/hash.h"

#include "structure/map_order.h"
#include "values/pointer_map.h"
#include "values/stack.h"
#include "values/tensor.h"

namespace noderef::impl {
namespace {

constexpr uint32_t kRenamesFree = NR_MAP_FREE_VARS | NR_FREE_VARS_BY_NAME;

uint64_t hash_identity(const nr_object* object) { return hash_scalar(nr_any_pointer(object)); }

// Of an object that is not a node and holds no objects.
uint64_t hash_opaque(const nr_object* object) {
  const uint64_t seed = type_of(object).key_hash;
  if (nr_type_index(object) == NR_INDEX_BYTES)
    return mix(seed, hash_bytes(view_of(cast<nr_bytes>(object))));
  if (nr_type_index(object) == NR_INDEX_ARRAY) {
    const auto* array = cast<nr_array>(object);
    uint64_t state = seed;
    for (size_t i = 0; i < array->size; ++i) state = mix(state, hash_flat(nr_array_item(array, i)));
    return state;
  }
  const auto* tensor = cast<nr_tensor>(object);
  if (nr_type_index(object) != NR_INDEX_TENSOR || !is_on_cpu(tensor)) return hash_identity(object);
  uint64_t state = mix(seed, nr_any_dtype(tensor->dtype).as.bits);
  for (const int64_t extent : shape_of(tensor)) state = mix(state, extent);
  return mix(state, hash_bytes(bytes_of(tensor)));
}

// An object's header caches the hash that it has as a root. That is also its hash as a part if it
// holds no variable, or if nothing in the graph is renamed. Otherwise the hash depends on the
// bindings around it, and is remembered here.
template <bool kRenaming>
class Hasher {
 public:
  explicit Hasher(uint32_t flags) : flags_(flags) {}

  uint64_t run(const nr_object* root) {
    uint64_t hash = 0;
    if (open(root, false, hash)) return hash;
    while (true) {
      if (!advance()) continue;
      const Frame done = frames_.pop();
      hash = remember(done.object, done.state);
      if (frames_.empty()) return hash;
      absorb(frames_.top(), hash);
    }
  }

 private:
  struct Frame {
    const nr_object* object;
    uint64_t state;
    uint32_t passed;
    bool binding;
  };

  struct Known {
    uint64_t hash;
    uint64_t label;  // For map_order.
  };

  static bool depends_on_bindings(const nr_object* object) {
    return kRenaming && has_variables(object);
  }

  [[gnu::always_inline]] uint64_t remember(const nr_object* object, uint64_t hash) {
    hash += hash == 0 ? 1 : 0;
    if (!depends_on_bindings(object)) {
      __atomic_store_n(const_cast<uint64_t*>(&object->hash), hash, __ATOMIC_RELAXED);
    } else if (is_shared(object) || type_of(object).is(NR_TYPE_VARIABLE)) {
      known_[object].hash = hash;
    }
    return hash;
  }

  // True if that gave the hash. Otherwise the object has a frame now.
  [[gnu::always_inline]] bool open(const nr_object* object, bool binding, uint64_t& hash) {
    const Type& type = type_of(object);
    if (!depends_on_bindings(object)) {
      hash = cached_hash(object);
      if (hash != 0) return true;
    }
    uint64_t state = type.key_hash;
    if (type.is(NR_TYPE_VARIABLE)) {
      if (open_variable(object, binding, state, hash)) return true;
    } else if (depends_on_bindings(object) && is_shared(object)) {
      if (const Known* known = known_.find(object)) {
        hash = known->hash;
        return true;
      }
    }
    if (is_node(object)) [[likely]] {
      state = hash_flat_fields(state, object, type.compared);
      if (type.compared.children.empty()) {
        prefetch_past(object);
        hash = remember(object, state);
        return true;
      }
    } else if (!has_child_slots(object)) {
      hash = hash_opaque(object) | 1U;
      // A view's memory may change.
      if ((object->tag & NR_IS_VIEW) == 0) remember(object, hash);
      return true;
    } else if (nr_type_index(object) == NR_INDEX_MAP) {
      open_map(cast<nr_map>(object), binding);
    }
    frames_.push({object, state, 0, binding});
    return false;
  }

  // A renamed variable is its number in order of first sight, and then its fields.
  bool open_variable(const nr_object* variable, bool binding, uint64_t& state, uint64_t& hash) {
    if constexpr (kRenaming) {
      const auto [known, added] = known_.insert(variable);
      if (!added) {
        hash = known.hash;
        return true;
      }
      if (binding || (flags_ & kRenamesFree) != 0) {
        known.label = ++renamed_;
        state = mix(state, renamed_);
        if (!binding && (flags_ & NR_MAP_FREE_VARS) == 0)
          state = mix(state, hash_text(name_of(variable)));
        return false;
      }
      known.label = reinterpret_cast<uintptr_t>(variable);
    }
    hash = remember(variable, hash_identity(variable));
    return true;
  }

  // Entries are summed, so their order matters only to the numbering of variables.
  [[gnu::noinline]] void open_map(const nr_map* map, bool binding) {
    if (!depends_on_bindings(&map->header)) {
      for (uint32_t i = map->size; i-- > 0;) entries_.push(i);
      return;
    }
    const auto order = map_order(map, binding ? flags_ | NR_MAP_FREE_VARS : flags_,
                                 [&](const nr_object* variable) {
                                   const Known* known = known_.find(variable);
                                   return known != nullptr ? known->label : 0;
                                 });
    for (size_t i = order.size(); i-- > 0;) entries_.push(order[i].position);
  }

  [[gnu::always_inline]] bool open(nr_any value, bool binding, uint64_t& hash) {
    if (value.kind == NR_OBJECT) return open(value.as.object, binding, hash);
    hash = hash_flat(value);
    return true;
  }

  // Takes in the parts of the top frame. False if one of them needs a frame of its own.
  [[gnu::always_inline]] bool advance() {
    Frame& frame = frames_.top();
    const nr_object* object = frame.object;
    uint64_t hash = 0;
    if (is_node(object)) [[likely]] {
      const std::span<const Slot> slots = type_of(object).compared.children;
      while (frame.passed < slots.size()) {
        const Slot& slot = slots[frame.passed++];
        if (!open(slot.value(object), frame.binding || slot.flags & kBindingFlags, hash))
          return false;
        frame.state = mix(frame.state, hash);
      }
      return true;
    }
    const bool is_map = nr_type_index(object) == NR_INDEX_MAP;
    for (const size_t count = slot_count(object); frame.passed < count;) {
      const size_t slot = is_map ? size_t{2} * entries_.top() + frame.passed % 2 : frame.passed;
      ++frame.passed;
      if (!open(slot_value(object, slot), frame.binding, hash)) return false;
      absorb(frame, hash);
    }
    return true;
  }

  [[gnu::always_inline]] void absorb(Frame& frame, uint64_t hash) {
    if (nr_type_index(frame.object) != NR_INDEX_MAP) [[likely]] {
      frame.state = mix(frame.state, hash);
    } else if (frame.passed % 2 == 1) {
      key_hashes_.push(hash);
    } else {
      frame.state += mix(mix(NR_INDEX_MAP, key_hashes_.pop()), hash);
      entries_.pop();
    }
  }

  uint32_t flags_;
  uint64_t renamed_ = 0;
  Stack<Frame> frames_;
  Stack<uint32_t> entries_;  // Of the open maps, still to visit, with the next on top.
  Stack<uint64_t> key_hashes_;
  PointerMap<Known> known_;
};

}  // namespace

uint64_t hash_object(const nr_object* object, uint32_t flags) {
  if ((flags & kRenamesFree) != 0 && has_variables(object)) return Hasher<true>(flags).run(object);
  if (const uint64_t cached = cached_hash(object)) return cached;
  if (!has_variables(object) || (object->tag & NR_HAS_BINDERS) == 0)
    return Hasher<false>(0).run(object);
  const uint64_t hash = Hasher<true>(0).run(object);
  __atomic_store_n(const_cast<uint64_t*>(&object->hash), hash, __ATOMIC_RELAXED);
  return hash;
}

}  // namespace noderef::impl

nr_error* nr_hash(nr_any value, uint32_t flags, uint64_t* out) {
  using namespace noderef::impl;
  return noderef::guard(
      [&] { *need(out, "result pointer") = hash_value(need_value(value), flags); });
}
