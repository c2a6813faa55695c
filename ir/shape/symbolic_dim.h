// Merging what is known of two dimensions.
#pragma once

#include <optional>

#include "../ops/nodes.h"
#include "noderef/ir/shape.h"

namespace noderef::detail {

extern template const nr_type* register_declared_type<shape::SymbolicDim>();
extern template const nr_type* register_declared_type<shape::DimOp>();
extern template const nr_type* register_declared_type<shape::TieProductEqualOp>();
extern template const nr_type* register_declared_type<shape::Product>();

}  // namespace noderef::detail

namespace noderef::shape {

// Throws if the op is not a shape.SymbolicDim.
Ref<SymbolicDim> read_dim(const ops::Builder& builder, ops::OpId dim);

// A dimension of this size, with the flags that follow from it.
SymbolicDim constant_dim(const String& name, int64_t value);

// `dim` with all that is known of `other` too, or nothing if no size fits both.
std::optional<SymbolicDim> merged(const SymbolicDim& dim, const SymbolicDim& other);

}  // namespace noderef::shape
