// A functor, a visitor and a mutator for a family of types, whose kinds are listed once:
//
//   using Stmts = Family<Stmt, Assign, Loop, Block>;
//   template <class Signature>
//   using StmtFunctor = Functor<Stmts, Signature>;
//   using StmtVisitor = Visitor<Stmts, Expr>;    // with a hook for the Exprs in statements
//   using StmtMutator = Mutator<Stmts, Expr>;
//
// These recurse, and meet a shared node once for each use. `walk` and `rewrite` do neither.
#pragma once

#include <memory>

#include "noderef/map.h"
#include "noderef/node.h"

namespace noderef {

template <class Root, class... Kinds>
struct Family {
  static_assert((detail::derives_from<Kinds, Root>() && ...), "each kind must be below the root");
};

namespace detail {

// Maps a type to the place, counted from 1, of its nearest ancestor in a list; or to 0.
class KindTable {
 public:
  KindTable(std::initializer_list<const nr_type*> kinds) {
    uint16_t place = 0;
    for (const nr_type* kind : kinds) {
      if (kind->index >= places_.size()) places_.resize(kind->index + 1);
      places_[kind->index] = ++place;
    }
  }

  size_t find(const nr_type* type) const {
    for (; type != nullptr; type = type->parent) {
      if (type->index < places_.size() && places_[type->index] != 0) return places_[type->index];
    }
    return 0;
  }

  // Built without a static's guard, which could deadlock with the registry's lock.
  template <class... Kinds>
  NR_PER_LIBRARY static const KindTable& of() {
    static const KindTable* shared = nullptr;
    const KindTable* table = __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
    if (table != nullptr) return *table;
    std::unique_ptr<const KindTable> built(new KindTable{type_of<Kinds>()...});
    const bool first = __atomic_compare_exchange_n(&shared, &table, built.get(), false,
                                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return first ? *built.release() : *table;
  }

 private:
  std::vector<uint16_t> places_;
};

// A chain of classes, each of which adds one kind's `visit`.
template <class Root, class Signature, class... Kinds>
class Cases;

template <class Root, class Result, class... Args>
class Cases<Root, Result(Args...)> {
 public:
  virtual ~Cases() = default;

  // For the kinds whose `visit` is not overridden, and for types that are of no listed kind.
  virtual Result visit_default(const Root& node, Args...) {
    throw Error(NR_ERROR_TYPE, "the functor has no case for " + std::string(ref(node).type_key()));
  }

  void visit(Cases*) = delete;
};

template <class Root, class Result, class... Args, class Kind, class... Rest>
class Cases<Root, Result(Args...), Kind, Rest...> : public Cases<Root, Result(Args...), Rest...> {
 public:
  using Cases<Root, Result(Args...), Rest...>::visit;
  virtual Result visit(const Kind& node, Args... args) {
    return this->visit_default(upcast<Root>(node), std::forward<Args>(args)...);
  }
};

// The same for `visit_leaf`. Offering a node to it tells whether a hook took the node.
template <class... Leaves>
class VisitorHooks {
 public:
  virtual ~VisitorHooks() = default;
  void visit_leaf(VisitorHooks*) = delete;

 protected:
  bool offer(const Object&) { return false; }
};

template <class Leaf, class... Rest>
class VisitorHooks<Leaf, Rest...> : public VisitorHooks<Rest...> {
 public:
  using VisitorHooks<Rest...>::visit_leaf;
  virtual void visit_leaf(const Leaf&) {}

 protected:
  bool offer(const Object& node) {
    if (!node.is<Leaf>()) return VisitorHooks<Rest...>::offer(node);
    visit_leaf(*node.get_if<Leaf>());
    return true;
  }
};

template <class... Leaves>
class MutatorHooks {
 public:
  virtual ~MutatorHooks() = default;
  void visit_leaf(MutatorHooks*) = delete;

 protected:
  bool offer(const Object&, Any&) { return false; }
};

template <class Leaf, class... Rest>
class MutatorHooks<Leaf, Rest...> : public MutatorHooks<Rest...> {
 public:
  using MutatorHooks<Rest...>::visit_leaf;
  virtual Ref<Leaf> visit_leaf(const Leaf& leaf) { return ref(leaf); }

