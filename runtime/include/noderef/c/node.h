/* Constructing nodes and reading their fields. Every way in runs the same checks. */
#ifndef NODEREF_C_NODE_H
#define NODEREF_C_NODE_H

#include "noderef/c/type.h"

NR_BEGIN_C

/* Fields that are left out take their defaults. The caller owns `out`. */
NR_API nr_error* nr_make(const nr_type* type, const nr_keyword* fields, size_t count,
                         nr_object** out);

/* nr_type_find, then nr_make. */
NR_API nr_error* nr_make_by_key(const char* key, const nr_keyword* fields, size_t count,
                                nr_object** out);

/* Takes the fields in declared order. Those past `count` or given as NR_ABSENT take their
 * defaults. The caller owns `out`. */
NR_API nr_error* nr_make_positional(const nr_type* type, const nr_any* values, size_t count,
                                    nr_ownership ownership, nr_object** out);

/* A copy with some fields changed, or `node` itself if none differs. The caller owns `out`. */
NR_API nr_error* nr_replace(const nr_object* node, const nr_keyword* fields, size_t count,
                            nr_object** out);

/* Both borrow the value from the node. */
NR_API nr_error* nr_get(const nr_object* node, const char* name, nr_any* out);
NR_API nr_error* nr_get_at(const nr_object* node, size_t index, nr_any* out);

/* For compiled languages that know the layout. nr_node_allocate returns uninitialized memory, or
 * null if there is none. The client writes every field, moving references in, and must then call
 * nr_node_seal, which takes the memory even when it fails. Sealing checks but does not convert.
 * The caller owns `out`, which for a uniqued type may be another address. */
NR_API void* nr_node_allocate(const nr_type* type);
NR_API nr_error* nr_node_seal(const nr_type* type, void* memory, nr_object** out);

NR_END_C

#endif
