// Values of any kind, and the traits that move C++ types in and out of them.
#pragma once

#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include "noderef/object.h"

namespace noderef {

// How a C++ type is a noderef value. A specialization has:
//   spec()       its spec text
//   holds(any)   whether `read` may be called, with no conversion
//   read(any)    the value, borrowed
//   view(value)  an nr_any that borrows, for types whose values need no allocation
//   own(value)   an owned nr_any, for the others
//   declare()    if it names node types: registers them
// Any other struct is taken to be a node type, and may still be incomplete.
template <class T>
struct Traits {
  using NodeType = T;
};

namespace detail {

template <class T>
concept Viewable = requires { &Traits<T>::view; };

template <class T>
concept Boxable = Viewable<T> || requires { &Traits<T>::own; };

template <class T>
concept NodeStruct = requires { typename Traits<T>::NodeType; };

// A value is written as two words. Copying it as one 16-byte piece soon after stalls the processor.
[[gnu::always_inline]] inline nr_any by_words(const nr_any& value) {
  return nr_any_of(static_cast<nr_any_kind>(value.kind), value.as.bits);
}

template <class T>
void declare_types_of() {
  if constexpr (requires { &Traits<T>::declare; }) Traits<T>::declare();
}

template <class T>
NR_PER_LIBRARY inline const nr_spec* parsed_spec = nullptr;

template <class T>
NR_PER_LIBRARY [[gnu::cold, gnu::noinline]] const nr_spec* parse_spec() {
  declare_types_of<T>();
  const nr_spec* spec = nullptr;
  check(nr_spec_parse(Traits<T>::spec().c_str(), &spec));
  __atomic_store_n(&parsed_spec<T>, spec, __ATOMIC_RELEASE);
  return spec;
}

}  // namespace detail

// Lets `Array<Expr>` and `Optional<Expr>` stand for containers of `Ref<Expr>`.
template <class T>
using Held = std::conditional_t<detail::NodeStruct<T>, Ref<T>, T>;

template <class T>
const nr_spec* spec_of() {
  const nr_spec* spec = __atomic_load_n(&detail::parsed_spec<T>, __ATOMIC_ACQUIRE);
  return spec != nullptr ? spec : detail::parse_spec<T>();
}

// An owned value.
class Any {
 public:
  Any() = default;
  Any(std::nullptr_t) {}
  Any(Adopt, nr_any value) : value_(detail::by_words(value)) {}
  Any(Share, nr_any value) : Any(adopt, value) { retain(); }
  Any(const Any& other) : Any(share, other.value_) {}
  Any(Any&& other) noexcept : value_(other.release()) {}

  template <class T, class Plain = std::decay_t<T>>
    requires(!std::is_same_v<Plain, Any> && detail::Boxable<Plain>)
  Any(T&& value) {
    if constexpr (!detail::Viewable<Plain>) {
      value_ = Traits<Plain>::own(value);
    } else if constexpr (std::is_same_v<T, Plain> && requires { value.release(); }) {
      value_ = Traits<Plain>::view(value);
      value.release();
    } else {
      value_ = Traits<Plain>::view(value);
      retain();
    }
  }

  Any& operator=(Any other) noexcept {
    std::swap(value_.kind, other.value_.kind);
    std::swap(value_.as.bits, other.value_.as.bits);
    return *this;
  }
  [[gnu::always_inline]] ~Any() {
    const nr_object* object = nr_any_counted(value_);
    if (object != nullptr && nr_drop_reference(object)) nr_destroy(object);
  }

  nr_any_kind kind() const { return static_cast<nr_any_kind>(value_.kind); }
  bool is_none() const { return value_.kind == NR_NONE; }
  const nr_any& raw() const { return value_; }
  nr_any release() {
    const nr_any value = detail::by_words(value_);
    value_ = nr_none();
    return value;
  }

  // Where a C function may put an owned result. The value must hold no reference yet.
  nr_any* out() { return &value_; }

  // Whether the value is a T as it stands.
  template <class T>
  bool is() const {
    return Traits<Held<T>>::holds(value_);
  }

  // Converts as a field of that type would, or throws.
  template <class T>
  Held<T> as() const {
    static_assert(!std::is_same_v<T, std::string_view>, "the view could dangle: use String");
    if (is<T>()) return Traits<Held<T>>::read(value_);
    Any converted;
    check(nr_convert(spec_of<Held<T>>(), value_, converted.out()));
    return Traits<Held<T>>::read(converted.value_);
  }

 private:
  void retain() const {
    if (const nr_object* object = nr_any_counted(value_)) nr_add_reference(object);
  }

  nr_any value_ = nr_none();
};

// A parameter that takes any value without counting a reference to it.
class View {
 public:
  View(nr_any value) : value_(value) {}
  View(const Any& value) : value_(value.raw()) {}
  View(std::nullptr_t) : value_(nr_none()) {}

  template <class T, class Plain = std::decay_t<const T>>
    requires(!std::is_same_v<Plain, Any> && detail::Boxable<Plain>)
  View(const T& value) {
    if constexpr (detail::Viewable<Plain>) {
      value_ = Traits<Plain>::view(value);
    } else {
      temporary_ = value;
      value_ = temporary_.raw();
    }
  }

