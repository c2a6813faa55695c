// Dispatch on a node's type, in constant time, through a table that any library can extend:
//
//   const NodeFunctor<int64_t(const Ref<Expr>&, int64_t scale)> cost("demo.cost");
//   cost.set<Add>([](const Add& add, int64_t scale) { return 2 * scale; });
//   cost(expr, 10);
#pragma once

#include "noderef/attribute.h"
#include "noderef/function.h"

namespace noderef {

template <class Signature>
class NodeFunctor;

// Functors of one name share their cases. These are packed functions in the attribute table of that
// name, so any language can add one, also while other threads dispatch. Arguments and results are
// therefore noderef values; pass other state as a `void*` or a Handle, or use a Functor.
template <class Result, class Subject, class... Args>
class NodeFunctor<Result(Subject, Args...)> {
 public:
  explicit NodeFunctor(const char* name) : name_(name), cases_(name) {}

  // The case for T, and for its subtypes that have no nearer one, whenever they are registered.
  // It takes a `const T&` or a `const Ref<T>&` first.
  template <class T, class Case>
  const NodeFunctor& set(Case handler, bool replace = false) const {
    auto typed = [handler = std::move(handler)](const Ref<T>& node, Args... args) -> Result {
      if constexpr (std::is_invocable_v<const Case&, const Ref<T>&, Args...>) {
        return handler(node, std::forward<Args>(args)...);
      } else {
        return handler(*node, std::forward<Args>(args)...);
      }
    };
    return set(type_of<T>(), Function::make(name_.c_str(), "", {}, std::move(typed)), replace);
  }

  // The same for a type that has no C++ struct.
  const NodeFunctor& set(const nr_type* type, const Function& handler, bool replace = false) const {
    cases_.set(type, handler, replace);
    return *this;
  }

  bool handles(const Object& node) const { return node && cases_.find(node.type()) != nullptr; }

  Result operator()(Subject node, Args... args) const {
    const Any* handler = node ? cases_.find(node.type()) : nullptr;
    if (handler == nullptr || !handler->is<Function>()) [[unlikely]] {
      throw Error(NR_ERROR_TYPE, name_ + " has no case for " + (node ? node.type()->key : "none"));
    }
    [[maybe_unused]] const Any result = Traits<Function>::read(handler->raw())(node, args...);
    if constexpr (!std::is_void_v<Result>) return result.as<Result>();
  }

 private:
  std::string name_;
  AttributeTable cases_;
};

}  // namespace noderef
