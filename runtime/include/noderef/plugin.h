// Writing and loading plugins.
#pragma once

#include "noderef/map.h"

namespace noderef {

inline void load_plugin(const std::string& path) { check(nr_plugin_load(path.c_str())); }

// Each active plugin's name and file.
inline Map<String, String> plugins() {
  nr_map* files = nullptr;
  check(nr_plugin_list(&files));
  return {adopt, files};
}

}  // namespace noderef

// NR_PLUGIN("demo") { noderef::register_types<Add, Let>(); }
// Dependencies follow the name: NR_PLUGIN("demo", "./libbase.so") { ... }
#define NR_PLUGIN(name, ...)                                                                 \
  static void nr_plugin_body();                                                              \
  static nr_error* nr_plugin_initialize() { return ::noderef::guard(nr_plugin_body); }       \
  NR_DEFINE_DEPENDENT_PLUGIN(name, nr_plugin_initialize, __VA_ARGS__ __VA_OPT__(, ) nullptr) \
  static void nr_plugin_body()
