#include "structure/path.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "values/text_buffer.h"

namespace noderef::impl {
namespace {

// Looking a key up by name takes a scan, so only small maps are spelled that way.
constexpr size_t kLargestNamedMap = 4096;

const nr_entry* entry_named(const nr_map* map, std::string_view name) {
  if (const nr_entry* entry = nr_map_find_text(map, name.data(), name.size())) return entry;
  for (const nr_entry& entry : entries_of(map)) {
    if (entry.key.kind == NR_OBJECT && !name.empty() && name_of(entry.key.as.object) == name)
      return &entry;
  }
  return nullptr;
}

std::string entry_step(const nr_map* map, size_t position) {
  const nr_entry& entry = nr_map_entries(map)[position];
  if (entry.key.kind == NR_INT) return fmt::format("[{}]", entry.key.as.integer);
  std::optional<std::string_view> name;
  if (entry.key.kind == NR_STRING) name = view_of(entry.key.as.string);
  if (entry.key.kind == NR_OBJECT && map->size <= kLargestNamedMap &&
      entry_named(map, name_of(entry.key.as.object)) == &entry) {
    name = name_of(entry.key.as.object);
  }
  if (!name) return fmt::format("[#{}]", position);
  TextBuffer buffer;
  buffer.append_quoted(*name);
  return fmt::format("[{}]", buffer.view());
}

// The length of the step at the start of a path. One that is not closed takes the rest.
size_t step_size(std::string_view path) {
  size_t end = 1;
  if (path.starts_with("[\"")) {
    for (end = 2; end < path.size() && path[end] != '"';) end += path[end] == '\\' ? 2 : 1;
  }
  if (path[0] != '[') return std::min(path.find_first_of(".[", 1), path.size());
  return std::min(path.find(']', end), path.size() - 1) + 1;
}

// Undoes TextBuffer::append_quoted.
std::string unquote(std::string_view text) {
  if (text.size() < 2 || !text.ends_with('"')) fail(NR_ERROR_VALUE, "the key has no closing quote");
  std::string name;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != '\\') {
      name += text[i];
      continue;
    }
    const std::string_view escape = text.substr(++i, 5);
    const size_t simple = std::string_view("ntr\"\\").find(escape[0]);
    uint8_t code = 0;
    if (simple != std::string_view::npos) {
      name += "\n\t\r\"\\"[simple];
    } else if (escape.size() == 5 && escape.starts_with("u00") &&
               std::from_chars(&escape[3], &escape[3] + 2, code, 16).ptr == &escape[3] + 2) {
      if (code >= 0x80) name += static_cast<char>(0xC0U | code >> 6U);
      name += static_cast<char>(code >= 0x80 ? code & 0xBFU : code);
      i += 4;
    } else {
      fail(NR_ERROR_VALUE, "the key has an unknown escape: write other characters as they are");
    }
  }
  return name;
}

int64_t whole_number(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    fail(NR_ERROR_VALUE, "expected a number or a key in double quotes, got {}", in_quotes(text));
  }
  return number;
}

size_t position_in(int64_t index, int64_t size, const char* container) {
  if (index < -size || index >= size) {
    fail(NR_ERROR_INDEX, "index {} is out of range for {} of {}", index, container, size);
  }
  return index < 0 ? index + size : index;
}

nr_any follow_into_map(const nr_map* map, std::string_view inside) {
  if (inside.starts_with('#') || inside.starts_with('@')) {
    const nr_entry& entry =
        nr_map_entries(map)[position_in(whole_number(inside.substr(1)), map->size, "a map")];
    return inside[0] == '#' ? entry.value : entry.key;
  }
  const nr_entry* entry = inside.starts_with('"') ? entry_named(map, unquote(inside))
                                                  : find_entry(map, nr_int(whole_number(inside)));
  if (entry == nullptr) fail(NR_ERROR_KEY, "the map has no key {}", in_quotes(inside));
  return entry->value;
}

nr_any follow(nr_any value, std::string_view step) {
  if (step[0] != '[') {
    const std::string_view name = step.substr(step[0] == '.' ? 1 : 0);
    if (value.kind != NR_OBJECT || !is_node(value.as.object)) {
      fail(NR_ERROR_TYPE, "{} has no fields, so no {}", describe(value), in_quotes(name));
    }
    const Type& type = type_of(value.as.object);
    const Field* field = type.field_list.find(name);
    if (field == nullptr) type.field_list.fail_unknown(name, type.key, "field");
    return read_field(value.as.object, *field);
  }
  if (step.size() < 2 || !step.ends_with(']'))
    fail(NR_ERROR_VALUE, "{} has no closing ']'", in_quotes(step));
  const std::string_view inside = step.substr(1, step.size() - 2);
  if (is_object_of(value, NR_INDEX_MAP))
    return follow_into_map(cast<nr_map>(value.as.object), inside);
  if (!is_object_of(value, NR_INDEX_ARRAY)) {
    fail(NR_ERROR_TYPE, "{} has no items, so no {}", describe(value), in_quotes(step));
  }
  const auto* array = cast<nr_array>(value.as.object);
  return nr_array_item(array, position_in(whole_number(inside), array->size, "an array"));
}

}  // namespace

std::string step_text(const nr_object* object, size_t slot) {
  if (is_node(object)) return "." + type_of(object).field(slot).name_text;
  if (nr_type_index(object) == NR_INDEX_ARRAY) return fmt::format("[{}]", slot);
  return slot % 2 == 0 ? fmt::format("[@{}]", slot / 2)
                       : entry_step(cast<nr_map>(object), slot / 2);
}

std::string shorten(std::string_view path) {
  constexpr size_t kHead = 3;
  constexpr size_t kTail = 5;
  size_t count = 0;
  size_t head_end = 0;
  size_t latest_starts[kTail] = {};
  for (size_t at = 0; at < path.size(); at += step_size(path.substr(at)), ++count) {
    if (count == kHead) head_end = at;
    latest_starts[count % kTail] = at;
  }
  if (count <= kHead + kTail + 4) return std::string(path);
  return fmt::format("{} ...{} steps... {}", path.substr(0, head_end), count - kHead - kTail,
                     path.substr(latest_starts[count % kTail]));
}

Error at_path(const Error& error, const std::string& path) {
  return path.empty() ? error : inside(error, "at " + shorten(path), path);
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_path_get(nr_any root, const char* path, nr_any* out) {
  return guard([&] {
    const std::string_view steps = need(path, "path");
    nr_any value = need_value(root);
    // As in jq, a dot may stand before a bracket or alone.
    for (size_t at = 0; at < steps.size();) {
      const std::string_view step = steps.substr(at, step_size(steps.substr(at)));
      try {
        if (step != "." || steps.substr(at).starts_with("..")) value = follow(value, step);
      } catch (const Error& error) {
        throw at_path(error, std::string(steps.substr(0, at)));
      }
      at += step.size();
    }
    *need(out, "result pointer") = value;
  });
}

nr_error* nr_path_shorten(const char* path, nr_string* out) {
  return guard([&] {
    need(out, "result pointer");
    *out = String(shorten(need(path, "path"))).release();
  });
}
