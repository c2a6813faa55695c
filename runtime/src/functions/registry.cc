// The global registry of functions, and methods, which are functions named after a type.
#include <algorithm>

#include "functions/function.h"
#include "types/name_table.h"
#include "values/container.h"
#include "values/text.h"

namespace noderef::impl {
namespace {

constinit NameTable functions;

const nr_function* lookup(std::string_view name) {
  return static_cast<const nr_function*>(functions.find(name));
}

std::vector<const char*> function_names() {
  const RegistryLock lock;
  std::vector<const char*> names = functions.names();
  std::sort(names.begin(), names.end(),
            [](std::string_view a, std::string_view b) { return a < b; });
  return names;
}

std::vector<const char*> method_names(const nr_type* type) {
  std::vector<const char*> methods;
  for (const std::string_view name : function_names()) {
    const size_t dot = name.rfind('.');
    const nr_type* owner = type;
    while (owner != nullptr && name.substr(0, dot) != owner->key) owner = owner->parent;
    if (owner != nullptr && dot != std::string_view::npos) methods.push_back(&name[dot + 1]);
  }
  return methods;
}

bool is_function_name(std::string_view name) {
  return !name.empty() && is_utf8(name) && std::none_of(name.begin(), name.end(), [](char c) {
    return static_cast<uint8_t>(c) <= ' ' || c == '\x7F';
  });
}

}  // namespace
}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_function_register(const char* name, const nr_function* function, bool replace) {
  return guard([&] {
    need_function(function);
    if (!is_function_name(need(name, "function name"))) {
      fail(NR_ERROR_VALUE, "{} is not a function name, which is text without spaces",
           in_quotes(name));
    }
    const RegistryLock lock;
    NameEntry& entry = functions.open(name);
    if (entry.current() != nullptr && !replace) {
      fail(NR_ERROR_CONFLICT, "the function {} is registered by {}, and again by {}", name,
           origin_text(entry.origin), origin_text(current_origin()));
    }
    keep_for_ever(function);
    publish(entry, function);
  });
}

nr_error* nr_function_find(const char* name, const nr_function** out) {
  return guard([&] {
    const nr_function* function = lookup(need(name, "function name"));
    if (function == nullptr) {
      fail(NR_ERROR_KEY, "no function is called {}.{}", in_quotes(name),
           did_you_mean(name, function_names()));
    }
    *need(out, "result pointer") = function;
  });
}

const nr_function* nr_function_lookup(const char* name) {
  return name != nullptr ? lookup(name) : nullptr;
}

nr_error* nr_function_names(nr_array** out) {
  return guard([&] {
    need(out, "result pointer");
    const std::vector<const char*> names = function_names();
    *out = sorted_names({names.begin(), names.end()});
  });
}

nr_error* nr_method_find(const nr_type* type, const char* name, const nr_function** out) {
  return guard([&] {
    need(name, "method name");
    need(out, "result pointer");
    for (const nr_type* owner = need(type, "type"); owner != nullptr; owner = owner->parent) {
      if (const nr_function* method = lookup(fmt::format("{}.{}", owner->key, name))) {
        *out = method;
        return;
      }
    }
    fail(NR_ERROR_KEY, "{} has no method {}.{}", type->key, in_quotes(name),
         did_you_mean(name, method_names(type)));
  });
}

nr_error* nr_method_names(const nr_type* type, nr_array** out) {
  return guard([&] {
    need(out, "result pointer");
    const std::vector<const char*> names = method_names(need(type, "type"));
    *out = sorted_names({names.begin(), names.end()});
  });
}
