// Immutable arrays.
#pragma once

#include <initializer_list>
#include <iterator>
#include <vector>

#include "noderef/text.h"

namespace noderef {

namespace detail {

// How a C++ sequence of T looks to nr_array_make, if it can be passed as it is.
template <class T>
constexpr nr_storage storage_of() {
  if (std::is_base_of_v<Object, T>) return NR_STORE_OBJECTS;
  if (std::is_same_v<T, int64_t>) return NR_STORE_INTS;
  if (std::is_same_v<T, double>) return NR_STORE_FLOATS;
  return std::is_same_v<T, String> ? NR_STORE_STRINGS : NR_STORE_ANYS;
}

inline nr_array* make_array(nr_storage layout, const void* items, size_t count,
                            nr_ownership ownership) {
  nr_array* array = nullptr;
  check(nr_array_make(layout, items, count, ownership, &array));
  return array;
}

// Reads items whose storage does not match their C++ type, by value.
template <class T>
class ItemIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = T;
  using difference_type = ptrdiff_t;
  using reference = T;
  using pointer = void;

  ItemIterator() = default;
  ItemIterator(const nr_array* array, size_t index) : array_(array), index_(index) {}
  T operator*() const { return Traits<T>::read(nr_array_item(array_, index_)); }
  ItemIterator operator+(size_t steps) const { return {array_, index_ + steps}; }
  ItemIterator& operator++() { return *this = *this + 1; }
  ItemIterator operator++(int) { return std::exchange(*this, *this + 1); }
  bool operator==(const ItemIterator&) const = default;

 private:
  const nr_array* array_ = nullptr;
  size_t index_ = 0;
};

}  // namespace detail

// Arrays of handles, strings, int64_t and double are iterated by pointer.
template <class T>
class Array : public Object {
 public:
  using value_type = Held<T>;

  Array() : Array(nullptr, 0) {}
  Array(std::initializer_list<value_type> items) : Array(items.begin(), items.size()) {}
  Array(const value_type* items, size_t count) : Object(adopt, copy(items, items + count)) {}
  Array(const std::vector<value_type>& items) : Object(adopt, copy(items.begin(), items.end())) {}
  Array(std::vector<value_type>&& items) : Object(adopt, take(items)) {}
  Array(Adopt, const void* array) : Object(adopt, array) {}
  Array(Share, const void* array) : Object(share, array) {}

  // An array of a subtype.
  template <class Derived>
    requires(detail::NodeStruct<T> && detail::NodeStruct<Derived> && !std::is_same_v<Derived, T> &&
             detail::derives_from<Derived, T>())
  Array(Array<Derived> derived) : Object(std::move(derived)) {}

  const nr_array* get() const { return reinterpret_cast<const nr_array*>(raw()); }
  size_t size() const { return get()->size; }
  bool empty() const { return size() == 0; }

  auto begin() const {
    if constexpr (kStorage == NR_STORE_ANYS) {
      return detail::ItemIterator<value_type>(get(), 0);
    } else {
      return static_cast<const value_type*>(nr_array_items(get()));
    }
  }
  auto end() const { return begin() + size(); }

  // Checks the index.
  decltype(auto) operator[](size_t index) const {
    if (index >= size()) [[unlikely]] {
      nr_any unused;
      check(nr_array_get(get(), index, &unused));
    }
    return *(begin() + index);
  }

  std::vector<value_type> to_vector() const { return {begin(), end()}; }

 private:
  static constexpr nr_storage kStorage = detail::storage_of<value_type>();
  static constexpr bool kPassedAsIs = kStorage != NR_STORE_ANYS || std::is_same_v<T, Any>;

  template <class Iterator>
  static nr_array* copy(Iterator first, Iterator last) {
    const auto count = static_cast<size_t>(last - first);
    if constexpr (kPassedAsIs) {
      return detail::make_array(kStorage, count != 0 ? &*first : nullptr, count, NR_BORROW);
    } else {
      const std::vector<Any> boxed(first, last);
      return detail::make_array(NR_STORE_ANYS, boxed.data(), count, NR_BORROW);
    }
  }

  static nr_array* take(std::vector<value_type>& items) {
    if constexpr (kPassedAsIs && !std::is_arithmetic_v<value_type>) {
      nr_array* array = nullptr;
      nr_error* error = nr_array_make(kStorage, items.data(), items.size(), NR_MOVE, &array);
      for (value_type& item : items) item.release();
      check(error);
      return array;
    } else {
      return copy(items.cbegin(), items.cend());
    }
  }
};

template <class T>
struct Traits<Array<T>> : detail::HandleTraits<Array<T>> {
  static std::string spec() { return "Array<" + Traits<Held<T>>::spec() + ">"; }
  static void declare() { detail::declare_types_of<Held<T>>(); }
  static bool holds(const nr_any& value) { return nr_fits(spec_of<Array<T>>(), value); }
};

}  // namespace noderef
