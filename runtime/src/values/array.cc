#include <algorithm>
#include <cstring>

#include "values/container.h"

namespace noderef::impl {
namespace {

constinit nr_array empty_array = {
    make_header(NR_INDEX_ARRAY, 0, kImmortalCount), 0, NR_STORE_OBJECTS, {0xFF, 0xFF, 0xFF}};

template <nr_storage kLayout>
nr_any item_at(const void* items, size_t index) {
  if constexpr (kLayout == NR_STORE_ANYS) return static_cast<const nr_any*>(items)[index];
  const uint64_t word = static_cast<const uint64_t*>(items)[index];
  if constexpr (kLayout == NR_STORE_OBJECTS) return nr_any_of(word ? NR_OBJECT : NR_NONE, word);
  if constexpr (kLayout == NR_STORE_STRINGS) return nr_any_string({word});
  return nr_any_of(kLayout == NR_STORE_INTS ? NR_INT : NR_FLOAT, word);
}

nr_storage storage_for(uint32_t kinds) {
  if ((kinds & ~(1U << NR_OBJECT | 1U << NR_NONE)) == 0) return NR_STORE_OBJECTS;
  if (kinds == 1U << NR_INT) return NR_STORE_INTS;
  if (kinds == 1U << NR_FLOAT) return NR_STORE_FLOATS;
  return kinds == 1U << NR_STRING ? NR_STORE_STRINGS : NR_STORE_ANYS;
}

[[gnu::always_inline]] inline uint32_t common_type_of(std::span<const nr_object* const> objects) {
  if (objects[0] == nullptr) return kNoCommonType;
  const nr_type* common = nr_type_of(objects[0]);
  for (const nr_object* object : objects.subspan(1)) {
    if (object == nullptr) return kNoCommonType;
    if (nr_type_index(object) == common->index) continue;
    while (!nr_is_instance(object, common)) common = common->parent;
  }
  return common->index;
}

// Takes the items only if it succeeds.
template <nr_storage kLayout>
nr_array* fill_array(const void* items, size_t count, nr_ownership ownership, uint32_t& tags) {
  if (count > kMaxContainerSize) {
    fail(NR_ERROR_VALUE, "an array has at most {} items, not {}", kMaxContainerSize, count);
  }
  uint32_t kinds = 0;
  for (size_t i = 0; i < count; ++i) {
    const nr_any item = need_value(item_at<kLayout>(items, i));
    kinds |= 1U << item.kind;
    tags |= flags_of(item);
  }
  const nr_array head = {make_header(NR_INDEX_ARRAY),
                         static_cast<uint32_t>(count),
                         static_cast<uint8_t>(storage_for(kinds)),
                         {0xFF, 0xFF, 0xFF}};
  auto* array = new (allocate(array_bytes(head))) nr_array(head);
  for (size_t i = 0; i < count; ++i) {
    const nr_any item = canonical(item_at<kLayout>(items, i));
    if (ownership == NR_BORROW) retain(item);
    if (head.storage == NR_STORE_ANYS) {
      reinterpret_cast<nr_any*>(array + 1)[i] = item;
    } else {
      reinterpret_cast<uint64_t*>(array + 1)[i] = item.as.bits;
    }
  }
  if (head.storage == NR_STORE_OBJECTS) {
    const uint32_t common = common_type_of(items_as<const nr_object*>(array));
    std::memcpy(array->summary, &common, sizeof array->summary);
  }
  return array;
}

template <nr_storage kLayout>
Object make_array_from(const void* items, size_t count, nr_ownership ownership) {
  nr_array* array = nullptr;
  uint32_t tags = 0;
  try {
    array = fill_array<kLayout>(items, count, ownership, tags);
  } catch (...) {
    for (size_t i = 0; ownership == NR_MOVE && i < count; ++i) {
      if (is_well_formed(item_at<kLayout>(items, i))) release(item_at<kLayout>(items, i));
    }
    throw;
  }
  Object owned(adopt, array);
  inherit_flags(&array->header, tags);
  return owned;
}

}  // namespace

Object make_array(nr_storage layout, const void* items, size_t count, nr_ownership ownership) {
  if (count == 0) return {adopt, &empty_array};
  switch (layout) {
    case NR_STORE_OBJECTS: return make_array_from<NR_STORE_OBJECTS>(items, count, ownership);
    case NR_STORE_INTS: return make_array_from<NR_STORE_INTS>(items, count, ownership);
    case NR_STORE_FLOATS: return make_array_from<NR_STORE_FLOATS>(items, count, ownership);
    case NR_STORE_STRINGS: return make_array_from<NR_STORE_STRINGS>(items, count, ownership);
    case NR_STORE_ANYS: return make_array_from<NR_STORE_ANYS>(items, count, ownership);
  }
  fail(NR_ERROR_VALUE, "{} is not an nr_storage", static_cast<int>(layout));
}

void overwrite_ints(nr_array* array, const nr_object* const* nodes) {
  auto* items = reinterpret_cast<const nr_object**>(array + 1);
  for (size_t i = 0; i < array->size; ++i) items[i] = nodes[i];
  const uint32_t common = common_type_of({nodes, array->size});
  std::memcpy(array->summary, &common, sizeof array->summary);
  array->storage = NR_STORE_OBJECTS;
  array->header.hash = 0;
}

nr_array* sorted_names(std::vector<std::string_view> names) {
  std::sort(names.begin(), names.end());
  const std::vector<String> strings(names.begin(), std::unique(names.begin(), names.end()));
  return release_as<nr_array>(Array<String>(strings));
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_array_make(nr_storage layout, const void* items, size_t count, nr_ownership ownership,
                        nr_array** out) {
  // Integers need no checks and hold no references.
  if (layout == NR_STORE_INTS && count != 0 && count <= kMaxContainerSize && items != nullptr &&
      out != nullptr) {
    const nr_array head = {make_header(NR_INDEX_ARRAY),
                           static_cast<uint32_t>(count),
                           NR_STORE_INTS,
                           {0xFF, 0xFF, 0xFF}};
    return guard([&] {
      *out = new (allocate(array_bytes(head))) nr_array(head);
      std::memcpy(*out + 1, items, count * sizeof(int64_t));
    });
  }
  return guard([&] {
    Object array = make_array(layout, need(items, count, "list of items"), count, ownership);
    need(out, "result pointer");
    *out = release_as<nr_array>(std::move(array));
  });
}

nr_error* nr_array_get(const nr_array* array, size_t index, nr_any* out) {
  return guard([&] {
    const nr_any given = nr_any_object(need(array, "array"));
    if (!is_object_of(given, NR_INDEX_ARRAY)) {
      fail(NR_ERROR_TYPE, "expected an Array, got {}", describe(given));
    }
    if (index >= array->size) {
      fail(NR_ERROR_INDEX, "index {} is out of range for an array of {}", index, array->size);
    }
    *need(out, "result pointer") = nr_array_item(array, index);
  });
}
