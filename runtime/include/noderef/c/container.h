/* Arrays and maps. */
#ifndef NODEREF_C_CONTAINER_H
#define NODEREF_C_CONTAINER_H

#include "noderef/c/any.h"

NR_BEGIN_C

/* How an array's items are laid out. The content alone decides: an array is stored as the first
 * of these that can hold every item, so equal arrays have the same storage. */
typedef enum nr_storage {
  NR_STORE_OBJECTS = 0, /* nr_object*, null for none. Also the empty array. */
  NR_STORE_INTS = 1,    /* int64_t */
  NR_STORE_FLOATS = 2,  /* double */
  NR_STORE_STRINGS = 3, /* nr_string */
  NR_STORE_ANYS = 4     /* nr_any */
} nr_storage;

/* The items follow this struct. */
struct nr_array {
  nr_object header;
  uint32_t size;
  uint8_t storage;    /* nr_storage */
  uint8_t summary[3]; /* Private to the runtime. */
};

static inline const void* nr_array_items(const nr_array* array) { return array + 1; }

/* Borrows an item, whose index must be in range. */
static inline nr_any nr_array_item(const nr_array* array, size_t index) {
  const uint64_t* words = (const uint64_t*)nr_array_items(array);
  switch (array->storage) {
    case NR_STORE_OBJECTS: return nr_any_of(words[index] ? NR_OBJECT : NR_NONE, words[index]);
    case NR_STORE_INTS: return nr_any_of(NR_INT, words[index]);
    case NR_STORE_FLOATS: return nr_any_of(NR_FLOAT, words[index]);
    case NR_STORE_STRINGS: return nr_any_of(NR_STRING, words[index]);
    default: return ((const nr_any*)nr_array_items(array))[index];
  }
}

/* Borrows an item, checking the index. */
NR_API nr_error* nr_array_get(const nr_array* array, size_t index, nr_any* out);

/* `layout` describes `items`, not the result. The caller owns `out`. */
NR_API nr_error* nr_array_make(nr_storage layout, const void* items, size_t count,
                               nr_ownership ownership, nr_array** out);

typedef struct nr_entry {
  nr_any key;
  nr_any value;
} nr_entry;

/* The entries follow this struct, in insertion order. Keys match by structural equality. */
struct nr_map {
  nr_object header;
  uint32_t size;
  uint32_t index_mask; /* Private to the runtime. */
};

static inline const nr_entry* nr_map_entries(const nr_map* map) {
  return (const nr_entry*)(map + 1);
}

/* A key given twice keeps its first place and its last value. The caller owns `out`. */
NR_API nr_error* nr_map_make(const nr_entry* entries, size_t count, nr_ownership ownership,
                             nr_map** out);

/* Sets `out` to the entry, borrowed from the map, or to null if there is none. */
NR_API nr_error* nr_map_find(const nr_map* map, nr_any key, const nr_entry** out);

/* The same for a string key, with no need to make a string. */
NR_API const nr_entry* nr_map_find_text(const nr_map* map, const char* key, size_t size);

NR_END_C

#endif
