/* Structural equality, hashing and differences. */
#ifndef NODEREF_C_COMPARE_H
#define NODEREF_C_COMPARE_H

#include "noderef/c/any.h"

NR_BEGIN_C

/* With no flags, values are equal up to a one-to-one renaming of the variables that they bind,
 * ignored fields aside. Free variables compare by identity. */
enum nr_compare_flags {
  NR_MAP_FREE_VARS = 1,     /* Free variables may be renamed too. */
  NR_FREE_VARS_BY_NAME = 2, /* They pair up if they have the same name, as between two files. */
  NR_SAME_SHARING = 4,      /* Nodes must pair off one to one. */
  NR_EXACT = 8              /* Ignored fields count. */
};

NR_API nr_error* nr_equal(nr_any left, nr_any right, uint32_t flags, bool* out);

/* Values that are equal under `flags` have the same hash. It is the same in every process, unless
 * the value holds functions, handles, pointers, or free variables that compare by identity. */
NR_API nr_error* nr_hash(nr_any value, uint32_t flags, uint64_t* out);

/* An array of up to `limit` nodes of type noderef.Difference, empty if the values are equal. Their
 * fields are `path` (in `left`), `left`, `right` and `reason`. A difference inside a shared node
 * is listed once. The caller owns `out`. */
NR_API nr_error* nr_diff(nr_any left, nr_any right, uint32_t flags, size_t limit, nr_array** out);

/* Follows a path from `root`, and borrows the value there. A path is a list of steps:
 *
 *   .name     a field (the first dot is optional)
 *   [3]       an array item, counted from the end if negative, or the value of an integer key
 *   ["main"]  the value of a string key, or of a key node with that name
 *   [#2]      the value of a map's third entry
 *   [@2]      its key
 *
 * "" and "." are the root. */
NR_API nr_error* nr_path_get(nr_any root, const char* path, nr_any* out);

/* Leaves out the middle of a long path, for people to read. The caller owns `out`. */
NR_API nr_error* nr_path_shorten(const char* path, nr_string* out);

NR_END_C

#endif
