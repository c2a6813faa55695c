// Choosing among lambdas by a node's type:
//
//   match(expr,
//         [](const Add& add) { return 2; },
//         [](const Ref<Var>& var) { return 1; },
//         [] { return 0; });
#pragma once

#include "noderef/object.h"

namespace noderef {

namespace detail {

// The node type that a case takes, and how it takes it. `void` stands for any node, and for none.
template <class T>
struct CaseFor {
  using Type = T;
  static decltype(auto) run(auto& handler, const Object& node) {
    return handler(*view_as<Ref<T>>(node));
  }
};

template <class T>
struct CaseFor<Ref<T>> {
  using Type = T;
  static decltype(auto) run(auto& handler, const Object& node) {
    return handler(view_as<Ref<T>>(node));
  }
};

template <>
struct CaseFor<Object> {
  using Type = void;
  static decltype(auto) run(auto& handler, const Object& node) { return handler(node); }
};

template <>
struct CaseFor<void> {
  using Type = void;
  static decltype(auto) run(auto& handler, const Object&) { return handler(); }
};

template <class Result, class Lambda, class Param>
CaseFor<std::decay_t<Param>> case_for(Result (Lambda::*)(Param) const);
template <class Result, class Lambda>
CaseFor<void> case_for(Result (Lambda::*)() const);

template <class Lambda>
using CaseOf = decltype(case_for(&Lambda::operator()));

template <class Lambda>
using CaseResult = decltype(CaseOf<Lambda>::run(std::declval<const Lambda&>(), Object()));

// How well the case fits: the depth of its type, or -1 if the node is not of it.
template <class T>
int closeness(const Object& node) {
  if constexpr (std::is_void_v<T>) {
    return 0;
  } else {
    return node.is<T>() ? static_cast<int>(T::nr_depth) : -1;
  }
}

template <class Result, class First, class... Rest>
Result run_case(size_t index, const Object& node, const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) != 0) {
    if (index != 0) return run_case<Result>(index - 1, node, rest...);
  }
  return CaseOf<First>::run(first, node);
}

struct CommonResult;

}  // namespace detail

// Calls the case of the node's nearest ancestor, whatever their order. A case takes a `const T&` or
// a `const Ref<T>&`; the fallback takes nothing or a `const Object&`. If none fits, it throws. The
// result has the cases' common type, unless one is given: `match<Ref<Expr>>(...)`.
template <class Result = detail::CommonResult, class... Cases>
auto match(const Object& node, const Cases&... cases) {
  using Returned = typename std::conditional_t<std::is_same_v<Result, detail::CommonResult>,
                                               std::common_type<detail::CaseResult<Cases>...>,
                                               std::type_identity<Result>>::type;
  const int fits[] = {detail::closeness<typename detail::CaseOf<Cases>::Type>(node)...};
  size_t best = 0;
  for (size_t i = 1; i < sizeof...(Cases); ++i) {
    if (fits[i] > fits[best]) best = i;
  }
  if (fits[best] < 0) [[unlikely]] {
    throw Error(NR_ERROR_TYPE,
                std::string("match has no case for ") + (node ? node.type()->key : "none"));
  }
  return detail::run_case<Returned>(best, node, cases...);
}

}  // namespace noderef
