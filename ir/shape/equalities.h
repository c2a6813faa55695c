// Classes of equal products, and the equations that follow from them.
#pragma once

#include <map>

#include "term.h"

namespace noderef::shape {

class ProductClasses {
 public:
  explicit ProductClasses(IsNonZero is_non_zero) : is_non_zero_(std::move(is_non_zero)) {}

  void add(const Equation& equation);

  // Whether both sides, which `cancel` returned, are the same multiple of two members of a class.
  bool imply(const Equation& equation);

 private:
  size_t index_of(const Term& term);
  size_t root(size_t index);

  IsNonZero is_non_zero_;
  std::map<Term, size_t> indices_;
  std::vector<size_t> parents_;
};

}  // namespace noderef::shape
