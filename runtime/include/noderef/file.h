// Saving and loading values and schemas. `flags` are nr_load_flags.
#pragma once

#include "noderef/text.h"

namespace noderef {

inline String dumps(View value, const char* format = "graph") {
  String text;
  check(nr_dumps(value.raw(), format, text.out()));
  return text;
}

inline void save(View value, const std::string& path, const char* format = "graph") {
  check(nr_save(value.raw(), format, path.c_str()));
}

inline Any loads(std::string_view text, uint32_t flags = 0) {
  Any value;
  check(nr_loads(text.data(), text.size(), flags, value.out()));
  return value;
}

inline Any load(const std::string& path, uint32_t flags = 0) {
  Any value;
  check(nr_load(path.c_str(), flags, value.out()));
  return value;
}

inline void load_schema(const std::string& path) { check(nr_schema_load(path.c_str())); }

inline void load_schema_text(std::string_view text, const char* origin = "") {
  check(nr_schema_loads(text.data(), text.size(), origin));
}

}  // namespace noderef
