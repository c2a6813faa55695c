/* The whole C ABI, in C99.
 *
 * Unless a function says otherwise:
 *  - it returns null on success, or an error that the caller frees with nr_error_free;
 *  - it borrows its arguments for the length of the call;
 *  - it writes `out` only on success;
 *  - any thread may call it at any time;
 *  - names are NUL-terminated UTF-8, and other text comes with its size.
 */
#ifndef NODEREF_C_API_H
#define NODEREF_C_API_H

#include "noderef/c/any.h"
#include "noderef/c/attribute.h"
#include "noderef/c/base.h"
#include "noderef/c/compare.h"
#include "noderef/c/container.h"
#include "noderef/c/dtype.h"
#include "noderef/c/error.h"
#include "noderef/c/file.h"
#include "noderef/c/function.h"
#include "noderef/c/native.h"
#include "noderef/c/node.h"
#include "noderef/c/object.h"
#include "noderef/c/pass.h"
#include "noderef/c/plugin.h"
#include "noderef/c/print.h"
#include "noderef/c/spec.h"
#include "noderef/c/tensor.h"
#include "noderef/c/text.h"
#include "noderef/c/type.h"

#endif
