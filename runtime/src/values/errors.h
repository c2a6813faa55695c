// Raising errors, and putting values into their messages.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "noderef/any.h"

namespace noderef::impl {

[[noreturn, gnu::cold]] void fail_with(nr_error_kind kind, const std::string& message);

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(nr_error_kind kind,
                                                 fmt::format_string<const Args&...> format,
                                                 const Args&... args) {
  fail_with(kind, fmt::format(format, args...));
}

[[noreturn, gnu::cold]] void fail_null(const char* argument);

// Guards a pointer argument of the C ABI.
template <class T>
T* need(T* pointer, const char* argument) {
  if (pointer == nullptr) [[unlikely]] {
    fail_null(argument);
  }
  return pointer;
}

// The same for `count` items, which may be null if there are none.
template <class T>
T* need(T* items, size_t count, const char* argument) {
  return count == 0 ? items : need(items, argument);
}

// Copies a descriptor from a client of any version: members that it lacks are zero.
template <class Desc>
Desc read_descriptor(const Desc* desc, const char* what) {
  if (need(desc, what)->size <= sizeof desc->size) {
    fail(NR_ERROR_VALUE, "the `size` of the {} is not set", what);
  }
  Desc copy{};
  __builtin_memcpy(&copy, desc, desc->size < sizeof copy ? desc->size : sizeof copy);
  return copy;
}

// `the string "two"`, `a demo.Add`, `none`.
std::string describe(nr_any value);

// Text from outside in single quotes, escaped and of bounded length.
std::string in_quotes(std::string_view text);

// " Did you mean 'strides'?", or "".
std::string did_you_mean(std::string_view name, const std::vector<const char*>& candidates);

}  // namespace noderef::impl