 protected:
  bool offer(const Object& node, Any& result) {
    if (!node.is<Leaf>()) return MutatorHooks<Rest...>::offer(node, result);
    result = visit_leaf(*node.get_if<Leaf>());
    return true;
  }
};

// Calls `use(name, value)` for each field that is not ignored.
template <class Use>
void for_each_field(const Node& node, Use use) {
  const auto* object = reinterpret_cast<const nr_object*>(&node);
  const nr_type* type = nr_type_of(object);
  for (size_t i = 0; i < type->field_count; ++i) {
    if ((type->fields[i]->flags & NR_FIELD_IGNORED) != 0) continue;
    nr_any value;
    check(nr_get_at(object, i, &value));
    use(type->fields[i]->name, Traits<Any>::read(value));
  }
}

inline bool identical(const Any& left, const Any& right) {
  return left.kind() == right.kind() && left.raw().as.bits == right.raw().as.bits;
}

}  // namespace detail

// Has `virtual Result visit(const Kind&, Args...)` for each kind. Calling the functor picks the one
// of the node's nearest listed ancestor.
template <class Family, class Signature>
class Functor;

template <class Root, class... Kinds, class Result, class... Args>
class Functor<Family<Root, Kinds...>, Result(const Root&, Args...)>
    : public detail::Cases<Root, Result(Args...), Kinds...> {
 public:
  using detail::Cases<Root, Result(Args...), Kinds...>::visit;
  // With this nearest, Clang does not warn that overriding one `visit` hides the others.
  void visit(Functor*) = delete;

  Result dispatch(const Root& node, Args... args) {
    using Entry = Result (*)(Functor&, const Root&, Args&&...);
    static constexpr Entry kEntries[] = {&enter_default, &enter<Kinds>...};
    const nr_type* type = nr_type_of(reinterpret_cast<const nr_object*>(&node));
    return kEntries[detail::KindTable::of<Kinds...>().find(type)](*this, node,
                                                                  std::forward<Args>(args)...);
  }

  Result dispatch(const Ref<Root>& node, Args... args) {
    if (!node) throw Error(NR_ERROR_TYPE, std::string("expected ") + Root::nr_key + ", got none");
    return dispatch(*node, std::forward<Args>(args)...);
  }

  Result operator()(const Root& node, Args... args) {
    return dispatch(node, std::forward<Args>(args)...);
  }
  Result operator()(const Ref<Root>& node, Args... args) {
    return dispatch(node, std::forward<Args>(args)...);
  }

 private:
  template <class Kind>
  static Result enter(Functor& self, const Root& node, Args&&... args) {
    return self.visit(reinterpret_cast<const Kind&>(node), std::forward<Args>(args)...);
  }
  static Result enter_default(Functor& self, const Root& node, Args&&... args) {
    return self.visit_default(node, std::forward<Args>(args)...);
  }
};

// By default `visit` goes through the fields that are not ignored. It dispatches on the members of
// the family there, and hands each instance of a Leaf to `virtual void visit_leaf(const Leaf&)`.
template <class Family, class... Leaves>
class Visitor;

template <class Root, class... Kinds, class... Leaves>
class Visitor<Family<Root, Kinds...>, Leaves...>
    : public Functor<Family<Root, Kinds...>, void(const Root&)>,
      public detail::VisitorHooks<Leaves...> {
 public:
  using detail::VisitorHooks<Leaves...>::visit_leaf;
  void visit_leaf(Visitor*) = delete;

  void visit_default(const Root& node) override { visit_fields(upcast<Node>(node)); }

 protected:
  // Whether to look inside a node that is neither a member nor a leaf.
  virtual bool enters(const Node&) { return true; }

 private:
  void visit_fields(const Node& node) {
    detail::for_each_field(node, [this](const char*, const Any& value) { visit_value(value); });
  }

  void visit_value(const Any& value) {
    if (value.kind() != NR_OBJECT) return;
    const Object& object = Traits<Object>::read(value.raw());
    if (const Root* member = object.get_if<Root>()) {
      this->dispatch(*member);
    } else if (const Node* node = object.get_if<Node>()) {
      if (!this->offer(object) && enters(*node)) visit_fields(*node);
    } else if (nr_type_index(object.raw()) == NR_INDEX_ARRAY) {
      for (const Any& item : Traits<Array<Any>>::read(value.raw())) visit_value(item);
    } else if (nr_type_index(object.raw()) == NR_INDEX_MAP) {
      for (const auto [key, item] : Traits<Map<Any, Any>>::read(value.raw())) {
        visit_value(key);
        visit_value(item);
      }
    }
  }
};

// Like a Visitor, but `visit` returns a Ref<Root> and `visit_leaf` a Ref<Leaf>. By default a node
// is rebuilt and validated if something in it changed, and is otherwise returned as it is.
template <class Family, class... Leaves>
class Mutator;

template <class Root, class... Kinds, class... Leaves>
class Mutator<Family<Root, Kinds...>, Leaves...>
    : public Functor<Family<Root, Kinds...>, Ref<Root>(const Root&)>,
      public detail::MutatorHooks<Leaves...> {
 public:
  using detail::MutatorHooks<Leaves...>::visit_leaf;
  void visit_leaf(Mutator*) = delete;

  Ref<Root> visit_default(const Root& node) override {
    return downcast<Root>(mutate_fields(upcast<Node>(node)));
  }

 protected:
  virtual bool enters(const Node&) { return true; }

  // Override it to add the fields that follow from the changed ones.
  virtual Ref<Node> rebuild(const Node& node, std::vector<Keyword>& changes) {
    return replace(ref(node), changes);
  }

 private:
  Ref<Node> mutate_fields(const Node& node) {
    std::vector<Keyword> changes;
    detail::for_each_field(node, [&](const char* name, const Any& value) {
      Any result = mutate_value(value);
      if (!detail::identical(result, value)) changes.emplace_back(name, std::move(result));
    });
    return changes.empty() ? ref(node) : rebuild(node, changes);
  }

  Any mutate_value(const Any& value) {
    if (value.kind() != NR_OBJECT) return value;
    const Object& object = Traits<Object>::read(value.raw());
    if (const Root* member = object.get_if<Root>()) return this->dispatch(*member);
    if (const Node* node = object.get_if<Node>()) {
      if (Any result; this->offer(object, result)) return result;
      return enters(*node) ? Any(mutate_fields(*node)) : value;
    }
    bool changed = false;
    const auto mutate_part = [&](const Any& part) {
      Any result = mutate_value(part);
      changed |= !detail::identical(result, part);
      return result;
    };
    if (nr_type_index(object.raw()) == NR_INDEX_ARRAY) {
      std::vector<Any> items;
      for (const Any& item : Traits<Array<Any>>::read(value.raw()))
        items.push_back(mutate_part(item));
      if (changed) return Array<Any>(std::move(items));
    } else if (nr_type_index(object.raw()) == NR_INDEX_MAP) {
      std::vector<Map<Any, Any>::Entry> entries;
      for (const auto [key, item] : Traits<Map<Any, Any>>::read(value.raw())) {
        entries.push_back({mutate_part(key), mutate_part(item)});
      }
      if (changed) return Map<Any, Any>(entries);
    }
    return value;
  }
};

}  // namespace noderef
