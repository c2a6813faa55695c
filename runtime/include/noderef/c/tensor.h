/* Dense, row-major tensors. */
#ifndef NODEREF_C_TENSOR_H
#define NODEREF_C_TENSOR_H

#include "noderef/c/any.h"

NR_BEGIN_C

#define NR_MAX_TENSOR_RANK 64

/* An element takes (bits * lanes + 7) / 8 bytes. Owned data is aligned to 64 bytes. */
typedef struct nr_tensor {
  nr_object header;
  const void* data;
  uint64_t byte_size;
  const int64_t* shape;
  uint32_t rank;
  nr_dtype dtype;
  nr_device device;
  bool writable; /* Only a view can be. */
} nr_tensor;

typedef struct nr_tensor_desc {
  size_t size; /* sizeof(nr_tensor_desc) */
  nr_dtype dtype;
  uint32_t rank;
  const int64_t* shape;
  const void* data;
  size_t byte_size;       /* Must be the element count times the element size. */
  const int64_t* strides; /* In bytes. Null means dense and row-major. */
  nr_device device;       /* Zero means the CPU. */
  bool writable;
} nr_tensor_desc;

/* Copies the data, which must be on the CPU. The caller owns `out`. */
NR_API nr_error* nr_tensor_make(const nr_tensor_desc* desc, nr_tensor** out);

/* Wraps dense memory without a copy, to pass it to a function. A node, array or map that is given
 * a view stores a copy. `release` may be null, and runs on failure too. The caller owns `out`. */
NR_API nr_error* nr_tensor_view(const nr_tensor_desc* desc, void* context, nr_release_fn release,
                                nr_tensor** out);

NR_END_C

#endif
