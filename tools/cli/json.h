// Reports as JSON. This keeps nlohmann/json, which is slow to compile, out of the commands.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "noderef/any.h"

namespace noderef::cli {

// Copies share one value.
class Json {
 public:
  using Member = std::pair<const char*, Json>;

  Json(bool flag);
  Json(size_t count);
  Json(const char* text);  // Null gives null.
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(std::string_view text);
  Json(const std::vector<std::string>& texts);

  static Json object(std::initializer_list<Member> members = {});
  static Json array();
  static Json counts(const std::vector<std::pair<std::string, size_t>>& distinct_keys);

  // None, a bool, a finite number or a string as itself. Anything else, whatever its size, as
  // {"$type": KEY, "text": ONE SHORT LINE}.
  static Json summary(const nr_any& value);

  // The same, except that a value that prints as JSON, such as a list of integer nodes, is that.
  static Json literal(const nr_any& value);

  void set(const std::string& key, const Json& value);
  void push(const Json& item);
  void print() const;

 private:
  explicit Json(std::shared_ptr<nlohmann::ordered_json> value) : value_(std::move(value)) {}

  std::shared_ptr<nlohmann::ordered_json> value_;
};

// The value of a JSON text, where an object with a "$type" is a node in tree form. NR_ABSENT if
// the text is not JSON.
Any parse_json(const std::string& text);

}  // namespace noderef::cli
