#include "term.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <numeric>
#include <tuple>

namespace noderef::shape {
namespace {

using Symbols = std::vector<std::string>;

std::tuple<std::string_view, int64_t, std::string_view> sort_key(std::string_view name) {
  int64_t number = 0;
  if (name.starts_with('C') || name.starts_with('S')) {
    const char* end = name.data() + name.size();
    const auto [stop, error] = std::from_chars(name.data() + 1, end, number);
    if (error == std::errc() && stop == end) return {name.substr(0, 1), number, name};
  }
  return {name, 0, name};
}

Symbols without(const Symbols& symbols, const Symbols& removed) {
  Symbols rest;
  std::ranges::set_difference(symbols, removed, std::back_inserter(rest), NameOrder());
  return rest;
}

Symbols symbols_of(const Ref<Product>& product) {
  if (!product) throw Error(NR_ERROR_VALUE, "a product cannot be null");
  Symbols symbols;
  for (const String& symbol : product->symbols) symbols.push_back(symbol.str());
  return symbols;
}

}  // namespace

bool NameOrder::operator()(const std::string& left, const std::string& right) const {
  return sort_key(left) < sort_key(right);
}

Term::Term(int64_t factor, Symbols symbols) : factor(factor), symbols(std::move(symbols)) {
  if (factor == 0) this->symbols.clear();
  std::ranges::sort(this->symbols, NameOrder());
}

Term::Term(const Ref<Product>& product)
    : Term(product ? product->factor : 0, symbols_of(product)) {}

Ref<Product> Term::node() const {
  return Product::of(factor, std::vector<String>(symbols.begin(), symbols.end()));
}

std::string Term::text() const {
  std::string text = factor != 1 || symbols.empty() ? std::to_string(factor) : "";
  for (const std::string& symbol : symbols) text += (text.empty() ? "" : " * ") + symbol;
  return text;
}

std::optional<Term> multiply(const Term& left, const Term& right) {
  int64_t factor = 0;
  if (__builtin_mul_overflow(left.factor, right.factor, &factor) || factor == INT64_MIN) {
    return std::nullopt;
  }
  Symbols symbols = left.symbols;
  symbols.insert(symbols.end(), right.symbols.begin(), right.symbols.end());
  return Term(factor, std::move(symbols));
}

std::optional<Term> divide(const Term& dividend, const Term& divisor) {
  if (dividend.factor == 0 || divisor.factor == 0 || dividend.factor % divisor.factor != 0 ||
      !std::ranges::includes(dividend.symbols, divisor.symbols, NameOrder())) {
    return std::nullopt;
  }
  return Term(dividend.factor / divisor.factor, without(dividend.symbols, divisor.symbols));
}

Equation cancel(Term left, Term right, const IsNonZero& is_non_zero) {
  if (left.factor == 0 && right.factor == 0) return {left, right};
  const bool left_is_smaller = std::abs(left.factor) < std::abs(right.factor);
  const auto [smaller, larger] =
      left_is_smaller ? std::pair(left.factor, right.factor) : std::pair(right.factor, left.factor);
  const int64_t sign = (smaller != 0 ? smaller : larger) < 0 ? -1 : 1;
  const int64_t divisor = sign * std::gcd(smaller, larger);

  Symbols shared;
  std::ranges::set_intersection(left.symbols, right.symbols, std::back_inserter(shared),
                                NameOrder());
  std::erase_if(shared, std::not_fn(is_non_zero));
  return {Term(left.factor / divisor, without(left.symbols, shared)),
          Term(right.factor / divisor, without(right.symbols, shared))};
}

bool is_impossible(const Equation& equation, const IsNonZero& is_non_zero) {
  const auto& [left, right] = equation;
  if (left == right || (!left.symbols.empty() && !right.symbols.empty())) return false;
  const auto& [number, other] =
      left.symbols.empty() ? std::tie(left, right) : std::tie(right, left);
  if (number.factor == 0) return std::ranges::all_of(other.symbols, is_non_zero);
  return other.symbols.empty() || number.factor % other.factor != 0;
}

Optional<Product> divide(const Ref<Product>& dividend, const Ref<Product>& divisor) {
  const std::optional<Term> quotient = divide(Term(dividend), Term(divisor));
  return quotient ? quotient->node() : nullptr;
}

}  // namespace noderef::shape
