#include "json/schema_entry.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "json/graph.h"
#include "json/tree.h"

namespace noderef::impl {
namespace {

// Reads an object's members, and refuses any that nobody asked for.
class MemberReader {
 public:
  explicit MemberReader(const Json& object) : object_(object) {
    if (!object.is_object())
      fail(NR_ERROR_FORMAT, "expected an object, got {}", describe_json(object));
  }

  const Json* find(const char* name) {
    asked_.push_back(name);
    const auto found = object_.find(name);
    return found != object_.end() ? &*found : nullptr;
  }

  Json value(const char* name) {
    const Json* member = find(name);
    return member != nullptr ? *member : Json();
  }

  std::string text(const char* name) {
    const Json* member = typed(name, &Json::is_string, "a string");
    std::string text = member != nullptr ? member->get<std::string>() : "";
    // It would end there in the C ABI.
    if (text.find('\0') != std::string::npos) fail(NR_ERROR_FORMAT, "'{}' holds a NUL", name);
    return text;
  }

  std::string name(const char* member, bool (*is_valid)(std::string_view), bool required) {
    std::string name = text(member);
    if (name.empty() && required) {
      finish();  // It may only be misspelt.
      fail(NR_ERROR_FORMAT, "'{}' is missing", member);
    }
    if (!name.empty() && !is_valid(name))
      fail(NR_ERROR_FORMAT, "{} cannot be a '{}'", in_quotes(name), member);
    return name;
  }

  uint32_t size(const char* name, uint32_t least) {
    const Json* member = typed(name, &Json::is_number_unsigned, "a whole number");
    if (member != nullptr && member->get<uint64_t>() < least)
      fail(NR_ERROR_FORMAT, "'{}' must be at least {}", name, least);
    return member != nullptr ? std::min<uint64_t>(member->get<uint64_t>(), UINT32_MAX) : 0;
  }

  template <class Names>
  uint32_t flags(const Names& names) {
    uint32_t flags = 0;
    for (const auto& [name, flag] : names) {
      const Json* member = typed(name, &Json::is_boolean, "true or false");
      if (member != nullptr && member->template get<bool>()) flags |= flag;
    }
    return flags;
  }

  std::span<const Json> list(const char* name) {
    const Json* member = typed(name, &Json::is_array, "a list");
    return member != nullptr ? std::span(member->get_ref<const Json::array_t&>())
                             : std::span<const Json>();
  }

  void finish() const {
    for (const auto& member : object_.items()) {
      if (std::find(asked_.begin(), asked_.end(), member.key()) != asked_.end()) continue;
      const std::string hint = did_you_mean(member.key(), asked_);
      fail(NR_ERROR_FORMAT, "{} means nothing here.{}", in_quotes(member.key()),
           !hint.empty() ? hint : fmt::format(" These do: {}", fmt::join(asked_, ", ")));
    }
  }

 private:
  const Json* typed(const char* name, bool (Json::*is_right)() const noexcept, const char* wanted) {
    const Json* member = find(name);
    if (member == nullptr || member->is_null()) return nullptr;
    if (!(member->*is_right)())
      fail(NR_ERROR_FORMAT, "'{}' must be {}, not {}", name, wanted, describe_json(*member));
    return member;
  }

