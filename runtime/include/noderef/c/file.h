/* Saving and loading values and schemas. */
#ifndef NODEREF_C_FILE_H
#define NODEREF_C_FILE_H

#include "noderef/c/any.h"

NR_BEGIN_C

enum nr_load_flags {
  NR_KEEP_UNKNOWN = 1 /* Types that are not registered load as stand-ins, and are no error. */
};

/* `format` is "graph" (or null), "tree", or one that a plugin registered. The caller owns `out`. */
NR_API nr_error* nr_dumps(nr_any value, const char* format, nr_string* out);

/* Replaces the file atomically: after any failure the old one is whole. */
NR_API nr_error* nr_save(nr_any value, const char* format, const char* path);

/* Tells the format by the top-level keys. The caller owns `out`. */
NR_API nr_error* nr_loads(const char* text, size_t size, uint32_t flags, nr_any* out);
NR_API nr_error* nr_load(const char* path, uint32_t flags, nr_any* out);

/* Registers the types of a schema, or of a graph file's type table, all or nothing. */
NR_API nr_error* nr_schema_loads(const char* text, size_t size, const char* origin);
NR_API nr_error* nr_schema_load(const char* path);

/* A schema of these types and of those that they need. The caller owns `out`. */
NR_API nr_error* nr_schema_dumps(const nr_type* const* types, size_t count, nr_string* out);

/* Compares two schema texts without registering them. `out`, which the caller owns, is an array of
 * noderef.SchemaChange nodes: `type`, `field` (or ""), `change`, `breaks_files` and
 * `breaks_clients`. */
NR_API nr_error* nr_schema_diff(const char* old_text, size_t old_size, const char* new_text,
                                size_t new_size, nr_array** out);

/* Another system's JSON format. Everything it points to must be static. */
typedef struct nr_format_desc {
  size_t size; /* sizeof(nr_format_desc) */
  const char* name;
  const char* const* keys; /* Top-level keys that together identify a file. */
  size_t key_count;
  /* Gets the text without a byte order mark, and nr_load_flags. The caller owns `out`. */
  nr_error* (*read)(const char* text, size_t size, uint32_t flags, nr_any* out);
  nr_error* (*write)(nr_any value, nr_string* out); /* Null if it is only read. */
} nr_format_desc;

NR_API nr_error* nr_format_register(const nr_format_desc* desc);

/* A sorted array of the names that nr_dumps accepts. The caller owns `out`. */
NR_API nr_error* nr_format_names(nr_array** out);

/* Fails with the cause and the line unless the text is standard JSON with no duplicate key. For a
 * format's reader to explain why its own parser stopped. */
NR_API nr_error* nr_json_check(const char* text, size_t size);

NR_END_C

#endif
