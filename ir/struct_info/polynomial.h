// Polynomials with 64-bit coefficients, in a form that is the same for equal ones.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace noderef::ir {

struct Polynomial {
  static constexpr size_t kMaxDegree = 16;

  struct Term {
    std::u32string atoms;  // The factors' numbers, sorted. As a string, a few take no allocation.
    int64_t coefficient;   // Never zero.
    bool operator==(const Term&) const = default;
  };

  struct Hash {
    size_t operator()(const Polynomial& polynomial) const {
      size_t hash = 0;
      for (const auto& [atoms, coefficient] : polynomial.terms) {
        hash =
            hash * 1000003 + std::hash<std::u32string>()(atoms) + static_cast<size_t>(coefficient);
      }
      return hash;
    }
  };

  static Polynomial of(int64_t value) {
    return value != 0 ? Polynomial{.terms = {{{}, value}}} : Polynomial{};
  }

  std::optional<int64_t> constant() const {
    if (terms.empty()) return 0;
    if (terms.size() == 1 && terms[0].atoms.empty()) return terms[0].coefficient;
    return std::nullopt;
  }

  // Adds coefficient * factor * atoms. False means an overflow, which spoils this polynomial.
  bool accumulate(const std::u32string& atoms, int64_t coefficient, int64_t factor) {
    auto term = std::ranges::lower_bound(terms, atoms, {}, &Term::atoms);
    if (term == terms.end() || term->atoms != atoms) term = terms.insert(term, {atoms, 0});
    if (__builtin_mul_overflow(coefficient, factor, &coefficient) ||
        __builtin_add_overflow(term->coefficient, coefficient, &term->coefficient)) {
      return false;
    }
    if (term->coefficient == 0) terms.erase(term);
    return true;
  }

  bool operator==(const Polynomial&) const = default;

  std::vector<Term> terms;  // Sorted by their atoms.
};

// sum + factor * other, or nothing on overflow.
inline std::optional<Polynomial> add(Polynomial sum, const Polynomial& other, int64_t factor) {
  for (const auto& [atoms, coefficient] : other.terms) {
    if (!sum.accumulate(atoms, coefficient, factor)) return std::nullopt;
  }
  return sum;
}

// Nothing on overflow, or past the greatest degree.
inline std::optional<Polynomial> multiply(const Polynomial& left, const Polynomial& right) {
  Polynomial product;
  for (const auto& [first, coefficient] : left.terms) {
    for (const auto& [second, factor] : right.terms) {
      std::u32string atoms;
      std::ranges::merge(first, second, std::back_inserter(atoms));
      if (atoms.size() > Polynomial::kMaxDegree || !product.accumulate(atoms, coefficient, factor))
        return std::nullopt;
    }
  }
  return product;
}

}  // namespace noderef::ir
