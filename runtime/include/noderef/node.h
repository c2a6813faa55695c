// Constructing nodes, and reading and replacing their fields by name.
#pragma once

#include <initializer_list>
#include <vector>

#include "noderef/array.h"

namespace noderef {

// A field or argument by name: {"groups", 4} or {"strides", {2, 2}}. Laid out as an nr_keyword.
struct Keyword {
  Keyword(const char* name, Any value) : name(name), value(std::move(value)) {}
  Keyword(const char* name, std::initializer_list<Any> items)
      : name(name), value(Array<Any>(items)) {}

  const char* name;
  Any value;
};

// A parameter that takes keywords as a braced list or a vector.
class Keywords {
 public:
  Keywords() = default;
  Keywords(std::initializer_list<Keyword> list) : Keywords(list.begin(), list.size()) {}
  Keywords(const std::vector<Keyword>& list) : Keywords(list.data(), list.size()) {}

  const nr_keyword* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  Keywords(const Keyword* data, size_t size)
      : data_(reinterpret_cast<const nr_keyword*>(data)), size_(size) {}

  const nr_keyword* data_ = nullptr;
  size_t size_ = 0;
};

// make<Add>({.a = x, .b = y}). Inherited fields go in `.super`.
template <class T>
[[gnu::always_inline]] inline Ref<T> make(T fields = {}) {
  const nr_type* type = type_of<T>();
  void* memory = nr_node_allocate(type);
  if (memory == nullptr) detail::raise(nr_error_new(NR_ERROR_MEMORY, "out of memory"));
  new (memory) T(std::move(fields));
  nr_object* node = nullptr;
  check(nr_node_seal(type, memory, &node));
  return {adopt, node};
}

inline Ref<Node> make(const nr_type* type, Keywords fields = {}) {
  nr_object* node = nullptr;
  check(nr_make(type, fields.data(), fields.size(), &node));
  return {adopt, node};
}

inline const nr_type* find_type(const char* key) {
  const nr_type* type = nullptr;
  check(nr_type_find(key, &type));
  return type;
}

inline Ref<Node> make(const char* key, Keywords fields = {}) {
  return make(find_type(key), fields);
}

inline Any get(const Object& node, const char* field) {
  nr_any value;
  check(nr_get(node.raw(), field, &value));
  return {share, value};
}

// Returns `node` itself if no field changes.
template <class T>
Ref<T> replace(const Ref<T>& node, Keywords fields) {
  nr_object* changed = nullptr;
  check(nr_replace(node.raw(), fields.data(), fields.size(), &changed));
  return {adopt, changed};
}

inline Array<String> type_keys() {
  nr_array* keys = nullptr;
  check(nr_type_keys(&keys));
  return {adopt, keys};
}

}  // namespace noderef
