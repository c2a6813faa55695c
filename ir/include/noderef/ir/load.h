/* For programs that link libnoderef_ir. Others open it with nr_plugin_load. */
#ifndef NODEREF_IR_LOAD_H
#define NODEREF_IR_LOAD_H

#include "noderef/c/error.h"

NR_BEGIN_C

/* Registers the IR's types, functions and file formats. Calling it again has no effect. */
NR_API nr_error* nr_ir_load(void);

NR_END_C

#endif
