// Immutable maps that keep insertion order.
#pragma once

#include <initializer_list>
#include <vector>

#include "noderef/optional.h"

namespace noderef {

template <class K, class V>
class Map : public Object {
 public:
  // `for (auto [key, value] : map)` reads these.
  struct Entry {
    Held<K> key;
    Held<V> value;
  };
  using value_type = Entry;

  class Iterator {
   public:
    explicit Iterator(const nr_entry* entry) : entry_(entry) {}
    Entry operator*() const {
      return {Traits<Held<K>>::read(entry_->key), Traits<Held<V>>::read(entry_->value)};
    }
    Iterator& operator++() {
      ++entry_;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const nr_entry* entry_;
  };

  Map() : Map(std::initializer_list<Entry>()) {}
  Map(std::initializer_list<Entry> entries) : Object(adopt, copy(entries)) {}
  Map(const std::vector<Entry>& entries) : Object(adopt, copy(entries)) {}
  Map(Adopt, const void* map) : Object(adopt, map) {}
  Map(Share, const void* map) : Object(share, map) {}

  const nr_map* get() const { return reinterpret_cast<const nr_map*>(raw()); }
  size_t size() const { return get()->size; }
  bool empty() const { return size() == 0; }
  Iterator begin() const { return Iterator(nr_map_entries(get())); }
  Iterator end() const { return Iterator(nr_map_entries(get()) + size()); }

  // The value, borrowed from the map, or null.
  template <class Key>
  const Any* find(const Key& key) const {
    const nr_entry* entry = nullptr;
    if constexpr (std::is_convertible_v<Key, std::string_view> && !std::is_same_v<Key, String>) {
      const std::string_view text = key;
      entry = nr_map_find_text(get(), text.data(), text.size());
    } else {
      check(nr_map_find(get(), View(key).raw(), &entry));
    }
    return entry != nullptr ? &Traits<Any>::read(entry->value) : nullptr;
  }

  template <class Key>
  bool contains(const Key& key) const {
    return find(key) != nullptr;
  }

  // Throws if there is no such key.
  template <class Key>
  decltype(auto) at(const Key& key) const {
    const Any* value = find(key);
    if (value == nullptr) {
      String text;
      check(nr_print(View(key).raw(), NR_PRINT_ONE_LINE, 0, text.out()));
      throw Error(NR_ERROR_KEY, "the map has no key " + text.str());
    }
    return Traits<Held<V>>::read(value->raw());
  }

 private:
  template <class Entries>
  static nr_map* copy(const Entries& entries) {
    std::vector<Any> boxed;
    boxed.reserve(2 * entries.size());
    for (const Entry& entry : entries) {
      boxed.emplace_back(entry.key);
      boxed.emplace_back(entry.value);
    }
    nr_map* map = nullptr;
    check(nr_map_make(reinterpret_cast<const nr_entry*>(boxed.data()), entries.size(), NR_BORROW,
                      &map));
    return map;
  }
};

template <class K, class V>
struct Traits<Map<K, V>> : detail::HandleTraits<Map<K, V>> {
  static std::string spec() {
    return "Map<" + Traits<Held<K>>::spec() + "," + Traits<Held<V>>::spec() + ">";
  }
  static void declare() {
    detail::declare_types_of<Held<K>>();
    detail::declare_types_of<Held<V>>();
  }
  static bool holds(const nr_any& value) { return nr_fits(spec_of<Map<K, V>>(), value); }
};

}  // namespace noderef