  nr_any raw() const { return detail::by_words(value_); }

 private:
  nr_any value_;
  Any temporary_;
};

template <>
struct Traits<Any> {
  static std::string spec() { return "any"; }
  static bool holds(const nr_any& value) { return value.kind != NR_ABSENT; }
  static const Any& read(const nr_any& value) { return detail::view_as<Any>(value); }
  static nr_any view(const Any& value) { return value.raw(); }
};

template <>
struct Traits<bool> {
  static std::string spec() { return "bool"; }
  static bool holds(const nr_any& value) { return value.kind == NR_BOOL; }
  static bool read(const nr_any& value) { return value.as.integer != 0; }
  static nr_any view(bool value) { return nr_bool(value); }
};

template <class T>
  requires(std::is_integral_v<T> && !std::is_same_v<T, char>)
struct Traits<T> {
  static std::string spec() {
    return (std::is_signed_v<T> ? "i" : "u") + std::to_string(sizeof(T) * 8);
  }
  static bool holds(const nr_any& value) {
    if (value.kind == NR_INT) return std::in_range<T>(value.as.integer);
    return std::is_unsigned_v<T> && sizeof(T) == 8 && value.kind == NR_UINT;
  }
  static T read(const nr_any& value) { return static_cast<T>(value.as.integer); }
  static nr_any view(T value) {
    if constexpr (std::is_signed_v<T>) {
      return nr_int(value);
    } else {
      return nr_uint(value);
    }
  }
};

template <class T>
  requires(std::is_same_v<T, float> || std::is_same_v<T, double>)
struct Traits<T> {
  static std::string spec() { return sizeof(T) == 4 ? "f32" : "f64"; }
  static bool holds(const nr_any& value) {
    return value.kind == NR_FLOAT && (sizeof(T) == 8 || nr_fits(spec_of<T>(), value));
  }
  static T read(const nr_any& value) { return static_cast<T>(value.as.real); }
  static nr_any view(T value) { return nr_float(value); }
};

template <>
struct Traits<void*> {
  static std::string spec() { return "pointer"; }
  static bool holds(const nr_any& value) { return value.kind == NR_POINTER; }
  static void* read(const nr_any& value) { return value.as.pointer; }
  static nr_any view(void* value) { return nr_any_pointer(value); }
};

// An enum declared with NR_ENUM.
template <class T>
  requires(std::is_enum_v<T> && requires(T* tag) { nr_enum_spec(tag); })
struct Traits<T> {
  static std::string spec() { return nr_enum_spec(static_cast<T*>(nullptr)); }
  static bool holds(const nr_any& value) { return nr_fits(spec_of<T>(), value); }
  static T read(const nr_any& value) {
    const std::string_view name(nr_string_data(&value.as.string), nr_string_size(&value.as.string));
    const nr_enum_member* member = spec_of<T>()->members;
    while (name != member->name) ++member;
    return static_cast<T>(member->value);
  }
  static nr_any own(T member) {
    nr_any name;
    check(nr_convert(spec_of<T>(), nr_int(static_cast<int32_t>(member)), &name));
    return name;
  }
};

namespace detail {

template <class Handle>
struct HandleTraits {
  static const Handle& read(const nr_any& value) { return view_as<Handle>(value.as); }
  static nr_any view(const Handle& handle) { return nr_any_object(handle.raw()); }
};

template <class Handle, nr_builtin_type kIndex>
struct BuiltinTraits : HandleTraits<Handle> {
  static std::string spec() { return nr_type_table[kIndex]->key; }
  static bool holds(const nr_any& value) {
    return value.kind == NR_OBJECT &&
           (kIndex == NR_INDEX_OBJECT || nr_type_index(value.as.object) == kIndex);
  }
};

}  // namespace detail

template <>
struct Traits<Object> : detail::BuiltinTraits<Object, NR_INDEX_OBJECT> {};

template <class T>
struct Traits<Ref<T>> : detail::HandleTraits<Ref<T>> {
  static std::string spec() { return T::nr_key; }
  static void declare() { type_of<T>(); }
  static bool holds(const nr_any& value) {
    return value.kind == NR_OBJECT && detail::view_as<Object>(value.as).template is<T>();
  }
};

template <class T>
template <class Number>
  requires(std::is_arithmetic_v<Number> && requires { &T::coerce; })
Ref<T>::Ref(Number number) {
  nr_any node;
  check(nr_convert(spec_of<Ref<T>>(), Traits<Number>::view(number), &node));
  *this = Ref(adopt, node.as.object);
}

// The object as a Ref<T>, or an error that names both types.
template <class T>
Ref<T> downcast(const Object& object) {
  return Traits<Any>::read(nr_any_object(object.raw())).as<T>();
}

}  // namespace noderef

// Declares an enum that fields and functions can use, at namespace scope:
//   NR_ENUM(Rounding, "demo.Rounding", up, down, nearest = 5);
#define NR_ENUM(Name, key, ...)                                \
  enum class Name : int32_t;                                   \
  [[maybe_unused]] constexpr const char* nr_enum_spec(Name*) { \
    return "Enum<" key ":" #__VA_ARGS__ ">";                   \
  }                                                            \
  enum class Name : int32_t { __VA_ARGS__ }
