/* The header of every heap value, and reference counting. */
#ifndef NODEREF_C_OBJECT_H
#define NODEREF_C_OBJECT_H

#include "noderef/c/base.h"

NR_BEGIN_C

/* An object never changes once it is visible, apart from its count and cached hash. */
struct nr_object {
  uint32_t count; /* Atomic. From NR_IMMORTAL up, the object is never freed. */
  uint32_t tag;   /* The type's index << 8, or-ed with nr_object_flags. */
  uint64_t hash;  /* Private to the runtime. */
};

#define NR_IMMORTAL 0x80000000U

enum nr_object_flags {
  /* These three hold for an object if they hold for anything below it. */
  NR_HAS_VARIABLES = 1,
  NR_HAS_BINDERS = 2,
  NR_HAS_FOREIGN = 4, /* A function or a handle. */

  NR_IS_UNIQUED = 8,
  NR_IS_VIEW = 16 /* A tensor over memory that it does not own. */
};

/* Only these indices are fixed. The others differ from run to run. */
enum nr_builtin_type {
  NR_INDEX_OBJECT = 0,
  NR_INDEX_STRING = 1,
  NR_INDEX_BYTES = 2,
  NR_INDEX_TENSOR = 3,
  NR_INDEX_FUNCTION = 4,
  NR_INDEX_HANDLE = 5,
  NR_INDEX_ARRAY = 6,
  NR_INDEX_MAP = 7,
  NR_INDEX_NODE = 8 /* The root of all declared types, whose indices are higher. */
};

static inline uint32_t nr_type_index(const nr_object* object) { return object->tag >> 8U; }

/* Both accept null. */
NR_API void nr_retain(const nr_object* object);
NR_API void nr_release(const nr_object* object);

/* Frees an object whose last reference nr_drop_reference has just dropped. */
NR_API void nr_destroy(const nr_object* object);

/* nr_retain without the call, for an object that is not null. */
static inline void nr_add_reference(const nr_object* object) {
  uint32_t* count = (uint32_t*)&object->count;
  if (__atomic_load_n(count, __ATOMIC_RELAXED) < NR_IMMORTAL) {
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  }
}

/* Half of nr_release: true if the caller held the last reference and must call nr_destroy. */
static inline bool nr_drop_reference(const nr_object* object) {
  uint32_t* count = (uint32_t*)&object->count;
  const uint32_t seen = __atomic_load_n(count, __ATOMIC_ACQUIRE);
  /* A uniqued node can be handed out again by its table, so one does not prove sole ownership. */
  if (seen == 1 && (object->tag & NR_IS_UNIQUED) == 0) return true;
  return seen < NR_IMMORTAL && __atomic_fetch_sub(count, 1, __ATOMIC_ACQ_REL) == 1;
}

/* How many objects exist, immortal ones aside. Exact while no other thread makes or frees any. */
NR_API int64_t nr_live_objects(void);

/* Gives a counted lifetime to something mutable that is not a node, such as a builder. Handles
 * compare by identity and cannot be saved. Functions named "KIND.name" are its methods. */
typedef struct nr_handle {
  nr_object header;
  const char* kind;
  void* pointer;
  nr_release_fn release;
} nr_handle;

/* `kind` must be static. Takes `pointer`, even on failure. The caller owns `out`. */
NR_API nr_error* nr_handle_make(const char* kind, void* pointer, nr_release_fn release,
                                nr_handle** out);

/* For cycle collectors: visits each function and handle that only `object` keeps alive, itself
 * included, and nothing if the caller's is not the only reference to `object`. */
NR_API nr_error* nr_visit_foreign(const nr_object* object,
                                  void (*visit)(void* context, const nr_object* foreign),
                                  void* context);

NR_END_C

#endif
