// tvm-ffi's object graph: {"root_index": N, "nodes": [{"type": KEY, "data": DATA}, ...]}.
#pragma once

#include <string>
#include <string_view>

#include "noderef/tensor.h"

namespace noderef::ir::tvm_ffi {

void register_format();

Any read(std::string_view text);
String write(nr_any root);

// Whether a field holds its value itself. Any other holds the number of a node, even for an int.
inline bool is_inline(const nr_spec* spec) {
  return !spec->nullable && (spec->kind <= NR_KIND_DTYPE || spec->kind == NR_KIND_ENUM);
}

// The bytes that TVM saves a tensor as.
std::string tensor_blob(const Tensor& tensor);
Tensor tensor_from_blob(std::string_view blob);

}  // namespace noderef::ir::tvm_ffi
