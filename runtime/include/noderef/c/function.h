/* Packed functions and their global registry. */
#ifndef NODEREF_C_FUNCTION_H
#define NODEREF_C_FUNCTION_H

#include "noderef/c/type.h"

NR_BEGIN_C

/* Arguments are borrowed. `*result` is none on entry; on success the caller owns what it holds. */
typedef nr_error* (*nr_packed_fn)(const nr_function* self, const nr_any* args, size_t count,
                                  nr_any* result);

enum nr_function_flags {
  NR_FUNCTION_VARIADIC = 1, /* Takes unchecked positional arguments after its parameters. */
  NR_FUNCTION_BLOCKING = 2  /* May wait or run long, so callers should drop interpreter locks. */
};

/* Only the runtime makes functions, so later versions may add members. */
struct nr_function {
  nr_object header;
  nr_packed_fn entry; /* Calling this is nr_call. */
  void* context;
  nr_packed_fn body; /* Lets a binding recognise its own functions. */
  const char* name;
  const char* doc;
  const char* origin; /* The plugin that made it, or "". */
  const nr_field* const* params;
  size_t param_count;
  const nr_spec* result; /* Null if it returns nothing. */
  uint32_t flags;
};

/* Zero is a valid value for every member but `size` and `body`. */
typedef struct nr_function_desc {
  size_t size; /* sizeof(nr_function_desc) */
  /* Gets one argument for each parameter, checked and converted, with defaults filled in. */
  nr_packed_fn body;
  void* context;
  nr_release_fn release;
  const char* name;
  const char* doc;
  const nr_field_desc* params;
  size_t param_count;
  const char* result; /* A spec or "none", for readers and generators. Null means "any". */
  uint32_t flags;
  /* Optional entry that gets the arguments unchecked. It handles those that fit as they are, and
   * passes any others to nr_call_with. */
  nr_packed_fn shortcut;
} nr_function_desc;

/* Copies the descriptor and takes its context, even on failure. The caller owns `out`. */
NR_API nr_error* nr_function_make(const nr_function_desc* desc, nr_function** out);

/* The caller owns `result`. */
NR_API nr_error* nr_call(const nr_function* function, const nr_any* args, size_t count,
                         nr_any* result);
NR_API nr_error* nr_call_with(const nr_function* function, const nr_any* args, size_t count,
                              const nr_keyword* keywords, size_t keyword_count, nr_any* result);

/* A name that is taken is an error unless `replace` is set. The function then lives for ever. */
NR_API nr_error* nr_function_register(const char* name, const nr_function* function, bool replace);

/* `out` lives for ever. An unknown name is an NR_ERROR_KEY with a suggestion. */
NR_API nr_error* nr_function_find(const char* name, const nr_function** out);

/* The same, but an unknown name gives null. */
NR_API const nr_function* nr_function_lookup(const char* name);

/* A sorted array of every registered name. The caller owns `out`. */
NR_API nr_error* nr_function_names(nr_array** out);

/* A function registered as "KEY.name" is a method of that type and its subtypes, and takes the
 * node first. `out` lives for ever. An unknown name is an NR_ERROR_KEY with a suggestion. */
NR_API nr_error* nr_method_find(const nr_type* type, const char* name, const nr_function** out);

/* A sorted array of method names, inherited ones included. The caller owns `out`. */
NR_API nr_error* nr_method_names(const nr_type* type, nr_array** out);

NR_END_C

#endif
