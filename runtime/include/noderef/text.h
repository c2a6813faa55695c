// Strings, which are UTF-8, and bytes, which are not.
#pragma once

#include <string>
#include <string_view>

#include "noderef/any.h"

namespace noderef {

class String {
 public:
  String() = default;
  String(std::string_view text) { check(nr_string_make(text.data(), text.size(), &string_)); }
  String(const char* text) : String(std::string_view(text)) {}
  String(const std::string& text) : String(std::string_view(text)) {}
  String(Adopt, nr_string string) : string_(string) {}
  String(const String& other) : string_(other.string_) {
    if (const nr_object* heap = nr_string_object(string_)) nr_add_reference(heap);
  }
  String(String&& other) noexcept : string_(other.release()) {}
  String& operator=(String other) noexcept {
    std::swap(string_, other.string_);
    return *this;
  }
  [[gnu::always_inline]] ~String() {
    const nr_object* heap = nr_string_object(string_);
    if (heap != nullptr && nr_drop_reference(heap)) nr_destroy(heap);
  }

  // Short text is stored in this object, so a view lasts only as long as this object does.
  std::string_view view() const { return {nr_string_data(&string_), size()}; }
  operator std::string_view() const { return view(); }
  std::string str() const { return std::string(view()); }
  size_t size() const { return nr_string_size(&string_); }
  bool empty() const { return size() == 0; }

  nr_string raw() const { return string_; }
  nr_string release() { return std::exchange(string_, kEmpty); }

  // Where a C function may put an owned result. The string must still be empty.
  nr_string* out() { return &string_; }

  template <class Text>
    requires std::is_convertible_v<const Text&, std::string_view>
  bool operator==(const Text& other) const {
    return view() == std::string_view(other);
  }
  bool operator==(const String& other) const { return view() == other.view(); }

 private:
  static constexpr nr_string kEmpty = {1};
  nr_string string_ = kEmpty;
};

class Bytes : public Object {
 public:
  Bytes() : Bytes(std::string_view()) {}
  explicit Bytes(std::string_view data) : Object(adopt, copy(data)) {}
  Bytes(Adopt, const void* bytes) : Object(adopt, bytes) {}

  std::string_view view() const {
    const auto* bytes = reinterpret_cast<const nr_bytes*>(raw());
    return {nr_bytes_data(bytes), bytes->size};
  }
  size_t size() const { return view().size(); }

 private:
  static nr_bytes* copy(std::string_view data) {
    nr_bytes* bytes = nullptr;
    check(nr_bytes_make(data.data(), data.size(), &bytes));
    return bytes;
  }
};

template <>
struct Traits<String> {
  static std::string spec() { return "str"; }
  static bool holds(const nr_any& value) { return value.kind == NR_STRING; }
  static const String& read(const nr_any& value) { return detail::view_as<String>(value.as); }
  static nr_any view(const String& value) { return nr_any_string(value.raw()); }
};

template <class T>
  requires(std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>)
struct Traits<T> {
  static std::string spec() { return "str"; }
  static bool holds(const nr_any& value) { return value.kind == NR_STRING; }
  static T read(const nr_any& value) { return T(Traits<String>::read(value).view()); }
  static nr_any own(std::string_view text) { return nr_any_string(String(text).release()); }
};

template <>
struct Traits<const char*> {
  static nr_any own(const char* text) { return Traits<std::string_view>::own(text); }
};

template <>
struct Traits<Bytes> : detail::BuiltinTraits<Bytes, NR_INDEX_BYTES> {};

}  // namespace noderef
