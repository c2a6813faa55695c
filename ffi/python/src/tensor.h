// Tensors, in and out through the buffer protocol and DLPack.
#pragma once

#include "support.h"

namespace noderef::python {

bool is_tensor_like(PyObject* value);

// Copies the data, unless it may be lent and is dense. The caller owns `out`.
nr_error* tensor_from_python(PyObject* value, bool may_lend, nr_any& out);

// The same from a description. `keeper` keeps the data alive.
nr_error* tensor_from_desc(nr_tensor_desc& desc, PyObject* keeper, bool may_lend, nr_any& out);

nr_error* tensor_from_dlpack(PyObject* value, bool may_lend, nr_any& out);

// Tensor.__dlpack__
PyObject* tensor_to_dlpack(PyObject* self, PyObject* args, PyObject* keywords);

inline int64_t element_size(nr_dtype dtype) { return (dtype.bits * dtype.lanes + 7) / 8; }

// Writes the strides of a dense, row-major tensor whose elements are `step` apart.
inline void dense_strides(const nr_tensor& tensor, int64_t step, int64_t* strides) {
  for (size_t axis = tensor.rank; axis-- > 0; step *= tensor.shape[axis]) strides[axis] = step;
}

constexpr int32_t kCpu = 1;

}  // namespace noderef::python
