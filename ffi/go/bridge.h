/* The C side of the binding: it runs tapes, and lends C entry points to Go callbacks. */
#ifndef NODEREF_GO_BRIDGE_H
#define NODEREF_GO_BRIDGE_H

#include <stdlib.h>

#include "noderef/c_api.h"

/* A tape lets one cgo call do many things. It is a list of cells shaped like nr_any, and holds no
 * Go pointers. A step's first cell has `operation | count << 8` as its kind and an argument as its
 * bits, and `count` borrowed operands follow. Each step puts an owned value in the next slot. */
enum nrgo_operation {
  NRGO_COPY,    /* value */
  NRGO_STRING,  /* size; the argument is an offset in the text */
  NRGO_BYTES,   /* the same */
  NRGO_ARRAY,   /* items... */
  NRGO_MAP,     /* (key, value)... */
  NRGO_NODE,    /* fields, as scalars or slots...; the argument is the nr_type. Only in a batch. */
  NRGO_MAKE,    /* (name, value)...; the argument is the offset of the type key */
  NRGO_REPLACE, /* node, (name, value)... */
  NRGO_CALL     /* function, arguments..., (name, value)...; the argument counts the arguments */
};

/* The kind of an operand that stands for a slot. A name is an offset in the text, as an int. */
#define NRGO_SLOT 255

/* The slots of a batch, which outlast one run of its tape. */
typedef struct nrgo_slots {
  nr_any* items;
  size_t filled;
  size_t capacity;
} nrgo_slots;

typedef struct nrgo_result {
  nr_error* error;
  nr_any value;
} nrgo_result;

/* Runs more steps, `total` in all with the earlier ones, and overwrites the cells. After an error
 * the slots may only be freed. */
nr_error* nrgo_continue(nr_any* cells, size_t size, const char* text, nrgo_slots* slots,
                        size_t total);

/* Frees the slots, and returns the value of an operand, which the caller owns. */
nr_any nrgo_finish(nrgo_slots* slots, nr_any operand);

/* Runs a whole tape, and keeps only the last step's value, which the caller owns. `room` has
 * a cell for each step. */
nrgo_result nrgo_evaluate(nr_any* cells, size_t size, const char* text, nr_any* room);

/* A `handle` is a cgo.Handle. The first two take it. */
nr_error* nrgo_function_make(nr_function_desc desc, uintptr_t handle, nr_function** out);
nr_error* nrgo_error_new(nr_error_kind kind, const char* message, uintptr_t handle);
nr_error* nrgo_rewrite(nr_any root, const nr_type* of, uintptr_t handle, nr_any* out);

/* The handle that nrgo_error_new attached, or zero. */
uintptr_t nrgo_error_handle(const nr_error* error);

/* Exported by callback.go. With no arguments, `args` may point past the end of a tape, which Go
 * must never see as a pointer. */
nr_error* nrgoCall(uintptr_t handle, uintptr_t args, size_t count, nr_any* out);
nr_error* nrgoRewrite(uintptr_t handle, uintptr_t object, bool rebuilt, nr_any* out);
void nrgoRelease(uintptr_t handle);

#endif
