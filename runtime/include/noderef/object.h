// Counted references to objects and to nodes of a known type.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "noderef/error.h"

namespace noderef {

// Tags for constructors from a raw pointer: take over its reference, or add one.
inline constexpr struct Adopt {
} adopt;
inline constexpr struct Share {
} share;

// Every handle to an object is this one pointer, so a field or an array item can be read as a
// handle in place, with no counting.
class Object {
 public:
  Object() = default;
  Object(std::nullptr_t) {}
  Object(Adopt, const void* object) : object_(static_cast<const nr_object*>(object)) {}
  Object(Share, const void* object) : Object(adopt, object) {
    if (object_ != nullptr) nr_add_reference(object_);
  }
  Object(const Object& other) : Object(share, other.object_) {}
  Object(Object&& other) noexcept : object_(other.release()) {}
  Object& operator=(Object other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  [[gnu::always_inline]] ~Object() {
    if (object_ != nullptr && nr_drop_reference(object_)) nr_destroy(object_);
  }

  explicit operator bool() const { return object_ != nullptr; }
  const nr_object* raw() const { return object_; }
  const nr_object* release() { return std::exchange(object_, nullptr); }
  const nr_type* type() const { return nr_type_of(object_); }
  std::string_view type_key() const { return type()->key; }

  // Identity. `equal` compares by structure.
  bool same_as(const Object& other) const { return object_ == other.object_; }

  // Whether this is a node of type T or of a subtype.
  template <class T>
  bool is() const;

  // The node as a T, or null if it is not one.
  template <class T>
  const T* get_if() const {
    return is<T>() ? reinterpret_cast<const T*>(object_) : nullptr;
  }

 private:
  const nr_object* object_ = nullptr;
};

// The root of all node types, and the first member of each.
class Node {
 public:
  static constexpr const char* nr_key = "Node";
  static constexpr uint32_t nr_depth = 1;

  // Sealing writes the header. Copying a node's fields must not read its count.
  Node() {}
  Node(const Node&) {}
  Node& operator=(const Node&) { return *this; }
  ~Node() = default;

 private:
  [[maybe_unused]] nr_object header_;
};

namespace detail {

// Each library keeps its own caches. GCC would merge them even between plugins that are loaded
// apart and happen to give two structs one name.
#define NR_PER_LIBRARY [[gnu::visibility("hidden")]]

template <class T>
NR_PER_LIBRARY inline const nr_type* registered_type = nullptr;

template <class T>
NR_PER_LIBRARY const nr_type* register_declared_type();

template <class Derived, class Base>
constexpr bool derives_from() {
  if constexpr (std::is_same_v<Derived, Base> || std::is_same_v<Base, Node>) {
    return true;
  } else if constexpr (std::is_same_v<Derived, Node>) {
    return false;
  } else {
    return derives_from<typename Derived::nr_parent, Base>();
  }
}

// Views a word that holds a reference as a handle.
template <class Handle, class Word>
const Handle& view_as(const Word& word) {
  static_assert(sizeof(Handle) == sizeof(Word));
  return *reinterpret_cast<const Handle*>(&word);
}

}  // namespace detail

// The table of a type declared in C++, which registers the type on first use.
template <class T>
const nr_type* type_of() {
  if constexpr (std::is_same_v<T, Node>) {
    return nr_type_table[NR_INDEX_NODE];
  } else {
    // Registering twice is harmless, so threads need no guard here, which could deadlock with the
    // registry's lock.
    const nr_type* type = __atomic_load_n(&detail::registered_type<T>, __ATOMIC_ACQUIRE);
    return type != nullptr ? type : detail::register_declared_type<T>();
  }
}

template <class T>
bool Object::is() const {
  if (object_ == nullptr) return false;
  const nr_type* ancestor = type()->ancestors[T::nr_depth];
  // An ancestor is never null, so a match needs no check that T is registered.
  return ancestor == __atomic_load_n(&detail::registered_type<T>, __ATOMIC_RELAXED) ||
         ancestor == type_of<T>();
}

// A counted reference to a node of type T or of a subtype.
template <class T>
class Ref : public Object {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(Adopt, const void* node) : Object(adopt, node) {}
  Ref(Share, const void* node) : Object(share, node) {}

  template <class Derived>
    requires(!std::is_same_v<Derived, T> && detail::derives_from<Derived, T>())
  Ref(Ref<Derived> derived) : Object(std::move(derived)) {}

  // A number, for a type that declares a coercion.
  template <class Number>
    requires(std::is_arithmetic_v<Number> && requires { &T::coerce; })
  Ref(Number number);

  const T* get() const { return reinterpret_cast<const T*>(raw()); }
  const T* operator->() const { return get(); }
  const T& operator*() const { return *get(); }
};

// A reference to a node that some other reference already holds. Not for a copy of its fields.
template <class T>
Ref<T> ref(const T& node) {
  return {share, &node};
}

// The part of a node that an ancestor declares.
template <class Base, class T>
  requires(detail::derives_from<T, Base>())
const Base& upcast(const T& node) {
  return *reinterpret_cast<const Base*>(&node);
}

inline int64_t live_objects() { return nr_live_objects(); }

}  // namespace noderef
