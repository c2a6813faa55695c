#include "formats/tvm/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "formats/tvm/scalars.h"
#include "formats/tvm/table.h"
#include "noderef/ir/expr.h"

namespace noderef::ir::tvm {
namespace {

constexpr std::pair<std::string_view, RowKind> kBuiltins[] = {
    {"", RowKind::kNull},
    {"Array", RowKind::kArray},
    {"Map", RowKind::kMap},
    {"runtime.String", RowKind::kString},
    {"runtime.NDArray", RowKind::kTensor},
    {"runtime.ShapeTuple", RowKind::kShape},
    {"runtime.BoxInt", RowKind::kInt},
    {"runtime.BoxBool", RowKind::kBool},
    {"runtime.BoxFloat", RowKind::kFloat},
};

const nr_type* lookup(std::string_view key) {
  const nr_type* type = nullptr;
  if (key.find('\0') == key.npos) check(nr_type_lookup(std::string(key).c_str(), &type));
  return type != nullptr && type->index > NR_INDEX_NODE ? type : nullptr;
}

const nr_field* field_named(const nr_type* type, std::string_view name) {
  for (const nr_field* field : std::span(type->fields, type->field_count)) {
    if (field->name == name || (field->was != nullptr && field->was == name)) return field;
  }
  return nullptr;
}

bool covers(const nr_type* type, std::span<const Attr> attrs) {
  return std::ranges::all_of(attrs,
                             [type](const Attr& attr) { return field_named(type, attr.name); });
}

// Relax's pad borrows the key of Relay's, but its widths are numbers and not pairs.
bool is_relax_pad(const Document& document, const Row& row) {
  if (row.type_key != "relay.attrs.PadAttrs") return false;
  for (const Attr& attr : document.attrs(row)) {
    const auto index = attr.name == "pad_width" ? as_index(attr.text) : std::nullopt;
    if (!index || *index >= document.rows.size()) continue;
    const auto widths = document.data(document.rows[*index]);
    return !widths.empty() && document.rows[widths.front()].type_key != "Array";
  }
  return false;
}

// A layout is worked out for a type and some field names, and says nothing of the rest of a row.
void check_members(const Row& row, RowKind kind) {
  const auto refuse = [](bool present, const char* member) {
    if (present) fail(fmt::format("this type has no {}", member));
  };
  const bool is_container = kind == RowKind::kArray || kind == RowKind::kMap;
  refuse(row.attrs.size != 0 && kind != RowKind::kNode, "\"attrs\"");
  refuse(row.data.size != 0 && !is_container, "\"data\"");
  refuse(row.keys.size != 0 && kind != RowKind::kMap, "\"keys\"");
  refuse(row.has_repr && (is_container || kind == RowKind::kNull || kind == RowKind::kNode),
         "repr");
}

class Matcher {
 public:
  // Null if the key or some field is unknown, which `report` then tells.
  std::optional<Layout> match(std::string_view key, std::span<const Attr> attrs, uint32_t row) {
    for (const auto& [builtin, kind] : kBuiltins) {
      if (key == builtin) return Layout{kind};
    }
    const nr_type* type = lookup(key);
    if (type != nullptr && attrs.empty() && type->field_count == 1) {
      const nr_spec* only = type->fields[0]->spec;
      if (only->kind == NR_KIND_STRING ||
          (only->kind == NR_KIND_OBJECT && std::string_view(only->key) == "Bytes")) {
        return Layout{RowKind::kNamed, type};
      }
    }
    if (type != nullptr && !covers(type, attrs)) type = extension_of(type, attrs);
    if (type != nullptr && covers(type, attrs)) return node_layout(type, attrs);

    Gap& gap = gaps_.try_emplace(key, Gap{type != nullptr, row, {}}).first->second;
    for (const Attr& attr : attrs) {
      if (type == nullptr || field_named(type, attr.name) == nullptr) gap.fields.insert(attr.name);
    }
    return std::nullopt;
  }

