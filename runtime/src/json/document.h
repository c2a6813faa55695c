// JSON as a tree, for the forms that people write: tree form and schemas.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "noderef/text.h"

// The library's own destructor allocates a stack, and so ends the process when memory has run out.
// Documents here are shallow enough to be freed by recursion.
template <>
inline void nlohmann::ordered_json::json_value::destroy(value_t t) {
  if (t == value_t::object) delete object;
  if (t == value_t::array) delete array;
  if (t == value_t::string) delete string;
  if (t == value_t::binary) delete binary;
}

namespace noderef::impl {

using Json = nlohmann::ordered_json;

// Copying, comparing and writing a Json recurse, and so does the code that reads one.
inline constexpr size_t kMaxJsonDepth = 200;

// Fails with the cause and the line.
Json parse_document(std::string_view text);

// Takes linear time, which adding members one by one does not. The keys must be distinct.
Json object_of(std::vector<std::pair<std::string, Json>> members);

// Indented, and ending in a newline.
String document_text(const Json& document);

// A short form of the value, for a message.
std::string describe_json(const Json& value);

}  // namespace noderef::impl
