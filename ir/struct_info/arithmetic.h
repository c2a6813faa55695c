// Proves scalar expressions equal, and simplifies them, through a polynomial normal form.
#pragma once

#include <map>
#include <tuple>
#include <unordered_set>

#include "noderef/ir/expr.h"
#include "polynomial.h"
#include "solver.h"

namespace noderef::ir {

// The operands of an arithmetic node or a cast; none for anything else.
std::vector<const PrimExpr*> operands_of(const PrimExpr& expr);

// Integer +, - and * are expanded into polynomials over atoms. An atom is a variable or any other
// operation, told apart by the normal forms of its operands. An expansion that overflows or grows
// too large is left as an atom, so the worst outcome is "not proven".
class Arithmetic {
 public:
  bool prove_equal(const Ref<PrimExpr>& left, const Ref<PrimExpr>& right);
  Ref<PrimExpr> simplify(const Ref<PrimExpr>& expr);

  // Whether an operation of that kind is expanded.
  static bool expands(const PrimExpr& expr);

 private:
  using Normal = const Polynomial*;  // Interned, so equal forms are one pointer.

  Normal normal_form(const Ref<PrimExpr>& expr);
  Normal of_leaf(const PrimExpr& expr);
  Normal of_operation(const PrimExpr& expr, const std::vector<Normal>& operands);
  Normal new_atom(const PrimExpr& expr);
  Normal intern(Polynomial polynomial);
  Ref<PrimExpr> expression_of(const Polynomial& polynomial, DataType dtype) const;

  std::vector<Ref<PrimExpr>> roots_;  // Keep alive what the tables point to.
  std::vector<const PrimExpr*> atoms_;
  std::unordered_set<Polynomial, Polynomial::Hash> polynomials_;
  std::map<std::tuple<const nr_type*, uint64_t, std::vector<Normal>>, Normal> operations_;
  std::unordered_multimap<uint64_t, std::pair<const PrimExpr*, Normal>> leaves_by_hash_;
  Solver<const PrimExpr*, Normal> forms_;
};

}  // namespace noderef::ir
