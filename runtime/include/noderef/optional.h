// A value that may be none.
#pragma once

#include "noderef/text.h"

namespace noderef {

namespace detail {

// Handles and strings are one word, which is zero for none. Scalars need an Any.
template <class T>
inline constexpr bool is_one_word = std::is_base_of_v<Object, T> || std::is_same_v<T, String>;

}  // namespace detail

template <class T>
class Optional {
 public:
  using value_type = Held<T>;

  Optional() = default;
  Optional(std::nullptr_t) {}
  Optional(value_type value) : stored_(std::move(value)) {}

  template <class From>
    requires(!std::is_same_v<std::decay_t<From>, Optional> &&
             !std::is_same_v<std::decay_t<From>, value_type> &&
             std::is_convertible_v<From, value_type>)
  Optional(From&& value) : Optional(static_cast<value_type>(std::forward<From>(value))) {}

  // The items of an array.
  template <class Container = value_type>
  Optional(std::initializer_list<typename Container::value_type> items)
      : Optional(Container(items)) {}

  explicit operator bool() const { return raw().kind != NR_NONE; }

  // Throws if there is no value.
  decltype(auto) operator*() const {
    if (!*this) detail::raise(nr_error_new(NR_ERROR_VALUE, "an optional value is none"));
    if constexpr (kOneWord) {
      return static_cast<const value_type&>(stored_);
    } else {
      return Traits<value_type>::read(stored_.raw());
    }
  }

  // Reaches the node of an Optional<SomeNode>, or the methods of another handle.
  auto operator->() const {
    if constexpr (requires(value_type handle) { handle.operator->(); }) {
      return (**this).get();
    } else {
      return &**this;
    }
  }

  value_type value_or(value_type fallback) const {
    if (*this) return **this;
    return fallback;
  }
  nr_any raw() const { return Traits<Stored>::view(stored_); }

 private:
  static constexpr bool kOneWord = detail::is_one_word<value_type>;
  using Stored = std::conditional_t<kOneWord, value_type, Any>;

  Stored stored_{adopt, {}};
};

template <class T>
struct Traits<Optional<T>> {
  using Inner = Traits<Held<T>>;
  static std::string spec() { return Inner::spec() + "?"; }
  static void declare() { detail::declare_types_of<Held<T>>(); }
  static bool holds(const nr_any& value) { return value.kind == NR_NONE || Inner::holds(value); }
  static const Optional<T>& read(const nr_any& value) {
    if constexpr (detail::is_one_word<Held<T>>) {
      return detail::view_as<Optional<T>>(value.as);
    } else {
      return detail::view_as<Optional<T>>(value);
    }
  }
  static nr_any view(const Optional<T>& value) { return value.raw(); }
};

}  // namespace noderef
