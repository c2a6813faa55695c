// Values as they are typed on a command line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "noderef/node.h"

namespace noderef::cli {

inline constexpr const char* kValueHelp =
    "Text, dtypes and enum members are written as they are. Other values are JSON, or 1,2 for a "
    "list, inf or nan, {\"$type\": KEY, ...} for a node, or @FILE for what a file holds.";

// Reads the text as `spec` suggests, which may be null. Whoever takes the value checks it.
Any parse_value(const std::string& text, const nr_spec* spec);

// The name in NAME=VALUE, or "".
std::string keyword_in(const std::string& word);

// Arguments for a constructor or a function, given by position or as NAME=VALUE.
class Arguments {
 public:
  Arguments(std::span<const std::string> words, std::span<const nr_field* const> fields);
  Arguments(const Arguments&) = delete;

  std::vector<Any> positional;
  std::vector<Keyword> keywords;

 private:
  std::vector<std::string> names_;  // The keywords point into these.
};

}  // namespace noderef::cli
