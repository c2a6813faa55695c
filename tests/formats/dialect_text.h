// Schemas written inside tests.
#pragma once

#include <algorithm>
#include <string>

#include "support/check.h"

namespace test {

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// JSON with single quotes, which need no escapes here.
inline std::string json(const std::string& text) { return replaced(text, "'", "\""); }

inline std::string schema(const std::string& types) { return json("{'types':[" + types + "]}"); }

// The type v.T.
inline std::string type_with(const std::string& fields, const std::string& more = "") {
  return "{'key':'v.T'," + more + "'fields':[" + fields + "]}";
}

// A name space that no test has used, to stand for "v.".
inline std::string fresh_prefix() {
  static int count = 0;
  return "v" + std::to_string(++count) + ".";
}

}  // namespace test
