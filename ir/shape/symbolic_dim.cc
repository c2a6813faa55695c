#include "symbolic_dim.h"

#include <fmt/format.h>

namespace noderef::detail {

template const nr_type* register_declared_type<shape::SymbolicDim>();
template const nr_type* register_declared_type<shape::DimOp>();
template const nr_type* register_declared_type<shape::TieProductEqualOp>();
template const nr_type* register_declared_type<shape::Product>();

}  // namespace noderef::detail

namespace noderef::shape {
namespace {

bool is_possible(const SymbolicDim& dim) {
  if (dim.is_dynamic()) return !(dim.knownNonNegative && dim.knownNegativeOne);
  const SymbolicDim truth = constant_dim(dim.sym_name, dim.value);
  return (truth.knownNonNegative || !dim.knownNonNegative) &&
         (truth.knownNegativeOne || !dim.knownNegativeOne) &&
         (truth.knownNonSizeOne || !dim.knownNonSizeOne) &&
         (truth.knownNonSizeZero || !dim.knownNonSizeZero);
}

}  // namespace

void DimOp::verify_op(const ops::Operation& op) const {
  const Ref<ops::Type>& type = op.results[0]->type;
  if (type.same_as(ops::BuiltinType::get("index"))) return;
  throw Error(NR_ERROR_TYPE, "the result must be an index, not " + print_brief(type));
}

void TieProductEqualOp::verify_op(const ops::Operation& op) const {
  if (static_cast<uint64_t>(lhs_len) + static_cast<uint64_t>(rhs_len) == op.operands.size()) return;
  throw Error(NR_ERROR_VALUE,
              fmt::format("lhs_len {} and rhs_len {} must add up to the {} operands", lhs_len,
                          rhs_len, op.operands.size()));
}

Ref<SymbolicDim> read_dim(const ops::Builder& builder, ops::OpId dim) {
  const auto view = builder.view<SymbolicDim>(dim);
  if (view) return view.fields();
  throw Error(NR_ERROR_TYPE,
              fmt::format("expected a {}, got {}", SymbolicDim::nr_key, builder.name(dim).view()));
}

SymbolicDim constant_dim(const String& name, int64_t value) {
  return {.sym_name = name,
          .value = value,
          .knownNonNegative = value >= 0,
          .knownNegativeOne = value == -1,
          .knownNonSizeOne = value != 1,
          .knownNonSizeZero = value != 0};
}

std::optional<SymbolicDim> merged(const SymbolicDim& dim, const SymbolicDim& other) {
  if (!dim.is_dynamic() && !other.is_dynamic() && dim.value != other.value) return std::nullopt;
  SymbolicDim both = dim;
  if (dim.is_dynamic()) both.value = other.value;
  both.knownNonNegative |= other.knownNonNegative;
  both.knownNegativeOne |= other.knownNegativeOne;
  both.knownNonSizeOne |= other.knownNonSizeOne || both.knownNegativeOne;
  both.knownNonSizeZero |= other.knownNonSizeZero || both.knownNegativeOne;
  return is_possible(both) ? std::optional(both) : std::nullopt;
}

bool is_dynamic(const ops::Builder& builder, ops::OpId dim) {
  return read_dim(builder, dim)->is_dynamic();
}

bool merge(const ops::Builder& builder, ops::OpId dim, ops::OpId other) {
  const Ref<SymbolicDim> before = read_dim(builder, dim);
  const std::optional<SymbolicDim> both = merged(*before, *read_dim(builder, other));
  if (!both) return false;
  for (const auto [name, attribute] : ops::attributes_of(make<SymbolicDim>(*both))) {
    builder.set_attribute(dim, name, attribute);
  }
  builder.view<SymbolicDim>(other).set(&SymbolicDim::value, both->value);
  return true;
}

}  // namespace noderef::shape