  void report() const {
    if (gaps_.empty()) return;
    std::string list;
    bool any_known = false;
    for (const auto& [key, gap] : gaps_) {
      std::string fields;
      for (const std::string_view name : gap.fields) {
        fields += (fields.empty() ? "" : ", ") + quoted(name);
      }
      list += list.empty() ? "" : "; ";
      list += gap.is_known
                  ? fmt::format("{} of {}", fields, key)
                  : fmt::format("type {}{}", quoted(key), fields.empty() ? "" : " with " + fields);
      list += fmt::format(" (node {})", gap.first_row);
      any_known = any_known || gap.is_known;
    }
    throw Error(
        NR_ERROR_KEY,
        fmt::format("no schema covers {}. TVM's files do not say what their fields hold, so "
                    "declare them in a schema file and pass it with --schema or load_schema{}",
                    list,
                    any_known ? ". Put the extra fields of a known type in a subtype of it" : ""));
  }

 private:
  struct Gap {
    bool is_known;  // The type is, and only these fields are not.
    uint32_t first_row;
    std::set<std::string_view> fields;
  };

  // The one direct subtype that has all of these fields, else `type`. This is how a schema covers
  // the fields that a fork of TVM added.
  const nr_type* extension_of(const nr_type* type, std::span<const Attr> attrs) {
    const auto [children, is_new] = subtypes_.try_emplace(type);
    if (is_new) {
      for (const String& key : type_keys()) {
        const std::string_view parent = deferred_parent(key);
        const nr_type* other = parent.empty() || parent == type->key ? lookup(key) : nullptr;
        if (other != nullptr && other->parent == type) children->second.push_back(other);
      }
    }
    const nr_type* found = type;
    for (const nr_type* child : children->second) {
      if (!covers(child, attrs)) continue;
      if (found != type)
        fail(fmt::format("both {} and {} have its fields", found->key, child->key));
      found = child;
    }
    return found;
  }

  static Layout node_layout(const nr_type* type, std::span<const Attr> attrs) {
    Layout layout{RowKind::kNode, type};
    std::vector<bool> given(type->field_count);
    for (const Attr& attr : attrs) {
      const nr_field* field = field_named(type, attr.name);
      if (given[field->index]) fail(fmt::format("field '{}' is given twice", field->name));
      given[field->index] = true;
      layout.slots.push_back({field, wire_of(type, field)});
    }
    // Other defaults stand for fields that some versions lack. Every version has this one.
    if (nr_is_subtype(type, type_of<PrimExpr>()) && !given[0]) fail("field 'dtype' is missing");
    return layout;
  }

  std::map<std::string_view, Gap> gaps_;
  std::unordered_map<const nr_type*, std::vector<const nr_type*>> subtypes_;
};

}  // namespace

Layouts::Layouts(const Document& document) {
  // The latest row of each key stands for the next ones that have the same field names.
  struct Latest {
    std::span<const Attr> attrs;
    const Layout* layout = nullptr;
  };
  std::unordered_map<std::string_view, Latest> latest_by_key;
  Matcher matcher;
  by_row_.reserve(document.rows.size());
  for (const Row& row : document.rows) {
    const auto number = static_cast<uint32_t>(by_row_.size());
    const std::string_view key =
        is_relax_pad(document, row) ? "relax.attrs.PadAttrs" : row.type_key;
    const std::span<const Attr> attrs = document.attrs(row);
    const auto [entry, is_new] = latest_by_key.try_emplace(key);
    Latest& latest = entry->second;
    try {
      if (is_new || !std::ranges::equal(attrs, latest.attrs, {}, &Attr::name, &Attr::name)) {
        std::optional<Layout> layout = matcher.match(key, attrs, number);
        latest = {attrs, layout ? &distinct_.emplace_back(*std::move(layout)) : nullptr};
      }
      if (latest.layout != nullptr) check_members(row, latest.layout->kind);
    } catch (const Error& error) {
      throw error.at(fmt::format("node {} ({})", number, key.empty() ? "null" : key));
    }
    by_row_.push_back(latest.layout);
  }
  matcher.report();
}

}  // namespace noderef::ir::tvm
