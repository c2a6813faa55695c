#include "values/object.h"

#include <utility>
#include <vector>

#include "functions/function.h"
#include "types/type.h"
#include "types/unique.h"
#include "values/container.h"
#include "values/pointer_map.h"
#include "values/tensor.h"
#include "values/text.h"

namespace noderef::impl {
namespace {

using Reference = const nr_object*;

// Calls `visit` with each word of the object that holds a reference, strings included.
template <class Visit>
[[gnu::always_inline]] inline void for_each_reference(const nr_object* object, Visit visit) {
  const auto word = [&](const void* address) __attribute__((always_inline)) {
    auto& reference = *static_cast<Reference*>(const_cast<void*>(address));
    if (reference != nullptr && (reinterpret_cast<uintptr_t>(reference) & 1U) == 0)
      visit(reference);
  };
  const auto anys = [&](const void* first, size_t count) {
    for (const nr_any& value : std::span(static_cast<const nr_any*>(first), count)) {
      if (value.kind >= NR_STRING) word(&value.as);
    }
  };
  if (is_node(object)) [[likely]] {
    const Type& type = type_of(object);
    const char* base = reinterpret_cast<const char*>(object);
    for (const uint32_t offset : type.reference_offsets) word(base + offset);
    for (const uint32_t offset : type.any_offsets) anys(base + offset, 1);
  } else if (nr_type_index(object) == NR_INDEX_ARRAY) {
    const auto* array = cast<nr_array>(object);
    if (array->storage == NR_STORE_OBJECTS || array->storage == NR_STORE_STRINGS) {
      for (const uint64_t& item : items_as<uint64_t>(array)) word(&item);
    } else if (array->storage == NR_STORE_ANYS) {
      anys(nr_array_items(array), array->size);
    }
  } else if (nr_type_index(object) == NR_INDEX_MAP) {
    anys(nr_map_entries(cast<nr_map>(object)), size_t{2} * cast<nr_map>(object)->size);
  }
}

// Dead objects wait in lists that are chained through their hash words.
void push(nr_object*& list, const nr_object* object) {
  auto* dead = const_cast<nr_object*>(object);
  dead->hash = reinterpret_cast<uintptr_t>(std::exchange(list, dead));
}

nr_object* pop(nr_object*& list) {
  return std::exchange(list, reinterpret_cast<nr_object*>(list->hash));
}

void free_foreign(nr_object* object) {
  if (nr_type_index(object) == NR_INDEX_FUNCTION) return free_function(cast<nr_function>(object));
  if (nr_type_index(object) == NR_INDEX_TENSOR) return free_tensor(cast<nr_tensor>(object));
  const nr_handle handle = *cast<nr_handle>(object);
  deallocate(object, sizeof handle);
  if (handle.release != nullptr) handle.release(handle.pointer);
}

// A release callback may drop a closure that holds another, and so on. Queueing those that die
// meanwhile keeps such a chain off the stack.
void free_foreign_in_turn(nr_object* object) {
  static thread_local nr_object* waiting = nullptr;
  static thread_local bool freeing = false;
  push(waiting, object);
  if (std::exchange(freeing, true)) return;
  while (waiting != nullptr) free_foreign(pop(waiting));
  freeing = false;
}

[[gnu::noinline]] void free_builtin(nr_object* object) {
  switch (nr_type_index(object)) {
    case NR_INDEX_STRING:
    case NR_INDEX_BYTES: return deallocate(object, text_bytes(cast<nr_bytes>(object)->size));
    case NR_INDEX_ARRAY: return deallocate(object, array_bytes(*cast<nr_array>(object)));
    case NR_INDEX_MAP: return deallocate(object, map_bytes(*cast<nr_map>(object)));
    default: return free_foreign_in_turn(object);
  }
}

[[gnu::noinline]] void destroy_graph(nr_object* object) {
  if ((object->tag & NR_IS_UNIQUED) != 0) forget_unique(object);
  nr_object* dead = nullptr;
  while (true) {
    for_each_reference(object, [&](Reference child) __attribute__((always_inline)) {
      if (!nr_drop_reference(child)) return;
      if ((child->tag & NR_IS_UNIQUED) != 0) forget_unique(child);
      push(dead, child);
    });
    if (is_node(object)) [[likely]] {
      deallocate(object, type_of(object).instance_size);
    } else {
      free_builtin(object);
    }
    if (dead == nullptr) return;
    object = pop(dead);
  }
}

// Visits the objects from `root` down for which `enter` is true.
template <class Enter>
void descend(const nr_object* root, Enter enter) {
  std::vector<Reference> waiting;
  const auto consider = [&](Reference object) {
    if (enter(object)) waiting.push_back(object);
  };
  consider(root);
  while (!waiting.empty()) {
    const Reference object = waiting.back();
    waiting.pop_back();
    for_each_reference(object, consider);
  }
}

}  // namespace

void copy_views(nr_object* object) {
  for_each_reference(object, [](Reference& child) {
    if ((child->tag & NR_IS_VIEW) == 0) return;
    const Object view(adopt, std::exchange(child, copy_tensor(cast<nr_tensor>(child)).release()));
  });
}

nr_any make_immortal(nr_any value) {
  Any kept(share, value);
  if ((flags_of(value) & NR_IS_VIEW) != 0) kept = copy_tensor(cast<nr_tensor>(value.as.object));
  const nr_object* root = nr_any_counted(kept.raw());
  if (root == nullptr) return canonical(kept.raw());
  try {
    descend(root, [](Reference object) {
      auto* count = const_cast<uint32_t*>(&object->count);
      const bool mortal =
          __atomic_exchange_n(count, kImmortalCount, __ATOMIC_RELAXED) < NR_IMMORTAL;
      if (mortal) count_live(-1);
      return mortal;
    });
  } catch (const std::bad_alloc&) {
    // What was not reached stays counted, and its immortal parent holds it for ever.
    return kept.raw();
  }
  return kept.raw();
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

void nr_retain(const nr_object* object) {
  if (object != nullptr) nr_add_reference(object);
}

void nr_release(const nr_object* object) { const Object dropped(adopt, object); }

void nr_any_retain(nr_any value) { retain(value); }

void nr_any_release(nr_any value) { release(value); }

void nr_destroy(const nr_object* object) {
  if (object == nullptr) return;
  auto* dead = const_cast<nr_object*>(object);
  const Type& type = impl::type_of(object);
  if (type.is_plain_data) return deallocate(dead, type.instance_size);
  destroy_graph(dead);
}

nr_error* nr_handle_make(const char* kind, void* pointer, nr_release_fn release, nr_handle** out) {
  nr_error* error = guard([&] {
    need(kind, "kind");
    need(out, "result pointer");
    *out = new (allocate(sizeof(nr_handle)))
        nr_handle{make_header(NR_INDEX_HANDLE, NR_HAS_FOREIGN), kind, pointer, release};
  });
  if (error != nullptr && release != nullptr) release(pointer);
  return error;
}

nr_error* nr_visit_foreign(const nr_object* object,
                           void (*visit)(void* context, const nr_object* foreign), void* context) {
  return guard([&] {
    need(visit, "visitor");
    // An object is kept alive by the root alone once all of its references have been passed.
    PointerMap<uint32_t> passed;
    descend(need(object, "object"), [&](Reference below) {
      if ((below->tag & (NR_HAS_FOREIGN | NR_IS_UNIQUED)) != NR_HAS_FOREIGN) return false;
      if (is_shared(below) && ++passed[below] != __atomic_load_n(&below->count, __ATOMIC_RELAXED)) {
        return false;
      }
      if (!may_have_children(below)) visit(context, below);
      return true;
    });
  });
}
