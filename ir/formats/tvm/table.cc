#include "formats/tvm/table.h"

#include <algorithm>
#include <deque>

#include "formats/tvm/scalars.h"
#include "formats/tvm/table_text.h"
#include "formats/tvm/wire.h"
#include "noderef/attribute.h"
#include "noderef/map.h"
#include "noderef/node.h"
#include "src/forms/forms.h"

namespace noderef::ir::tvm {
namespace {

// Removes and returns what comes before the first separator, which is dropped.
std::string_view take(std::string_view& text, std::string_view separator) {
  const size_t end = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + separator.size(), text.size()));
  return taken;
}

struct Entry {
  std::string key;
  std::string_view parent;
  std::string_view rest;  // From after the parent to the end of the table.
};

// Never freed, since a key may be looked up while the process exits.
std::vector<Entry>& promised() {
  static auto& entries = *new std::vector<Entry>();
  return entries;
}

const Entry* find_entry(std::string_view key) {
  const auto found = std::ranges::find(promised(), key, &Entry::key);
  return found != promised().end() ? &*found : nullptr;
}

// Adds "?" to each reference in a spec, map keys aside.
std::string with_nullable_references(std::string_view spec) {
  const nr_spec* parsed = nullptr;
  check(nr_spec_parse(std::string(spec).c_str(), &parsed));
  std::string opening;
  std::string closing;
  for (; parsed->item != nullptr; parsed = parsed->item) {
    opening += parsed->map_key != nullptr ? "Map<" + std::string(parsed->map_key->text) + ","
                                          : std::string("Array<");
    closing += ">?";
  }
  const bool reference = parsed->kind == NR_KIND_OBJECT || parsed->kind == NR_KIND_STRING;
  return opening + parsed->text + (reference && !parsed->nullable ? "?" : "") + closing;
}

Any number_of(std::string_view text) {
  return text.find_first_of(".e") != text.npos ? Any(parse_double(text)) : parse_integer(text);
}

Any default_of(std::string_view text) {
  if (text == "null") return nullptr;
  if (text == "true" || text == "false") return text == "true";
  if (text == "{}") return Map<Any, Any>();
  if (text.front() != '"' && text.front() != '[') return number_of(text);
  std::string_view inside = text.substr(1, text.size() - 2);
  if (text.front() == '"') return inside;
  std::vector<Any> items;
  while (!inside.empty()) items.push_back(number_of(take(inside, ", ")));
  return Array<Any>(items);
}

// Builds one type's descriptor, and owns what it points to.
class Declaration {
 public:
  explicit Declaration(const Entry& entry) {
    std::string_view lines = entry.rest;
    std::string_view doc = take(lines, "\n");
    std::string_view flags = take(doc, "  # ");
    desc_.size = sizeof desc_;
    desc_.key = entry.key.c_str();
    desc_.parent = keep(entry.parent);
    desc_.doc = keep(doc.empty() ? "A type of TVM's files." : doc);
    while (!flags.empty()) {
      const std::string_view flag = take(flags, " ");
      if (flag == "abstract") desc_.flags |= NR_TYPE_ABSTRACT;
      if (flag == "variable") desc_.flags |= NR_TYPE_VARIABLE;
      if (flag == "scope") desc_.flags |= NR_TYPE_SCOPE;
    }
    while (lines.starts_with("  ")) {
      std::string_view line = take(lines, "\n").substr(2);
      while (!line.empty()) add_field(take(line, "; "));
    }
  }

  const nr_type* commit() {
    desc_.fields = fields_.data();
    desc_.field_count = fields_.size();
    const nr_type* type = nullptr;
    check(nr_type_register(&desc_, &type));
    if (!wires_.empty()) AttributeTable(kWireTable).set(type, Map<String, String>(wires_), true);
    return type;
  }

 private:
  const char* keep(std::string_view text) { return texts_.emplace_back(text).c_str(); }

  void add_field(std::string_view text) {
    if (text == "span") text = "span: Span ignored = null";
    std::string_view words = take(text, " = ");
    nr_field_desc& field = fields_.emplace_back();
    field.size = sizeof field;
    field.name = keep(take(words, ": "));
    const std::string_view spec = take(words, " ");
    bool is_inline = false;
    while (!words.empty()) {
      const std::string_view word = take(words, " ");
      if (word == "ignored") {
        field.flags |= NR_FIELD_IGNORED;
      } else if (word == "binds") {
        field.flags |= NR_FIELD_BINDS;
      } else if (word == "defines") {
        field.flags |= NR_FIELD_DEFINES;
      } else {
        wires_.push_back({field.name, word});
        is_inline = word == "text";
      }
    }
    field.spec = is_inline ? keep(spec) : keep(with_nullable_references(spec));
    if (!text.empty()) {
      field.flags |= NR_FIELD_HAS_DEFAULT;
      field.default_value = defaults_.emplace_back(default_of(text)).raw();
    }
  }

  nr_type_desc desc_{};
  std::vector<nr_field_desc> fields_;
  std::vector<Map<String, String>::Entry> wires_;
  std::vector<Any> defaults_;
  std::deque<std::string> texts_;
};

nr_error* provide(void* /*context*/, const char* key) {
  return guard([key] { attach_form(Declaration(*find_entry(key)).commit()); });
}

}  // namespace

void defer_table_types() {
  std::vector<Entry>& entries = promised();
  entries.clear();
  for (std::string_view lines = kTableText; !lines.empty();) {
    std::string_view line = take(lines, "\n");
    if (line.empty() || line.front() == ' ' || line.front() == '#') continue;
    std::string key(take(line, " < "));
    const nr_type* registered = nullptr;
    check(nr_type_lookup(key.c_str(), &registered));
    if (registered != nullptr) continue;
    const std::string_view parent = line.substr(0, line.find(' '));
    entries.push_back({std::move(key), parent, {parent.end(), kTableText.end()}});
  }
  std::vector<const char*> keys;
  keys.reserve(entries.size());
  for (const Entry& entry : entries) keys.push_back(entry.key.c_str());
  check(nr_type_defer(keys.data(), keys.size(), provide, nullptr));
}

std::string_view deferred_parent(std::string_view key) {
  const Entry* entry = find_entry(key);
  return entry != nullptr ? entry->parent : std::string_view();
}

}  // namespace noderef::ir::tvm
