#include "arithmetic.h"

#include <algorithm>

#include "noderef/compare.h"

namespace noderef::ir {
namespace {

using Outcome = std::optional<Polynomial>;  // Nothing if the operation must stay an atom.

constexpr size_t kMaxTerms = 64;

template <class... Kinds>
bool is_any_of(const PrimExpr& expr) {
  const nr_type* type = nr_type_of(reinterpret_cast<const nr_object*>(&expr));
  return ((type == type_of<Kinds>()) || ...);
}

bool is_integer(DataType dtype) {
  return dtype.code <= NR_DTYPE_UINT && dtype.lanes == 1 && dtype.bits > 1;
}

// Folds a division of constants, or by a constant that divides every coefficient.
Outcome divide(const PrimExpr& expr, Polynomial dividend, const Polynomial& by) {
  const int64_t divisor = by.constant().value_or(0);
  if (divisor == 0) return std::nullopt;
  const bool wants_remainder = is_any_of<tir::Mod, tir::FloorMod>(expr);
  if (divisor == -1) return wants_remainder ? Polynomial{} : add({}, dividend, -1);
  if (const std::optional<int64_t> number = dividend.constant()) {
    const int64_t remainder = *number % divisor;
    const bool rounds_down = is_any_of<tir::FloorDiv, tir::FloorMod>(expr) && remainder != 0 &&
                             (remainder < 0) != (divisor < 0);
    if (wants_remainder) return Polynomial::of(rounds_down ? remainder + divisor : remainder);
    return Polynomial::of(*number / divisor - (rounds_down ? 1 : 0));
  }
  for (auto& [monomial, coefficient] : dividend.terms) {
    if (coefficient % divisor != 0) return std::nullopt;
    coefficient /= divisor;
  }
  return wants_remainder ? Polynomial{} : dividend;
}

Outcome choose(const PrimExpr& expr, const Polynomial& left, const Polynomial& right) {
  const Outcome difference = add(left, right, -1);
  const std::optional<int64_t> gap = difference ? difference->constant() : std::nullopt;
  if (!gap) return std::nullopt;
  return (*gap < 0) == is_any_of<tir::Min>(expr) ? left : right;
}

Outcome evaluate(const PrimExpr& expr, const std::vector<const Polynomial*>& operands) {
  if (!is_integer(expr.dtype)) return std::nullopt;
  const Polynomial& left = *operands.front();
  const Polynomial& right = *operands.back();
  if (is_any_of<tir::Cast>(expr)) {
    const bool changes_nothing = operands_of(expr)[0]->dtype == expr.dtype || left.constant();
    return changes_nothing ? Outcome(left) : std::nullopt;
  }
  if (is_any_of<tir::Add>(expr)) return add(left, right, 1);
  if (is_any_of<tir::Sub>(expr)) return add(left, right, -1);
  if (is_any_of<tir::Mul>(expr)) return multiply(left, right);
  return is_any_of<tir::Min, tir::Max>(expr) ? choose(expr, left, right)
                                             : divide(expr, left, right);
}

bool is_representable(const Polynomial& polynomial, DataType dtype) {
  return polynomial.terms.size() <= kMaxTerms &&
         std::ranges::all_of(polynomial.terms, [&](const auto& term) {
           return IntImm::fits(dtype, term.coefficient);
         });
}

}  // namespace

std::vector<const PrimExpr*> operands_of(const PrimExpr& expr) {
  if (is_any_of<tir::Cast>(expr)) return {reinterpret_cast<const tir::Cast&>(expr).value.get()};
  if (!is_any_of<tir::Add, tir::Sub, tir::Mul, tir::Div, tir::Mod, tir::FloorDiv, tir::FloorMod,
                 tir::Min, tir::Max>(expr))
    return {};
  const auto& binary = reinterpret_cast<const tir::Add&>(expr);  // One macro declares them all.
  return {binary.a.get(), binary.b.get()};
}

bool Arithmetic::expands(const PrimExpr& expr) {
  return is_any_of<tir::Add, tir::Sub, tir::Mul>(expr);
}

bool Arithmetic::prove_equal(const Ref<PrimExpr>& left, const Ref<PrimExpr>& right) {
  return left.same_as(right) || normal_form(left) == normal_form(right);
}

Ref<PrimExpr> Arithmetic::simplify(const Ref<PrimExpr>& expr) {
  if (!is_integer(expr->dtype) || operands_of(*expr).empty()) return expr;
  return expression_of(*normal_form(expr), expr->dtype);
}

Arithmetic::Normal Arithmetic::normal_form(const Ref<PrimExpr>& expr) {
  roots_.push_back(expr);
  return forms_.solve(expr.get(), [this](const PrimExpr* part) -> std::optional<Normal> {
    const auto operands = forms_.values_of(operands_of(*part));
    if (!operands) return std::nullopt;
    return operands->empty() ? of_leaf(*part) : of_operation(*part, *operands);
  });
}

Arithmetic::Normal Arithmetic::of_leaf(const PrimExpr& expr) {
  const Ref<PrimExpr> leaf = ref(expr);
  if (const IntImm* literal = leaf.get_if<IntImm>()) return intern(Polynomial::of(literal->value));
  if (leaf.is<tir::Var>()) return new_atom(expr);
  const uint64_t hash = structural_hash(leaf);
  for (auto [known, end] = leaves_by_hash_.equal_range(hash); known != end; ++known) {
    if (equal(leaf, ref(*known->second.first))) return known->second.second;
  }
  return leaves_by_hash_.emplace(hash, std::pair(&expr, new_atom(expr)))->second.second;
}

Arithmetic::Normal Arithmetic::of_operation(const PrimExpr& expr,
                                            const std::vector<Normal>& operands) {
  Outcome outcome = evaluate(expr, operands);
  if (outcome && is_representable(*outcome, expr.dtype)) return intern(*std::move(outcome));

  std::vector<Normal> key = operands;
  if (is_integer(expr.dtype) && is_any_of<tir::Add, tir::Mul, tir::Min, tir::Max>(expr))
    std::ranges::sort(key);
  Normal& atom = operations_[{ref(expr).type(), nr_any_dtype(expr.dtype.raw()).as.bits, key}];
  if (atom == nullptr) atom = new_atom(expr);
  return atom;
}

Arithmetic::Normal Arithmetic::new_atom(const PrimExpr& expr) {
  const std::u32string alone(1, static_cast<char32_t>(atoms_.size()));
  atoms_.push_back(&expr);
  return intern({.terms = {{alone, 1}}});
}

Arithmetic::Normal Arithmetic::intern(Polynomial polynomial) {
  return &*polynomials_.insert(std::move(polynomial)).first;
}

Ref<PrimExpr> Arithmetic::expression_of(const Polynomial& polynomial, DataType dtype) const {
  // As people write them: what is added before what is taken away, and higher degrees first.
  std::vector<Polynomial::Term> terms = polynomial.terms;
  std::ranges::stable_sort(terms, std::greater(), [](const auto& term) {
    return std::pair(term.coefficient > 0, term.atoms.size());
  });

  Ref<PrimExpr> sum;
  for (const auto& [monomial, coefficient] : terms) {
    const bool subtracts =
        sum && coefficient < 0 && coefficient != INT64_MIN && IntImm::fits(dtype, -coefficient);
    const int64_t factor = subtracts ? -coefficient : coefficient;
    Ref<PrimExpr> product;
    const auto multiply_by = [&](const Ref<PrimExpr>& next) {
      product = product ? Ref<PrimExpr>(tir::binary<tir::Mul>(product, next)) : next;
    };
    for (const char32_t atom : monomial) multiply_by(ref(*atoms_[atom]));
    if (factor != 1 || !product) multiply_by(IntImm::of(dtype, factor));
    if (subtracts) {
      sum = tir::binary<tir::Sub>(sum, product);
    } else {
      sum = sum ? Ref<PrimExpr>(tir::binary<tir::Add>(sum, product)) : product;
    }
  }
  return sum ? sum : Ref<PrimExpr>(IntImm::of(dtype, 0));
}

}  // namespace noderef::ir
