// Single values from simdjson's On-Demand parser, which checks only what it is asked to read.
#pragma once

#include <simdjson.h>

#include <vector>

#include "json/number.h"
#include "noderef/text.h"
#include "values/errors.h"

namespace noderef::impl {

namespace ondemand = simdjson::ondemand;
using Kind = ondemand::json_type;

// The text that the parser was given is not JSON.
using BadSyntax = simdjson::simdjson_error;

template <class T>
[[gnu::always_inline]] inline T must(simdjson::simdjson_result<T> result) {
  if (result.error() != simdjson::SUCCESS) [[unlikely]] {
    if (result.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    throw BadSyntax(result.error());
  }
  return std::move(result).value_unsafe();
}

[[noreturn]] inline void unexpected(const char* wanted, ondemand::value& value) {
  const Kind kind = must(value.type());
  const std::string_view token = value.raw_json_token();
  fail(NR_ERROR_TYPE, "expected {}, got {}", wanted,
       kind == Kind::array    ? "a list"
       : kind == Kind::object ? "an object"
       : kind == Kind::string ? describe(Any(must(value.get_string())).raw())
                              : in_quotes(token.substr(0, token.find_last_not_of(" \t\r\n") + 1)));
}

// The iterator holds the parser's place, and every list has the same end.
inline bool has_more(const ondemand::array_iterator& item) {
  return item != ondemand::array_iterator();
}

inline std::string_view read_text(ondemand::value& value) {
  if (must(value.type()) != Kind::string) unexpected("a string", value);
  return must(value.get_string());
}

inline nr_any read_number(ondemand::value& value) {
  int64_t integer = 0;
  if (value.get_int64().get(integer) == simdjson::SUCCESS) return nr_int(integer);
  if (must(value.type()) != Kind::number) unexpected("a number", value);
  const std::string_view token = value.raw_json_token();
  const double real = must(value.get_double());
  if (token.find_first_of(".eE") != std::string_view::npos) return nr_float(real);
  const std::string_view digits = token.substr(0, token.find_first_of(" \t\r\n"));
  const nr_any whole = integer_from_text(digits);
  if (whole.kind == NR_ABSENT)
    fail(NR_ERROR_OVERFLOW, "the int {} does not fit in 64 bits", in_quotes(digits));
  return whole;
}

// The parser tells these by their first letter alone.
inline nr_any read_word(ondemand::value& value) {
  std::string_view token = value.raw_json_token();
  while (static_cast<uint8_t>(token.back()) <= ' ') token.remove_suffix(1);
  if (token == "null") return nr_none();
  if (token != "true" && token != "false") throw BadSyntax(simdjson::TAPE_ERROR);
  return nr_bool(token[0] == 't');
}

inline std::vector<int64_t> read_shape(ondemand::value& list) {
  if (must(list.type()) != Kind::array) unexpected("a shape", list);
  std::vector<int64_t> shape;
  for (auto item : must(list.get_array())) {
    ondemand::value value = must(item);
    const nr_any extent = must(value.type()) == Kind::string ? integer_from_text(read_text(value))
                                                             : read_number(value);
    if (extent.kind != NR_INT) fail(NR_ERROR_TYPE, "a shape is a list of integers");
    shape.push_back(extent.as.integer);
  }
  return shape;
}

}  // namespace noderef::impl
