// Opens plugin libraries and activates each plugin once, after its dependencies.
#include "noderef/plugin.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "result.h"

namespace noderef::native {
namespace {

namespace fs = std::filesystem;

// The list only grows, under the registry's lock, and is never freed: exit handlers may read it.
struct ActivePlugin {
  const nr_plugin* plugin;
  std::string file;
  const ActivePlugin* earlier;
};
std::atomic<const ActivePlugin*> latest_plugin{nullptr};

const ActivePlugin* find_active(std::string_view name) {
  const ActivePlugin* active = latest_plugin.load();
  while (active != nullptr && name != active->plugin->name) active = active->earlier;
  return active;
}

std::string origin_of(const nr_plugin* plugin, const std::string& file) {
  return fmt::format("{} ({})", plugin->name, file);
}

const link_map* library_holding(const void* address) {
  Dl_info info;
  void* library = nullptr;
  dladdr1(address, &info, &library, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(library);
}

std::string file_of(const nr_plugin* plugin) {
  const link_map* library = library_holding(reinterpret_cast<const void*>(plugin->initialize));
  const bool in_program = library == nullptr || *library->l_name == '\0';
  const fs::path file = in_program ? "/proc/self/exe" : library->l_name;
  std::error_code missing;
  const fs::path resolved = fs::canonical(file, missing);
  return missing ? file : resolved;
}

// dlsym also searches the libraries that this one links, whose plugins are not its own.
const nr_plugin* own_plugin(void* library) {
  void* entry = dlsym(library, NR_PLUGIN_SYMBOL);
  const link_map* self = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&self));
  if (entry == nullptr || library_holding(entry) != self) return nullptr;
  return reinterpret_cast<const nr_plugin* (*)()>(entry)();
}

const nr_plugin* open_plugin(const fs::path& path) {
  if (path.empty()) throw Error(NR_ERROR_VALUE, "the path of a plugin is empty");
  std::error_code unreadable;
  // dlopen knows a library by the name that it was given, which must not depend on the directory.
  const fs::path file = fs::exists(path, unreadable) ? fs::absolute(path) : path;
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) {
    throw Error(NR_ERROR_IO,
                fmt::format("cannot load the plugin {}: {}", path.string(), dlerror()));
  }
  const nr_plugin* plugin = own_plugin(library);
  if (plugin == nullptr) {
    throw Error(NR_ERROR_VALUE, fmt::format("{} is not a noderef plugin: it does not define {}",
                                            path.string(), NR_PLUGIN_SYMBOL));
  }
  return plugin;
}

// A plugin of that name that is active, or whose library is in the process already.
const nr_plugin* find_plugin(std::string_view name) {
  if (const ActivePlugin* active = find_active(name)) return active->plugin;
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &files);
  for (const std::string& file : files) {
    const std::unique_ptr<void, int (*)(void*)> library(
        dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose);
    const nr_plugin* plugin = library ? own_plugin(library.get()) : nullptr;
    if (plugin == nullptr || plugin->name == nullptr || name != plugin->name) continue;
    dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return plugin;
  }
  throw Error(NR_ERROR_KEY, fmt::format("needs the plugin '{}': load that first", name));
}

// One plugin on its way to being active. Those of a thread form a chain, which shows cycles.
class Activation {
 public:
  explicit Activation(const nr_plugin* plugin)
      : plugin_(plugin), file_(file_of(plugin)), dependent_(std::exchange(innermost_, this)) {}
  Activation(const Activation&) = delete;
  ~Activation() { innermost_ = dependent_; }

  void run() {
    const std::string origin = origin_of(plugin_, file_);
    try {
      check(nr_abi_check(plugin_->abi_version));
      if (is_active()) return;
      refuse_cycle();
      // Outside the registry's lock: dlopen has a lock of its own, under which static constructors
      // register things.
      activate_dependencies();
      const auto body = [](void* self) {
        return guard([&] { static_cast<Activation*>(self)->initialize(); });
      };
      check(nr_register_together(origin.c_str(), body, this));
    } catch (const Error& error) {
      throw error.at("plugin " + origin);
    }
  }

 private:
  bool is_active() const {
    const ActivePlugin* active = find_active(plugin_->name);
    if (active == nullptr || active->plugin == plugin_) return active != nullptr;
    throw Error(NR_ERROR_CONFLICT,
                "another plugin has that name: " + origin_of(active->plugin, active->file));
  }

  void refuse_cycle() const {
    for (const Activation* outer = dependent_; outer != nullptr; outer = outer->dependent_) {
      if (outer->plugin_ == plugin_) throw Error(NR_ERROR_CONFLICT, "it depends on itself");
    }
  }

  void activate_dependencies() const;

  void initialize() const {
    if (is_active()) return;
    auto entry = std::make_unique<ActivePlugin>(ActivePlugin{plugin_, file_, nullptr});
    check(plugin_->initialize());
    entry->earlier = latest_plugin.load();
    latest_plugin.store(entry.release());
  }

  static inline thread_local const Activation* innermost_ = nullptr;
  const nr_plugin* plugin_;
  std::string file_;
  const Activation* dependent_;
};

void activate(const nr_plugin* plugin) {
  if (plugin == nullptr || plugin->size < sizeof(nr_plugin) || plugin->name == nullptr ||
      *plugin->name == '\0' || plugin->initialize == nullptr) {
    throw Error(NR_ERROR_VALUE, "a plugin needs its size, a name and an initialize function");
  }
  Activation(plugin).run();
}

void Activation::activate_dependencies() const {
  for (const auto* entry = plugin_->dependencies; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view wanted = *entry;
    const bool is_path = wanted.find('/') != std::string_view::npos;
    activate(is_path ? open_plugin(fs::path(file_).parent_path() / wanted) : find_plugin(wanted));
  }
}

}  // namespace
}  // namespace noderef::native

using namespace noderef;

nr_error* nr_plugin_load(const char* path) {
  return guard([&] { native::activate(native::open_plugin(path != nullptr ? path : "")); });
}

nr_error* nr_plugin_activate(const nr_plugin* plugin) {
  return guard([&] { native::activate(plugin); });
}

nr_error* nr_plugin_list(nr_map** out) {
  return guard([&] {
    using Files = Map<String, String>;
    std::vector<Files::Entry> entries;
    for (const auto* active = native::latest_plugin.load(); active; active = active->earlier) {
      entries.push_back({active->plugin->name, active->file});
    }
    std::reverse(entries.begin(), entries.end());
    native::hand_over(Files(entries), out);
  });
}
