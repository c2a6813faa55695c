/* Plugins: shared libraries that register types and functions, all or nothing. */
#ifndef NODEREF_C_PLUGIN_H
#define NODEREF_C_PLUGIN_H

#include "noderef/c/base.h"

NR_BEGIN_C

typedef struct nr_plugin {
  size_t size;          /* sizeof(nr_plugin) */
  uint32_t abi_version; /* NR_ABI_VERSION */
  const char* name;
  nr_error* (*initialize)(void);
  /* Plugins to activate first: null, or a list that ends with null. An entry with a slash is a
   * library's path, relative to this plugin's own. Any other is the name of a plugin that is
   * already loaded, or whose library is linked in. */
  const char* const* dependencies;
} nr_plugin;

/* The one symbol that a plugin exports. */
#define NR_PLUGIN_SYMBOL "nr_plugin_entry"

/* Defines it. In C++, NR_PLUGIN is shorter. */
#define NR_DEFINE_PLUGIN(name, initialize) NR_DEFINE_DEPENDENT_PLUGIN(name, initialize, NULL)

/* The same, with one or more dependencies after `initialize`. */
#define NR_DEFINE_DEPENDENT_PLUGIN(name, initialize, ...)                                 \
  NR_BEGIN_C NR_API const nr_plugin* nr_plugin_entry(void) {                              \
    static const char* const dependencies[] = {__VA_ARGS__, NULL};                        \
    static const nr_plugin plugin = {sizeof(nr_plugin), NR_ABI_VERSION, name, initialize, \
                                     dependencies};                                       \
    return &plugin;                                                                       \
  }                                                                                       \
  NR_END_C

/* Opens a library and activates its plugin. Plugins are never unloaded, and loading one again has
 * no effect. A bare file name that is not in the working directory is left to dlopen's search.
 * What the plugin registers has the origin "NAME (PATH)". */
NR_API nr_error* nr_plugin_load(const char* path);

/* The same for a plugin that is linked into the program. `plugin` must be static. */
NR_API nr_error* nr_plugin_activate(const nr_plugin* plugin);

/* A map from each active plugin's name to its file, in order of activation. The caller owns `out`.
 */
NR_API nr_error* nr_plugin_list(nr_map** out);

/* Runs `body`, which registers things. Other threads see the new names once it has succeeded; if
 * it fails, nothing of it is left. They remember `origin`. Nested calls stand or fall alone.
 * Other threads wait to register meanwhile, so `body` must not wait for them. */
NR_API nr_error* nr_register_together(const char* origin, nr_error* (*body)(void* context),
                                      void* context);

NR_END_C

#endif
