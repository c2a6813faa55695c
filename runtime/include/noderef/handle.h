// Counted handles to mutable C++ objects that are not nodes.
#pragma once

#include <cstring>

#include "noderef/any.h"

namespace noderef {

// T names its kind: `static constexpr const char* nr_handle_kind = "demo.Builder";`
class Handle : public Object {
 public:
  Handle(Adopt, const void* handle) : Object(adopt, handle) {}

  template <class T, class... Args>
  static Handle make(Args&&... args) {
    nr_handle* handle = nullptr;
    check(nr_handle_make(
        T::nr_handle_kind, new T(std::forward<Args>(args)...),
        [](void* pointer) { delete static_cast<T*>(pointer); }, &handle));
    return {adopt, handle};
  }

  const nr_handle* get() const { return reinterpret_cast<const nr_handle*>(raw()); }

  // Throws if the handle is of another kind.
  template <class T>
  T& as() const {
    if (std::strcmp(get()->kind, T::nr_handle_kind) != 0) {
      throw Error(NR_ERROR_TYPE,
                  std::string("expected a ") + T::nr_handle_kind + ", got a " + get()->kind);
    }
    return *static_cast<T*>(get()->pointer);
  }
};

template <>
struct Traits<Handle> : detail::BuiltinTraits<Handle, NR_INDEX_HANDLE> {};

}  // namespace noderef
