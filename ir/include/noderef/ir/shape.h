// Symbolic dimensions, and what is known about their equalities. Link libnoderef_ir.
#pragma once

#include "noderef/ir/ops.h"

namespace noderef::shape {

// The value of a dimension whose size is not known. It is not -1, which is a size like any other.
inline constexpr int64_t kDynamic = INT64_MIN;

// The flags are set one at a time, so only `merge` checks them against each other and the value.
struct SymbolicDim {
  NR_NODE(SymbolicDim, "shape.SymbolicDim", ops::Definition, "Declares a symbolic dimension.");
  String NR_FIELD(sym_name, "Its name.", .min_size = 1) = required;
  int64_t NR_FIELD(value, "Its size, or the least 64-bit integer if it is dynamic.") = kDynamic;
  bool NR_FIELD(knownNonNegative, "It is at least 0.") = false;
  bool NR_FIELD(knownNegativeOne, "It is -1.") = false;
  bool NR_FIELD(knownNonSizeOne, "It is not 1.") = false;
  bool NR_FIELD(knownNonSizeZero, "It is not 0.") = false;

  static constexpr ops::Signature signature{.operands = 0, .results = 0};
  bool is_dynamic() const { return value == kDynamic; }
};

struct DimOp {
  NR_NODE(DimOp, "shape.dim", ops::Definition, "A symbolic dimension as a value.");
  String NR_FIELD(name, "The symbol's name.", .min_size = 1) = required;

  static constexpr ops::Signature signature{.operands = 0, .results = 1};
  NR_API void verify_op(const ops::Operation& op) const;
};

struct TieProductEqualOp {
  NR_NODE(TieProductEqualOp, "shape.tie_product_equal", ops::Definition,
          "Asserts that two products of its operands are equal.");
  int64_t NR_FIELD(lhs_len, "How many operands the first product has.", .min = 0) = required;
  int64_t NR_FIELD(rhs_len, "How many the second has.", .min = 0) = required;

  static constexpr ops::Signature signature{.results = 0};
  NR_API void verify_op(const ops::Operation& op) const;
};

struct Product {
  NR_NODE(Product, "shape.Product", Node, "An integer times symbolic dimensions.");
  int64_t NR_FIELD(factor, "The integer.", .min = -INT64_MAX) = 1;
  Array<String> NR_FIELD(symbols, "Their names, which may repeat.") = {};

  static Ref<Product> of(int64_t factor, Array<String> symbols = {}) {
    return make<Product>({.factor = factor, .symbols = std::move(symbols)});
  }
};

NR_API bool is_dynamic(const ops::Builder& builder, ops::OpId dim);

// Takes two shape.SymbolicDim ops to be equal: a known value goes to both, and the flags of both go
// to `dim`. Returns false, and changes nothing, if no size fits all that is known.
NR_API bool merge(const ops::Builder& builder, ops::OpId dim, ops::OpId other);

// The exact quotient, or none.
NR_API Optional<Product> divide(const Ref<Product>& dividend, const Ref<Product>& divisor);

// A symbol table with equality classes and product equalities. It writes each symbol and equality
// to the end of the builder's top block at once, so a manager of the frozen program knows the same.
// Symbols go by name, and an unknown one is an error. Calls must not overlap.
class NR_API SymbolicDimManager : public Handle {
 public:
  // Reads the symbols and equalities in the top block. Of two symbols with one name, the first
  // counts.
  explicit SymbolicDimManager(const ops::Builder& builder);

  // Constants come before numbered symbols, each in numeric order.
  Array<String> symbols() const;
  Optional<ops::OpId> lookup(const String& name) const;

  // With no name, the first free one of S0, S1 and so on. Only a symbol that is known not to be
  // zero cancels from both sides of an equality.
  String new_symbol(const Optional<String>& name = nullptr, bool non_zero = false) const;

  // The root of the one symbol, such as C4, that stands for this size.
  String constant(int64_t value) const;

  // A new symbol for each dynamic dimension, and a constant for each other one.
  Array<String> symbols_for(const Ref<ops::DenseTensorType>& type) const;

  // The first of the symbols that are equal to this one. Its op holds what is known of them all.
  String root(const String& name) const;

  // Both return false, and change nothing, if the two cannot be equal given the values and flags
  // of their symbols.
  bool make_equal(const String& left, const String& right) const;
  bool make_products_equal(const Ref<Product>& left, const Ref<Product>& right) const;

  // True if that follows from what is recorded; false means only that it was not shown. Throws if
  // a recorded product equality has since become impossible.
  bool is_equal(const String& left, const String& right) const;
  bool are_products_equal(const Ref<Product>& left, const Ref<Product>& right) const;

  // Replaces symbols by their roots, in order, and folds known values into the factor.
  Ref<Product> simplify(const Ref<Product>& product) const;

  // Simplifies both, then cancels their common factor and the symbols that are known not to be 0.
  Array<Product> simplify_pair(const Ref<Product>& left, const Ref<Product>& right) const;
};

}  // namespace noderef::shape

template <>
struct noderef::Traits<noderef::shape::SymbolicDimManager>
    : noderef::detail::BuiltinTraits<noderef::shape::SymbolicDimManager, NR_INDEX_HANDLE> {};
