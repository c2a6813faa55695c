// Arithmetic on an integer times symbols.
#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "symbolic_dim.h"

namespace noderef::shape {

// Orders by text, but C and S followed by a number order by that number.
struct NameOrder {
  bool operator()(const std::string& left, const std::string& right) const;
};

// A Product in normal form: the symbols are in NameOrder, and zero has none.
struct Term {
  Term(int64_t factor, std::vector<std::string> symbols);
  explicit Term(const Ref<Product>& product);

  Ref<Product> node() const;
  std::string text() const;
  bool is_symbol() const { return factor == 1 && symbols.size() == 1; }
  auto operator<=>(const Term&) const = default;

  int64_t factor;  // Never the least integer, so it can be negated.
  std::vector<std::string> symbols;
};

using Equation = std::pair<Term, Term>;
using IsNonZero = std::function<bool(const std::string& symbol)>;

// Nothing if the factor would overflow.
std::optional<Term> multiply(const Term& left, const Term& right);

// Nothing unless the quotient is exact. Nothing divides by zero, and zero is not divided.
std::optional<Term> divide(const Term& dividend, const Term& divisor);

// Divides both sides by their common factor and by the shared symbols that are not zero. The factor
// of smaller size ends up positive: the right one on a tie, and the other one if it is zero.
Equation cancel(Term left, Term right, const IsNonZero& is_non_zero);

// Whether no integers satisfy an equation that `cancel` returned, as far as its form shows.
bool is_impossible(const Equation& equation, const IsNonZero& is_non_zero);

}  // namespace noderef::shape
