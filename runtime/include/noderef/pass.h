// Walking and rewriting graphs. See c/pass.h for the rules.
#pragma once

#include "noderef/declare.h"

namespace noderef {

// Calls `visit(const Ref<T>&)`, which may also take the `const nr_walker*` and may return an
// nr_walk_action. `flags` are nr_walk_flags.
template <class T = Node, class Visit>
void walk(View root, Visit visit, uint32_t flags = 0, const nr_type* of = type_of<T>()) {
  const nr_visit_fn thunk = [](void* context, const nr_object* object, const nr_walker* walker,
                               nr_walk_action* action) {
    const auto call = [&] {
      const auto& node = detail::view_as<Ref<T>>(object);
      if constexpr (std::is_invocable_v<Visit, const Ref<T>&>) {
        return (*static_cast<Visit*>(context))(node);
      } else {
        return (*static_cast<Visit*>(context))(node, walker);
      }
    };
    return guard([&] {
      if constexpr (std::is_void_v<decltype(call())>) {
        call();
      } else {
        *action = call();
      }
    });
  };
  check(nr_walk(root.raw(), of, flags, thunk, &visit));
}

inline std::string path_of(const nr_walker* walker) {
  String path;
  check(nr_walker_path(walker, path.out()));
  return path.str();
}

template <class T = Node>
Array<T> collect(View root, uint32_t flags = 0) {
  nr_array* nodes = nullptr;
  check(nr_collect(root.raw(), type_of<T>(), flags, &nodes));
  return {adopt, nodes};
}

// `change(const Ref<T>&)` gets each node with its children already rewritten, and returns it or
// its replacement. It may take the original node as a second argument.
template <class T = Node, class Change>
Any rewrite(View root, Change change, const nr_type* of = type_of<T>()) {
  const nr_rewrite_fn thunk = [](void* context, const nr_object* rebuilt, const nr_object* original,
                                 nr_any* result) {
    return guard([&] {
      Change& call = *static_cast<Change*>(context);
      const auto& node = detail::view_as<Ref<T>>(rebuilt);
      if constexpr (std::is_invocable_v<Change, const Ref<T>&>) {
        *result = Any(call(node)).release();
      } else {
        *result = Any(call(node, detail::view_as<Ref<T>>(original))).release();
      }
    });
  };
  Any result;
  check(nr_rewrite(root.raw(), of, thunk, &change, result.out()));
  return result;
}

template <class K = Any, class V = Any>
Any substitute(View root, const Map<K, V>& replacements) {
  Any result;
  check(nr_substitute(root.raw(), replacements.get(), result.out()));
  return result;
}

inline Array<Node> free_variables(View root) {
  nr_array* variables = nullptr;
  check(nr_free_variables(root.raw(), &variables));
  return {adopt, variables};
}

inline void check_scopes(View root) { check(nr_check_scopes(root.raw())); }

inline Any freshen_variables(View root) {
  Any result;
  check(nr_freshen_variables(root.raw(), result.out()));
  return result;
}

inline Any merge_equal(View root, uint32_t flags = 0) {
  Any result;
  check(nr_merge_equal(root.raw(), flags, result.out()));
  return result;
}

}  // namespace noderef
