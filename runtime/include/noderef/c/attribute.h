/* Attribute tables attach values and functions to types, from outside the type. */
#ifndef NODEREF_C_ATTRIBUTE_H
#define NODEREF_C_ATTRIBUTE_H

#include "noderef/c/type.h"

NR_BEGIN_C

typedef struct nr_attribute_table nr_attribute_table;

/* Finds the table of that name, or makes it. Tables live for ever. */
NR_API nr_error* nr_attribute_table_open(const char* name, nr_attribute_table** out);

/* A type that already has a value of its own is an error unless `replace` is set. The value then
 * lives for ever. */
NR_API nr_error* nr_attribute_set(nr_attribute_table* table, const nr_type* type, nr_any value,
                                  bool replace);

/* Borrows the value of the type or of its nearest ancestor, or returns null. Takes no lock. */
NR_API const nr_any* nr_attribute_get(const nr_attribute_table* table, const nr_type* type);

NR_END_C

#endif
