// Pieces of error messages.
#pragma once

#include <string>
#include <vector>

#include "noderef/print.h"

namespace noderef::ops {

// Users' text in single quotes, escaped and cut short. It must be UTF-8.
inline std::string quote(std::string_view text) {
  std::string quoted = print_brief(text);
  quoted.front() = '\'';
  if (quoted.back() == '"') quoted.back() = '\'';
  return quoted;
}

// "1 operand" or "2 operands".
inline std::string counted(size_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

// ". Did you mean 'x'?", or "".
inline std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
  std::vector<const char*> candidates;
  candidates.reserve(known.size());
  for (const std::string& candidate : known) candidates.push_back(candidate.c_str());
  const char* best = nr_suggest(std::string(name).c_str(), candidates.data(), candidates.size());
  return best != nullptr ? ". Did you mean " + quote(best) + "?" : "";
}

}  // namespace noderef::ops