  const Json& object_;
  std::vector<const char*> asked_;
};

// What to call an entry in a message, before it has been read.
std::string title(const char* noun, const Json& entry, const char* member, size_t position) {
  const bool named = entry.is_object() && entry.contains(member) && entry[member].is_string();
  return named ? fmt::format("{} {}", noun, in_quotes(entry[member].get<std::string>()))
               : fmt::format("{} {}", noun, position);
}

template <class Entry>
std::vector<Entry> read_entries(std::span<const Json> list, const char* noun,
                                const char* name_member, Entry (*read)(const Json&)) {
  std::vector<Entry> entries;
  for (const Json& entry : list) {
    try {
      entries.push_back(read(entry));
    } catch (const Error& error) {
      throw error.at(title(noun, entry, name_member, entries.size()));
    }
  }
  return entries;
}

FieldEntry read_field_entry(const Json& json) {
  MemberReader members(json);
  FieldEntry field;
  field.doc = members.text("doc");
  field.was = members.name("was", is_identifier, false);
  field.wire = members.text("wire");
  field.flags = members.flags(kFieldFlagNames);
  field.min_size = members.size("min_size", 0);
  field.max_size = members.size("max_size", 1);
  field.min = members.value("min");
  field.max = members.value("max");
  field.choices = members.value("choices");
  if (!field.choices.is_null() && (!field.choices.is_array() || field.choices.empty()))
    fail(NR_ERROR_FORMAT, "'choices' must be a list of at least one value");
  if (const Json* fallback = members.find("default")) {
    field.default_value = *fallback;
    field.flags |= NR_FIELD_HAS_DEFAULT;
  }
  const std::string spec = members.text("type");
  field.name = members.name("name", is_identifier, true);
  members.finish();
  if (spec.empty()) fail(NR_ERROR_FORMAT, "'type' is missing");
  field.spec = &parse_spec(spec);
  return field;
}

TypeEntry read_type_entry(const Json& json) {
  MemberReader members(json);
  TypeEntry type;
  type.parent = members.name("parent", is_type_key, false);
  if (type.parent.empty()) type.parent = "Node";
  type.doc = members.text("doc");
  type.was = members.name("was", is_type_key, false);
  type.flags = members.flags(kTypeFlagNames);
  for (const Json& name : members.list("retired")) {
    if (!name.is_string() || !is_identifier(name.get_ref<const std::string&>()))
      fail(NR_ERROR_FORMAT, "'retired' lists names, not {}", describe_json(name));
    type.retired.push_back(name.get<std::string>());
  }
  type.fields = read_entries(members.list("fields"), "field", "name", read_field_entry);
  type.key = members.name("key", is_type_key, true);
  members.finish();
  return type;
}

}  // namespace

Schema::Schema(const Json& list) {
  if (!list.is_array())
    fail(NR_ERROR_FORMAT, "'types' must be a list, not {}", describe_json(list));
  types = read_entries(list.get_ref<const Json::array_t&>(), "type", "key", read_type_entry);
  for (const TypeEntry& type : types) {
    if (!positions_.emplace(type.key, positions_.size()).second) {
      fail(NR_ERROR_FORMAT, "the type {} is declared twice", type.key);
    }
  }
  // Each type has tables of all its fields, so a few bytes that name a parent can cost a lot.
  constexpr size_t kMaxTotalFields = size_t{1} << 20U;
  size_t total = 0;
  for (const TypeEntry& type : types) {
    for (const TypeEntry* entry : lineage(type)) total += entry->fields.size();
  }
  if (total > kMaxTotalFields) {
    fail(NR_ERROR_VALUE,
         "the types have {} fields in all, inherited ones included: the limit is {}", total,
         kMaxTotalFields);
  }
}

Schema Schema::parse(std::string_view text) {
  text = file_content(text);
  const std::vector<Member> members = top_level_members(text);
  const Member* graph_version = find_member(members, "noderef");
  const Member* types = find_member(members, "types");
  if (graph_version != nullptr && types != nullptr) {
    check_version(*graph_version, kGraphVersion);
    // Only the table is parsed, in its place, so that errors name the file's own lines.
    std::string table(text.substr(0, types->value.data() - text.data()));
    std::ranges::replace_if(table, [](char c) { return c != '\n'; }, ' ');
    Schema schema(parse_document(table.append(types->value)));
    schema.from_graph_file = true;
    return schema;
  }
  if (const Member* version = find_member(members, "noderef_schema"))
    check_version(*version, kSchemaVersion);
  const Json document = parse_document(text);
  if (types == nullptr) fail(NR_ERROR_FORMAT, "a schema is an object with a list of 'types'");
  MemberReader reader(document);
  reader.find("noderef_schema");
  const Json* list = reader.find("types");
  reader.finish();
  return Schema(*list);
}

const TypeEntry* Schema::find(const std::string& key) const {
  const auto found = positions_.find(key);
  return found != positions_.end() ? &types[found->second] : nullptr;
}

std::vector<const TypeEntry*> Schema::lineage(const TypeEntry& type) const {
  std::vector<const TypeEntry*> entries;
  for (const TypeEntry* entry = &type; entry != nullptr; entry = find(entry->parent)) {
    if (entries.size() == NR_MAX_TYPE_DEPTH) {
      fail(NR_ERROR_FORMAT, "{} is its own ancestor, or has more than {}", type.key,
           NR_MAX_TYPE_DEPTH - 1);
    }
    entries.insert(entries.begin(), entry);
  }
  return entries;
}

std::vector<const FieldEntry*> Schema::all_fields(const TypeEntry& type) const {
  std::vector<const FieldEntry*> fields;
  for (const TypeEntry* entry : lineage(type)) {
    for (const FieldEntry& field : entry->fields) fields.push_back(&field);
  }
  return fields;
}

std::vector<FieldShape> shapes_of(const std::vector<const FieldEntry*>& fields) {
  std::vector<FieldShape> shapes;
  shapes.reserve(fields.size());
  for (const FieldEntry* field : fields) {
    shapes.push_back(
        {field->name, field->was, field->spec, (field->flags & NR_FIELD_HAS_DEFAULT) != 0});
  }
  return shapes;
}

Descriptor::Descriptor(const TypeEntry& entry) {
  for (const FieldEntry& field : entry.fields) {
    const auto value = [&](const Json& json) {
      try {
        return values.emplace_back(from_tree(json)).raw();
      } catch (const Error& error) {
        throw error.at(fmt::format("{}, field '{}'", entry.key, field.name));
      }
    };
    const bool null_pointer = field.spec->stored_as == NR_KIND_POINTER &&
                              (field.flags & NR_FIELD_HAS_DEFAULT) != 0 &&
                              field.default_value.is_null();
    fields.push_back(
        {sizeof(nr_field_desc), field.name.c_str(), field.spec->text, field.doc.c_str(),
         field.flags, 0, null_pointer ? nr_any_pointer(nullptr) : value(field.default_value),
         value(field.min), value(field.max), cast<nr_array>(value(field.choices).as.object),
         field.min_size, field.max_size, field.was.c_str()});
  }
  for (const std::string& name : entry.retired) retired.push_back(name.c_str());
  desc.size = sizeof desc;
  desc.key = entry.key.c_str();
  desc.parent = entry.parent.c_str();
  desc.doc = entry.doc.c_str();
  desc.flags = entry.flags;
  desc.fields = fields.data();
  desc.field_count = fields.size();
  desc.was = entry.was.c_str();
  desc.retired = retired.data();
  desc.retired_count = retired.size();
}

}  // namespace noderef::impl
