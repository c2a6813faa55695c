// Every failure is a noderef::Error, which main prints as one line.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "noderef/error.h"

namespace noderef::cli {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(NR_ERROR_VALUE, fmt::format(format, std::forward<Args>(args)...));
}

// " Did you mean 'x'?", to follow a sentence, or `otherwise` if no candidate is close.
inline std::string did_you_mean(const std::string& name, const std::vector<std::string>& candidates,
                                std::string otherwise = "") {
  std::vector<const char*> names;
  names.reserve(candidates.size());
  for (const std::string& candidate : candidates) names.push_back(candidate.c_str());
  const char* closest = nr_suggest(name.c_str(), names.data(), names.size());
  if (closest == nullptr) return otherwise;
  return fmt::format(" Did you mean '{}'?", closest);
}

// Runs `body`, and puts "PLACE: " before the message of an error that it throws.
template <class Body>
auto at_place(const std::string& place, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    throw error.at(place);
  }
}

}  // namespace noderef::cli
