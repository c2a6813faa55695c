/* Walking and rewriting graphs. None of this recurses, and shared nodes are handled once. */
#ifndef NODEREF_C_PASS_H
#define NODEREF_C_PASS_H

#include "noderef/c/type.h"

NR_BEGIN_C

typedef enum nr_walk_action {
  NR_WALK_CONTINUE = 0,
  NR_WALK_SKIP = 1, /* Do not go below this node. Only meaningful in pre-order. */
  NR_WALK_STOP = 2
} nr_walk_action;

enum nr_walk_flags {
  NR_WALK_PRE_ORDER = 1,   /* Parents first. The default is children first. */
  NR_WALK_SKIP_IGNORED = 2 /* Do not enter ignored fields. */
};

/* The state of a walk, valid during one callback. */
typedef struct nr_walker nr_walker;

/* `*action` is NR_WALK_CONTINUE on entry. */
typedef nr_error* (*nr_visit_fn)(void* context, const nr_object* node, const nr_walker* walker,
                                 nr_walk_action* action);

/* Visits each distinct instance of `of` once. Null means every node; "Object" adds arrays, maps
 * and tensors. */
NR_API nr_error* nr_walk(nr_any root, const nr_type* of, uint32_t flags, nr_visit_fn visit,
                         void* context);

/* The path by which the walk reached the current node. The caller owns `out`. */
NR_API nr_error* nr_walker_path(const nr_walker* walker, nr_string* out);

/* The nodes that nr_walk would visit, as an array that the caller owns. */
NR_API nr_error* nr_collect(nr_any root, const nr_type* of, uint32_t flags, nr_array** out);

/* `node` is `original` with its children rewritten. To replace it, set `*result`, which is
 * NR_ABSENT on entry, to an owned value. */
typedef nr_error* (*nr_rewrite_fn)(void* context, const nr_object* node, const nr_object* original,
                                   nr_any* result);

/* Calls `rewrite` bottom-up on each distinct instance of `of` (null: every node). Sharing is kept,
 * rebuilt nodes are validated, and what did not change is returned as it is. The caller owns
 * `out`, here and in the functions below. */
NR_API nr_error* nr_rewrite(nr_any root, const nr_type* of, nr_rewrite_fn rewrite, void* context,
                            nr_any* out);

/* Replaces the nodes that are the map's keys, by identity and all at once. A bound variable that
 * would capture one in a replacement gets a fresh copy. */
NR_API nr_error* nr_substitute(nr_any root, const nr_map* replacements, nr_any* out);

/* The variables that are used where no binding is in scope, in order of first use. */
NR_API nr_error* nr_free_variables(nr_any root, nr_array** out);

/* Fails, with a path, at the first such use. */
NR_API nr_error* nr_check_scopes(nr_any root);

/* An equal graph in which every bound variable is a new node. */
NR_API nr_error* nr_freshen_variables(nr_any root, nr_any* out);

/* Makes equal subgraphs one. Variables compare by identity. `flags` is 0, or NR_EXACT to keep
 * apart nodes whose ignored fields differ. */
NR_API nr_error* nr_merge_equal(nr_any root, uint32_t flags, nr_any* out);

NR_END_C

#endif
