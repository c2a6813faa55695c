// Numbers that JSON tools would change are written as text.
#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include "noderef/c/any.h"

namespace noderef::impl {

// jq and JavaScript hold every number as a double.
inline constexpr int64_t kLargestSafeInteger = int64_t{1} << 53U;

inline bool is_safe_integer(nr_any value) {
  return value.kind == NR_INT && value.as.integer >= -kLargestSafeInteger &&
         value.as.integer <= kLargestSafeInteger;
}

inline bool is_safe_real(double real) {
  return std::isfinite(real) && (real != 0 || !std::signbit(real));
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// Both give NR_ABSENT if the text is no such number.
inline nr_any integer_from_text(std::string_view text) {
  if (const auto number = whole_text_as<int64_t>(text)) return nr_int(*number);
  const auto number = whole_text_as<uint64_t>(text);
  return number ? nr_uint(*number) : nr_absent();
}

inline nr_any real_from_text(std::string_view text) {
  const auto number = whole_text_as<double>(text);
  return number ? nr_float(*number) : nr_absent();
}

}  // namespace noderef::impl
