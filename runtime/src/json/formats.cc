#include "json/formats.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "json/graph.h"
#include "json/tree.h"
#include "types/name_table.h"
#include "types/outcomes.h"

namespace noderef::impl {
namespace {

constinit NameTable plugin_formats;

std::vector<const nr_format_desc*> all_plugin_formats() {
  const RegistryLock lock;
  std::vector<const nr_format_desc*> formats;
  for (const char* name : plugin_formats.names())
    formats.push_back(static_cast<const nr_format_desc*>(plugin_formats.find(name)));
  // The format that asks for the most keys is the most specific.
  std::sort(formats.begin(), formats.end(), [](const nr_format_desc* a, const nr_format_desc* b) {
    return a->key_count != b->key_count ? a->key_count > b->key_count
                                        : std::string_view(a->name) < b->name;
  });
  return formats;
}

std::vector<std::string_view> writable_names() {
  std::vector<std::string_view> names = {"graph", "tree"};
  for (const nr_format_desc* format : all_plugin_formats()) {
    if (format->write != nullptr) names.emplace_back(format->name);
  }
  return names;
}

[[noreturn]] void fail_unrecognised(std::string_view text, const std::vector<Member>& members) {
  check_json(text);
  if (find_member(members, "types") != nullptr && find_member(members, "nodes") == nullptr) {
    fail(NR_ERROR_FORMAT, "this is a schema, not a saved value: load it as a schema");
  }
  std::vector<std::string> keys;
  for (size_t i = 0; i < members.size() && i < 8; ++i) keys.push_back(in_quotes(members[i].key));
  fail(NR_ERROR_FORMAT,
       "no known format has the top-level keys {}: graph form has 'noderef', and tree form has "
       "'$type', or '$map' for a map",
       fmt::format("{}", fmt::join(keys, ", ")));
}

String write_as(nr_any value, std::string_view name) {
  if (name == "graph") return write_graph(value);
  if (name == "tree") return write_tree(value);
  const auto* found = static_cast<const nr_format_desc*>(plugin_formats.find(name));
  if (found == nullptr || found->write == nullptr) {
    fail(NR_ERROR_KEY, "{} is not a format that can be written: those are {}", in_quotes(name),
         fmt::format("{}", fmt::join(writable_names(), ", ")));
  }
  String text;
  check(found->write(value, text.out()));
  return text;
}

}  // namespace

String write_value(nr_any value, const char* format) {
  String text = write_as(need_value(value), format != nullptr ? format : "graph");
  require_text_size(text.size());  // It could not be loaded again.
  return text;
}

Any read_value(std::string_view text, uint32_t flags) {
  const SharedOutcomes outcomes;
  text = file_content(text);
  const std::vector<Member> members = top_level_members(text);
  const auto has = [&](const char* key) { return find_member(members, key) != nullptr; };
  const auto is_tag = [](const Member& member) { return member.key.starts_with('$'); };
  if (members.empty() || std::any_of(members.begin(), members.end(), is_tag))
    return from_tree(parse_document(text));
  if (has("noderef")) return read_graph(text, members, flags);
  for (const nr_format_desc* format : all_plugin_formats()) {
    if (!std::all_of(format->keys, format->keys + format->key_count, has)) continue;
    Any value;
    try {
      check(format->read(text.data(), text.size(), flags, value.out()));
    } catch (const Error& error) {
      // Fast parsers notice a duplicate key late, when its line is no longer known.
      if (error.kind() != NR_ERROR_MEMORY) check_distinct_keys(text);
      throw;
    }
    return value;
  }
  fail_unrecognised(text, members);
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_dumps(nr_any value, const char* format, nr_string* out) {
  return guard([&] {
    need(out, "result pointer");
    *out = write_value(value, format).release();
  });
}

nr_error* nr_loads(const char* text, size_t size, uint32_t flags, nr_any* out) {
  return guard([&] {
    need(out, "result pointer");
    *out = read_value({need(text, size, "text"), size}, flags).release();
  });
}

nr_error* nr_format_register(const nr_format_desc* desc) {
  return guard([&] {
    const nr_format_desc format = read_descriptor(desc, "format descriptor");
    const std::string_view name = need(format.name, "format's name");
    need(format.read, "format's reader");
    if (format.key_count == 0)
      fail(NR_ERROR_VALUE, "the format {} has no keys to be known by", in_quotes(name));
    for (const char* key : std::span(need(format.keys, "list of keys"), format.key_count))
      need(key, "key");
    const RegistryLock lock;
    NameEntry& entry = plugin_formats.open(name);
    if (entry.current() != nullptr || name == "graph" || name == "tree") {
      fail(NR_ERROR_CONFLICT, "the format {} is registered by {}, and again by {}", in_quotes(name),
           entry.current() != nullptr ? origin_text(entry.origin) : "the runtime",
           origin_text(current_origin()));
    }
    static auto& formats = *new std::deque<nr_format_desc>;
    publish(entry, &formats.emplace_back(format));
  });
}

nr_error* nr_format_names(nr_array** out) {
  return guard([&] {
    need(out, "result pointer");
    *out = sorted_names(writable_names());
  });
}
