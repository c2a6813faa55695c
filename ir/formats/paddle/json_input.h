// Checked access to parsed JSON. Errors say what was expected; the reader adds the place.
#pragma once

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <optional>

#include "../../ops/messages.h"

namespace noderef::paddle {

using Json = simdjson::dom::element;
using JsonArray = simdjson::dom::array;

[[noreturn]] inline void malformed(const std::string& cause) {
  throw Error(NR_ERROR_FORMAT, cause);
}

[[noreturn]] inline void unexpected(Json json, const char* wanted, const char* role) {
  const std::string got = json.is_object()   ? "an object"
                          : json.is_array()  ? "a list"
                          : json.is_string() ? ops::quote(json.get_string().value_unsafe())
                                             : simdjson::minify(json);
  malformed(fmt::format("{} must be {}, not {}", role, wanted, got));
}

template <class T>
T expect(Json json, const char* wanted, const char* role) {
  T value{};
  if (json.get(value) != simdjson::SUCCESS) unexpected(json, wanted, role);
  return value;
}

inline JsonArray list(Json json, const char* role) {
  return expect<JsonArray>(json, "a list", role);
}

inline std::string_view text(Json json, const char* role) {
  return expect<std::string_view>(json, "text", role);
}

template <class Integer = int64_t>
Integer integer(Json json, const char* role) {
  const auto number = expect<int64_t>(json, "an integer", role);
  if (!std::in_range<Integer>(number)) unexpected(json, "in the range of its type", role);
  return static_cast<Integer>(number);
}

// The items of a list whose length is fixed.
template <size_t kSize>
std::array<Json, kSize> fixed_list(Json json, const char* role) {
  const JsonArray items = list(json, role);
  if (items.size() != kSize) {
    malformed(
        fmt::format("{} must have {}, not {}", role, ops::counted(kSize, "item"), items.size()));
  }
  std::array<Json, kSize> result;
  size_t index = 0;
  for (const Json item : items) result[index++] = item;
  return result;
}

// A member of an object, which may be missing.
struct Member {
  explicit operator bool() const { return value.has_value(); }
  Json operator*() const {
    if (!value) malformed(fmt::format("{} has no \"{}\"", owner, key));
    return *value;
  }

  const char* owner;
  std::string_view key;
  std::optional<Json> value;
};

// The members with these keys. Any other key is an error, since writing back would lose it.
template <class... Keys>
std::array<Member, sizeof...(Keys)> members(Json json, const char* owner, Keys... keys) {
  std::array<Member, sizeof...(Keys)> found{Member{owner, keys, {}}...};
  for (const auto [key, value] : expect<simdjson::dom::object>(json, "an object", owner)) {
    const auto member = std::ranges::find(found, key, &Member::key);
    if (member == found.end())
      malformed(fmt::format("{} has the unknown key {}", owner, ops::quote(key)));
    if (*member) malformed(fmt::format("{} has the key {} twice", owner, ops::quote(key)));
    member->value = value;
  }
  return found;
}

}  // namespace noderef::paddle
