#include "registry.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "errors.h"
#include "files.h"
#include "noderef/file.h"
#include "noderef/function.h"
#include "noderef/plugin.h"
#include "reference.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

// What was registered before the first extension. Empty if there was none.
std::vector<std::string> keys_before, functions_before;

std::vector<std::string> to_strings(const Array<String>& names) {
  std::vector<std::string> strings;
  for (const String& name : names) strings.push_back(name.str());
  return strings;
}

bool matches(const std::string& pattern, const std::string& name) {
  if (pattern.find_first_of("*?[") != std::string::npos) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  }
  if (std::ranges::any_of(pattern, [](unsigned char c) { return std::isupper(c) != 0; })) {
    return name.find(pattern) != std::string::npos;
  }
  return strcasestr(name.c_str(), pattern.c_str()) != nullptr;
}

}  // namespace

std::string library_path(const std::string& path) {
  const bool is_here = path.find('/') == std::string::npos && access(path.c_str(), F_OK) == 0;
  return is_here ? "./" + path : path;
}

void load_extensions(const Invocation& invocation) {
  if (!invocation.has(kPlugin) && !invocation.has(kSchema)) return;
  keys_before = registered_keys();
  functions_before = registered_functions();
  for (const std::string& path : invocation.all(kPlugin)) load_plugin(library_path(path));
  for (const std::string& path : invocation.all(kSchema)) {
    if (path == "-") {
      load_schema_text(read_file(path), display_name(path).c_str());
    } else {
      load_schema(path);
    }
  }
}

std::vector<std::string> registered_keys() {
  std::vector<std::string> keys = to_strings(type_keys());
  for (uint32_t index = 0; index <= NR_INDEX_NODE; ++index) {
    std::erase(keys, nr_type_table[index]->key);
  }
  return keys;
}

std::vector<std::string> registered_functions() { return to_strings(function_names()); }

std::vector<std::string> format_names() {
  nr_array* names = nullptr;
  check(nr_format_names(&names));
  return to_strings({adopt, names});
}

Selection::Selection(const Invocation& invocation, std::span<const std::string> patterns,
                     Default without_patterns)
    : patterns_(patterns),
      origins_(invocation.all(kFrom)),
      only_added_(without_patterns == Default::kWhatExtensionsAdded && patterns.empty() &&
                  origins_.empty() && !keys_before.empty()) {}

bool Selection::accepts_name(const std::string& name) const {
  return patterns_.empty() || std::ranges::any_of(patterns_, [&](const std::string& pattern) {
           return matches(pattern, name);
         });
}

bool Selection::accepts_origin(std::string_view origin) const {
  return origins_.empty() || origin == origins_.front() || short_origin(origin) == origins_.front();
}

generate::Types Selection::types() const {
  generate::Types types;
  for (const std::string& key : registered_keys()) {
    if (!accepts_name(key) || (only_added_ && std::ranges::binary_search(keys_before, key)))
      continue;
    const nr_type* type = find_type(key.c_str());
    if (accepts_origin(type->origin)) types.push_back(type);
  }
  return types;
}

std::vector<generate::NamedFunction> Selection::functions() const {
  std::vector<generate::NamedFunction> functions;
  for (const std::string& name : registered_functions()) {
    if (only_added_ && std::ranges::binary_search(functions_before, name)) continue;
    const nr_function* function = nr_function_lookup(name.c_str());
    if (accepts_name(name) && accepts_origin(function->origin))
      functions.push_back({name, function});
  }
  return functions;
}

Status Selection::report_no_match(const char* noun, const std::vector<std::string>& names) const {
  const std::string origin = origins_.empty() ? "" : fmt::format(" from '{}'", origins_.front());
  if (only_added_) {
    report(fmt::format("--plugin and --schema added no {}. Give a PATTERN.", noun));
  } else if (patterns_.empty()) {
    report(fmt::format("there is no {}{}. See 'noderef plugins'.", noun, origin));
  } else {
    report(fmt::format("no {}{} matches '{}'.{}", noun, origin,
                       generate::join({patterns_.begin(), patterns_.end()}, "' or '"),
                       origins_.empty() ? did_you_mean(patterns_.front(), names) : ""));
  }
  return Status::kDifferentOrNoMatch;
}

std::string resolve_name(const std::string& name, const std::vector<std::string>& names) {
  if (std::ranges::find(names, name) != names.end()) return name;
  std::vector<std::string> longer;
  for (const std::string& candidate : names) {
    if (candidate.ends_with("." + name)) longer.push_back(candidate);
  }
  if (longer.size() > 1) fail("'{}' could be {}", name, generate::join(longer, " or "));
  return longer.empty() ? "" : longer.front();
}

const nr_type* resolve_type(const std::string& key) {
  const nr_type* type = nullptr;
  check(nr_type_lookup(key.c_str(), &type));
  if (type != nullptr) return type;
  const std::vector<std::string> keys = registered_keys();
  const std::string whole = resolve_name(key, keys);
  if (whole.empty()) {
    fail("no type is called '{}'.{}", key, did_you_mean(key, keys, " See 'noderef types'."));
  }
  return find_type(whole.c_str());
}

std::string short_origin(std::string_view origin) {
  return std::string(origin.ends_with(')') ? origin.substr(0, origin.find(" (")) : origin);
}

std::string first_sentence(std::string_view doc) {
  const std::string line = generate::join(generate::wrap(doc, SIZE_MAX), " ");
  const size_t end = line.find(". ");
  return end == std::string::npos ? line : line.substr(0, end + 1);
}

}  // namespace noderef::cli
