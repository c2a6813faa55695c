#include "equalities.h"

namespace noderef::shape {

size_t ProductClasses::index_of(const Term& term) {
  const auto [entry, is_new] = indices_.emplace(term, parents_.size());
  if (is_new) parents_.push_back(entry->second);
  return entry->second;
}

size_t ProductClasses::root(size_t index) {
  while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
  return index;
}

void ProductClasses::add(const Equation& equation) {
  const size_t left = root(index_of(equation.first));
  const size_t right = root(index_of(equation.second));
  parents_[left] = right;
}

bool ProductClasses::imply(const Equation& equation) {
  const bool left_is_zero = equation.first.factor == 0;
  const Term& left = left_is_zero ? equation.second : equation.first;
  const Term& right = left_is_zero ? equation.first : equation.second;
  for (const auto& [member, index] : indices_) {
    // If left is q * member, right is q * partner for just one partner.
    const std::optional<Term> scaled = multiply(right, member);
    if (!scaled || member.factor == 0) continue;
    const std::optional<Term> partner = right.factor == 0 ? right : divide(*scaled, left);
    if (!partner) continue;
    const auto found = indices_.find(*partner);
    if (found == indices_.end() || root(found->second) != root(index)) continue;
    if (divide(left, cancel(member, *partner, is_non_zero_).first)) return true;
  }
  return false;
}

}  // namespace noderef::shape
