/* Node types: their tables, and the registry of type keys. */
#ifndef NODEREF_C_TYPE_H
#define NODEREF_C_TYPE_H

#include "noderef/c/spec.h"

NR_BEGIN_C

#define NR_MAX_TYPE_DEPTH 32
#define NR_MAX_TYPES 1048576U
#define NR_MAX_FIELDS 4096U

enum nr_field_flags {
  NR_FIELD_IGNORED = 1,    /* Left out of equality and hashing. */
  NR_FIELD_BINDS = 2,      /* Binds the variables below it, for the later fields of its node. */
  NR_FIELD_DEFINES = 4,    /* Binds them until the enclosing scope node ends. */
  NR_FIELD_HAS_DEFAULT = 8 /* In a descriptor, needed only when the default is none. */
};

/* A field of a type, or a parameter of a function. It lives as long as they do. */
struct nr_field {
  const char* name;
  const char* doc;
  const nr_spec* spec;
  uint32_t index;
  uint32_t offset; /* From the start of the node's header. */
  uint32_t flags;
  nr_any default_value;        /* NR_ABSENT if the field is required. */
  nr_any min, max;             /* Inclusive, or none. In an array they bound the items. */
  const nr_array* choices;     /* Or null. In an array they restrict the items. */
  uint32_t min_size, max_size; /* Of an array, map, string or bytes. UINT32_MAX: no limit. */
  const char* was;             /* The name that older files use, or null. */
};

enum nr_type_flags {
  NR_TYPE_ABSTRACT = 1, /* Only its subtypes can be constructed. The one flag not inherited. */
  NR_TYPE_VARIABLE = 2, /* Compares by identity, or through a binding. */
  NR_TYPE_UNIQUED = 4,  /* Equal values are one node. */
  NR_TYPE_SCOPE = 8,    /* Ends the variables that NR_FIELD_DEFINES introduces below it. */
  NR_TYPE_STAND_IN = 16 /* Built from a file's table, and not in the registry. */
};

/* Types live for ever. Only the runtime makes them, so later versions may add members. */
struct nr_type {
  /* By depth, from Object down to this type, which also fills the rest. */
  const nr_type* ancestors[NR_MAX_TYPE_DEPTH];
  uint32_t depth;
  uint32_t index;
  uint32_t flags;
  uint32_t instance_size;
  const char* key;
  const char* doc;
  const char* origin; /* The plugin or schema file that registered it, or "". */
  const nr_type* parent;
  const nr_field* const* fields; /* Inherited ones first. */
  size_t field_count;
  uint64_t fingerprint; /* Of the key, parent, flags, and the fields' names, specs and flags. */
  const char* was;      /* The key that older files use, or null. */
  const char* const* retired; /* Fields that older files have and loading drops. */
  size_t retired_count;
};

/* Every type, by index. */
NR_API extern const nr_type* const* const nr_type_table;

static inline const nr_type* nr_type_of(const nr_object* object) {
  return nr_type_table[nr_type_index(object)];
}

static inline bool nr_is_subtype(const nr_type* type, const nr_type* ancestor) {
  return type->ancestors[ancestor->depth] == ancestor;
}

static inline bool nr_is_instance(const nr_object* object, const nr_type* type) {
  return object != NULL && nr_is_subtype(nr_type_of(object), type);
}

/* Zero is a valid value for every member but `size`, `name` and `spec`. */
typedef struct nr_field_desc {
  size_t size; /* sizeof(nr_field_desc) */
  const char* name;
  const char* spec;
  const char* doc;
  uint32_t flags;
  uint32_t offset; /* If not zero, the offset in the client's struct; a mismatch is refused. */
  nr_any default_value;
  nr_any min, max;
  const nr_array* choices;
  uint32_t min_size, max_size; /* A max_size of zero means no limit. */
  const char* was;
} nr_field_desc;

/* Functions through which a type takes part in the runtime's work. */
typedef enum nr_hook {
  NR_HOOK_VERIFY = 0, /* (node): fails if the fields disagree. Runs for subtypes too. */
  /* (value) -> node, or none to refuse: turns a value that is not a node into this type where it
   * is wanted. It must be pure, since results for small integers are kept. */
  NR_HOOK_COERCE = 1,
  NR_HOOK_PRINT = 2,   /* (node, nr_form* as a pointer): see print.h. */
  NR_HOOK_UPGRADE = 3, /* (stand-in of an older version of the type) -> node. */
  NR_HOOK_COUNT = 4
} nr_hook;

/* Zero is a valid value for every member but `size` and `key`. */
typedef struct nr_type_desc {
  size_t size; /* sizeof(nr_type_desc) */
  const char* key;
  const char* parent; /* Null means "Node". */
  const char* doc;
  uint32_t flags;
  uint32_t instance_size;      /* If not zero, the client's sizeof; a mismatch is refused. */
  const nr_field_desc* fields; /* Its own, without the inherited ones. */
  size_t field_count;
  const char* was;
  const char* const* retired;
  size_t retired_count;
  const nr_function* verify; /* Each is set as the hook if the type has none yet. */
  const nr_function* coerce;
  const nr_function* print;
  const nr_function* upgrade;
} nr_type_desc;

/* Copies the descriptor. Fields are laid out by C's rules, with the parent as the first member.
 * Registering the same schema again gives the same type; another one is an error that names the
 * field. `out` may be null. */
NR_API nr_error* nr_type_register(const nr_type_desc* desc, const nr_type** out);

/* For compiled clients: finds the registered type and fails, naming the field, unless its parent,
 * flags and fields (names, specs, flags, offsets) are those of the descriptor. */
NR_API nr_error* nr_type_expect(const nr_type_desc* desc, const nr_type** out);

/* Promises that `provide` registers any of these keys when it is first looked up. `context` must
 * live for ever. */
NR_API nr_error* nr_type_defer(const char* const* keys, size_t count,
                               nr_error* (*provide)(void* context, const char* key), void* context);

/* An unknown key is an NR_ERROR_KEY with a suggestion. */
NR_API nr_error* nr_type_find(const char* key, const nr_type** out);

/* The same, but an unknown key sets `out` to null. */
NR_API nr_error* nr_type_lookup(const char* key, const nr_type** out);

/* A sorted array of every key, deferred ones included. The caller owns `out`. */
NR_API nr_error* nr_type_keys(nr_array** out);

/* An unknown name is an NR_ERROR_TYPE with a suggestion. */
NR_API nr_error* nr_type_field(const nr_type* type, const char* name, const nr_field** out);

/* Replaces a hook, or removes it if `function` is null. The function then lives for ever. */
NR_API nr_error* nr_type_set_hook(const nr_type* type, nr_hook hook, const nr_function* function);

/* The type's own hook, or null. */
NR_API const nr_function* nr_type_hook(const nr_type* type, nr_hook hook);

NR_END_C

#endif
