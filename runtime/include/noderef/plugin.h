// Writing and loading plugins.
#pragma once

#include "noderef/error.h"

namespace noderef {

inline void load_plugin(const std::string& path) { check(nr_plugin_load(path.c_str())); }

}  // namespace noderef

// NR_PLUGIN("demo") { noderef::register_types<Add, Let>(); }
#define NR_PLUGIN(name)                                                                \
  static void nr_plugin_body();                                                        \
  static nr_error* nr_plugin_initialize() { return ::noderef::guard(nr_plugin_body); } \
  NR_DEFINE_PLUGIN(name, nr_plugin_initialize)                                         \
  static void nr_plugin_body()
