#include "json/schema.h"

#include "json/graph.h"
#include "json/schema_entry.h"
#include "json/tree.h"
#include "noderef/attribute.h"
#include "noderef/pass.h"
#include "types/registry.h"
#include "values/pointer_map.h"

namespace noderef::impl {
namespace {

template <class Visit>
void for_each_key(const Spec& spec, Visit&& visit) {
  if (spec.map_key != nullptr) for_each_key(*spec.keys(), visit);
  if (spec.item != nullptr) return for_each_key(*spec.items(), visit);
  if (spec.kind == NR_KIND_OBJECT) visit(spec.key_text);
}

// The types of the nodes in a value in tree form.
void add_types_in(const Json& value, std::vector<std::string>& keys) {
  if (value.is_object() && value.contains("$type") && value["$type"].is_string()) {
    keys.push_back(value["$type"].get<std::string>());
  }
  if (!value.is_structured()) return;
  for (const Json& part : value) add_types_in(part, keys);
}

// Each entry after its parent and the types that its defaults and choices construct.
std::vector<const TypeEntry*> registration_order(const Schema& schema) {
  std::vector<const TypeEntry*> order;
  std::vector<std::pair<const TypeEntry*, bool>> waiting;  // With whether its needs are met.
  PointerSet seen;
  for (size_t i = schema.types.size(); i-- > 0;) waiting.emplace_back(&schema.types[i], false);
  while (!waiting.empty()) {
    const auto [entry, ready] = waiting.back();
    waiting.pop_back();
    if (ready) order.push_back(entry);
    if (!seen.insert(entry).second) continue;
    schema.lineage(*entry);  // Fails on a cycle.
    waiting.emplace_back(entry, true);
    std::vector<std::string> needs = {entry->parent};
    for (const FieldEntry& field : entry->fields) {
      add_types_in(field.default_value, needs);
      add_types_in(field.choices, needs);
    }
    for (const std::string& key : needs) {
      if (const TypeEntry* needed = schema.find(key)) waiting.emplace_back(needed, false);
    }
  }
  return order;
}

// A misspelt spec would otherwise pass for a type that is registered later.
void require_known_keys(const Schema& schema, const TypeEntry& entry) {
  for (const FieldEntry& field : entry.fields) {
    for_each_key(*field.spec, [&](const std::string& key) {
      if (schema.find(key) != nullptr || lookup_type(key) != nullptr) return;
      std::vector<const char*> declared;
      declared.reserve(schema.types.size());
      for (const TypeEntry& type : schema.types) declared.push_back(type.key.c_str());
      const std::string hint = did_you_mean(key, declared);
      try {
        find_type(key);
      } catch (const Error& error) {
        fail(error.kind(),
             "{}, field '{}': {} The scalar types are bool, i8 to i64, u8 to u64, f32, f64, str, "
             "dtype, device and any.",
             entry.key, field.name,
             hint.empty() ? error.what() : fmt::format("no type is called '{}'.{}", key, hint));
      }
    });
  }
}

void keep_wire_kinds(const TypeEntry& entry, const Type& type) {
  std::vector<Map<String, String>::Entry> kinds;
  for (const FieldEntry& field : entry.fields) {
    if (!field.wire.empty()) kinds.push_back({field.name, field.wire});
  }
  if (!kinds.empty()) AttributeTable("wire").set(&type, Map<String, String>(kinds), true);
}

template <class Names>
void add_flags(Json& entry, uint32_t flags, const Names& names) {
  for (const auto& [name, flag] : names) {
    if ((flags & flag) != 0) entry[name] = true;
  }
}

Json field_json(const Field& field, const Any* wire_kinds) {
  // Json's own braces would leak if memory ran out.
  Json entry = object_of({{"name", field.name}, {"type", field.spec->text}});
  if (!field.doc_text.empty()) entry["doc"] = field.doc;
  if (field.stored_as == NR_KIND_POINTER &&
      same_bits(field.default_value, nr_any_pointer(nullptr))) {
    entry["default"] = nullptr;
  } else if (!field.is_required()) {
    entry["default"] = to_tree(field.default_value, field.rules());
  }
  if (field.min.kind != NR_NONE) entry["min"] = to_tree(field.min, field.bounded_spec());
  if (field.max.kind != NR_NONE) entry["max"] = to_tree(field.max, field.bounded_spec());
  if (field.choices != nullptr) entry["choices"] = Json::array();
  for (size_t i = 0; field.choices != nullptr && i < field.choices->size; ++i) {
    entry["choices"].push_back(to_tree(nr_array_item(field.choices, i), field.bounded_spec()));
  }
  if (field.min_size != 0) entry["min_size"] = field.min_size;
  if (field.max_size != UINT32_MAX) entry["max_size"] = field.max_size;
  add_flags(entry, field.flags, kFieldFlagNames);
  if (field.was != nullptr) entry["was"] = field.was;
  if (wire_kinds != nullptr && wire_kinds->is<Map<String, String>>()) {
    if (const Any* wire = wire_kinds->as<Map<String, String>>().find(field.name_text))
      entry["wire"] = wire->as<std::string>();
  }
  return entry;
}

Json type_json(const Type& type) {
  Json entry = object_of({{"key", type.key}, {"parent", type.parent->key}});
  if (!type.doc_text.empty()) entry["doc"] = type.doc;
  add_flags(entry, type.flags, kTypeFlagNames);
  if (type.was != nullptr) entry["was"] = type.was;
  if (!type.retired_names.empty()) entry["retired"] = type.retired_names;
  Json& fields = entry["fields"] = Json::array();
  const Any* wire_kinds = AttributeTable("wire").find(&type);
  for (const auto& field : type.field_list.own()) {
    try {
      fields.push_back(field_json(*field, wire_kinds));
    } catch (const Error& error) {
      throw error.at(fmt::format("{}, field '{}'", type.key, field->name));
    }
  }
  return entry;
}

// The declared types among these and all that they need, parents first and otherwise by key.
std::vector<const Type*> closure(std::span<const nr_type* const> chosen) {
  std::vector<const Type*> types;
  PointerSet seen;
  const auto add = [&](const nr_type* type) {
    if (type != nullptr && type->index > NR_INDEX_NODE && seen.insert(type).second)
      types.push_back(&internal(type));
  };
  for (const nr_type* type : chosen) add(need(type, "type"));
  for (size_t next = 0; next < types.size(); ++next) {
    const Type& type = *types[next];
    add(type.parent);
    for (const auto& field : type.field_list.own()) {
      for_each_key(field->rules(), [&](const std::string& key) { add(lookup_type(key)); });
      for (const nr_any value : {field->default_value, field->owned_choices.raw()}) {
        if (value.kind == NR_OBJECT) walk(value, [&](const Ref<Node>& node) { add(node.type()); });
      }
    }
  }
  std::sort(types.begin(), types.end(), [](const Type* a, const Type* b) {
    return std::lexicographical_compare(a->ancestors, a->ancestors + a->depth + 1, b->ancestors,
                                        b->ancestors + b->depth + 1,
                                        [](const nr_type* left, const nr_type* right) {
                                          return internal(left).key_text < internal(right).key_text;
                                        });
  });
  return types;
}

}  // namespace

void register_schema(std::string_view text, std::string_view origin) {
  const Schema schema = Schema::parse(text);
  // A graph file's table leaves out the types that it has no node of.
  for (const TypeEntry& entry : schema.types) {
    if (!schema.from_graph_file) require_known_keys(schema, entry);
  }
  register_together(origin, Nesting::kJoinsOuter, [&] {
    for (const TypeEntry* entry : registration_order(schema)) {
      // A graph file's table has no defaults, so a type that is registered already says more.
      if (schema.from_graph_file && lookup_type(entry->key) != nullptr) continue;
      keep_wire_kinds(*entry, register_type(Descriptor(*entry).desc));
    }
  });
}

}  // namespace noderef::impl

using namespace noderef::impl;

nr_error* nr_schema_loads(const char* text, size_t size, const char* origin) {
  return noderef::guard([&] {
    register_schema({need(text, size, "text"), size},
                    origin != nullptr && *origin != '\0' ? origin : "a schema");
  });
}

nr_error* nr_schema_dumps(const nr_type* const* types, size_t count, nr_string* out) {
  return noderef::guard([&] {
    need(out, "result pointer");
    Json entries = Json::array();
    for (const Type* type : closure({need(types, count, "list of types"), count}))
      entries.push_back(type_json(*type));
    *out = document_text(
               object_of({{"noderef_schema", kSchemaVersion}, {"types", std::move(entries)}}))
               .release();
  });
}
