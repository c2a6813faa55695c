#include "types/type.h"

#include <unordered_set>

#include "structure/equal.h"
#include "types/name_table.h"

namespace noderef::impl {
namespace {

constexpr uint32_t kInheritedTypeFlags = NR_TYPE_VARIABLE | NR_TYPE_UNIQUED | NR_TYPE_SCOPE;
constexpr uint32_t kDeclaredTypeFlags = kInheritedTypeFlags | NR_TYPE_ABSTRACT;
constexpr uint32_t kDeclaredFieldFlags = NR_FIELD_IGNORED | kBindingFlags;

uint32_t round_up(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

void add_scalar(std::vector<ScalarWord>& words, const Field& field) {
  for (uint32_t at = field.offset; at < field.offset + size_of_kind(field.stored_as); ++at) {
    if (words.empty() || words.back().offset != at / 8 * 8) words.push_back({at / 8 * 8, 0});
    words.back().mask |= uint64_t{0xFF} << (at % 8 * 8);
  }
}

bool needs_sealing(const Field& field) {
  return field.has_limits || field.stored_as >= NR_KIND_STRING || field.rules().is_real() ||
         field.stored_as == NR_KIND_BOOL || field.stored_as == NR_KIND_ENUM;
}

void index_field(Type& type, const Field& field) {
  FieldGroup& group = field.is_ignored() ? type.ignored : type.compared;
  const Slot slot = {field.offset, static_cast<uint16_t>(field.index), field.stored_as,
                     static_cast<uint8_t>(field.flags)};
  if (field.stored_as == NR_KIND_STRING) {
    group.string_offsets.push_back(field.offset);
    if (type.name_field == nullptr || field.name_text == "name" || field.name_text == "name_hint") {
      type.name_field = &field;
    }
  } else if (field.stored_as > NR_KIND_STRING) {
    group.children.push_back(slot);
    type.children.push_back(slot);
  } else {
    add_scalar(group.scalars, field);
  }
  if (field.stored_as >= NR_KIND_STRING) {
    (field.stored_as == NR_KIND_ANY ? type.any_offsets : type.reference_offsets)
        .push_back(field.offset);
  }
  if (needs_sealing(field)) type.sealed_fields.push_back(&field);
  if ((field.flags & kBindingFlags) != 0) type.initial_tag |= NR_HAS_BINDERS;
}

void read_names(Type& type, const nr_type_desc& desc) {
  type.key_text = desc.key;
  type.doc_text = desc.doc != nullptr ? desc.doc : "";
  type.was_text = desc.was != nullptr ? desc.was : "";
  if (!is_utf8(type.doc_text)) fail(NR_ERROR_VALUE, "{}: the doc is not UTF-8", desc.key);
  if (!type.was_text.empty() && !is_type_key(type.was_text)) {
    fail(NR_ERROR_VALUE, "{}: the former key {} is not a type key", desc.key, in_quotes(desc.was));
  }
  need(desc.retired, desc.retired_count, "list of retired fields");
  for (const char* name : std::span(desc.retired, desc.retired_count)) {
    if (!is_identifier(need(name, "name of a retired field"))) {
      fail(NR_ERROR_VALUE, "{}: the retired name {} is not an identifier", desc.key,
           in_quotes(name));
    }
    type.retired_names.emplace_back(name);
  }
  for (const std::string& name : type.retired_names) type.retired_list.push_back(name.c_str());
  type.key = type.key_text.c_str();
  type.doc = type.doc_text.c_str();
  type.was = type.was_text.empty() ? nullptr : type.was_text.c_str();
  type.retired = type.retired_list.data();
  type.retired_count = type.retired_list.size();
  type.key_hash = hash_bytes(type.key_text);
}

// Refuses renames that would leave an old file with two readings.
void check_former_names(const Type& type) {
  std::unordered_set<std::string_view> former;
  for (const Field* field : type.all_fields()) {
    if (field->was == nullptr) continue;
    if (!former.insert(field->was_text).second) {
      fail(NR_ERROR_CONFLICT, "{}: two fields say that they were '{}': use an upgrade function",
           type.key, field->was);
    }
    const Field* next = type.field_list.find(field->was_text);
    for (size_t steps = 0; next != nullptr && next != field && steps < type.field_count; ++steps) {
      next = type.field_list.find(next->was_text);
    }
    if (next == field && field->was_text != field->name_text) {
      fail(NR_ERROR_CONFLICT,
           "{}: '{}' and '{}' trade names, so old files would look like new ones: pick new names",
           type.key, field->name, field->was);
    }
  }
}

// What differs between two fields of one name and place, or "".
std::string field_difference(const Field& known, const Field& offered, bool rules) {
  const auto differ = [](nr_any a, nr_any b) {
    if (a.kind == NR_ABSENT || b.kind == NR_ABSENT) return a.kind != b.kind;
    return !values_equal(a, b, NR_EXACT | NR_FREE_VARS_BY_NAME);
  };
  if (std::string_view(known.spec->text) != offered.spec->text) {
    return fmt::format("is {} there and {} here", known.spec->text, offered.spec->text);
  }
  if (((known.flags ^ offered.flags) & kDeclaredFieldFlags) != 0) {
    return "differs in ignored, binds or defines";
  }
  if (!rules) return "";
  if (differ(known.default_value, offered.default_value)) return "has another default";
  if (differ(known.min, offered.min) || differ(known.max, offered.max) ||
      differ(known.owned_choices.raw(), offered.owned_choices.raw()) ||
      known.min_size != offered.min_size || known.max_size != offered.max_size) {
    return "has other bounds, choices or sizes";
  }
  return known.was_text != offered.was_text ? "has another former name" : "";
}

}  // namespace

std::string schema_difference(const Type& known, const Type& offered, bool rules) {
  if (known.parent != offered.parent) {
    return fmt::format("its parent is {} there and {} here",
                       known.parent != nullptr ? known.parent->key : "none", offered.parent->key);
  }
  for (const Field* field : known.all_fields()) {
    if (offered.field_list.find(field->name_text) == nullptr) {
      return fmt::format("field '{}' is there but not here", field->name);
    }
  }
  for (const Field* field : offered.all_fields()) {
    const Field* other = known.field_list.find(field->name_text);
    if (other == nullptr) return fmt::format("field '{}' is here but not there", field->name);
    const std::string difference =
        other->index == field->index
            ? field_difference(*other, *field, rules)
            : fmt::format("is number {} there and {} here", other->index + 1, field->index + 1);
    if (!difference.empty()) return fmt::format("field '{}' {}", field->name, difference);
  }
  if (((known.flags ^ offered.flags) & kDeclaredTypeFlags) != 0) {
    return "it differs in abstract, variable, uniqued or scope";
  }
  if (rules &&
      (known.was_text != offered.was_text || known.retired_names != offered.retired_names)) {
    return "it has another former key or other retired fields";
  }
  return "";
}

std::unique_ptr<Type> build_type(const nr_type_desc& desc, const Type& parent, bool stand_in) {
  if (!is_type_key(need(desc.key, "type key"))) {
    fail(NR_ERROR_VALUE, "{} is not a type key, which is names joined by dots, such as demo.Add",
         in_quotes(desc.key));
  }
  if (parent.index < NR_INDEX_NODE) {
    fail(NR_ERROR_TYPE, "{} cannot derive from {}, which is not a node type", desc.key, parent.key);
  }
  if (parent.depth + 1 == NR_MAX_TYPE_DEPTH) {
    fail(NR_ERROR_VALUE, "{} has more than {} ancestors", desc.key, NR_MAX_TYPE_DEPTH - 1);
  }
  auto type = std::make_unique<Type>();
  read_names(*type, desc);
  // A stand-in's fields match types by these names, and read what matches as a built-in object.
  for (const nr_type* builtin : std::span(nr_type_table, NR_INDEX_NODE + 1)) {
    if (type->was_text == builtin->key || (stand_in && type->key_text == builtin->key))
      fail(NR_ERROR_CONFLICT, "{} cannot take the place of the built-in {}", desc.key,
           builtin->key);
  }
  type->parent = &parent;
  type->depth = parent.depth + 1;
  type->flags = (desc.flags & kDeclaredTypeFlags) | (parent.flags & kInheritedTypeFlags);
  if (type->is(NR_TYPE_VARIABLE) && type->is(NR_TYPE_UNIQUED)) {
    fail(NR_ERROR_VALUE, "{} cannot be both a variable and uniqued", desc.key);
  }
  type->fingerprint = mix(mix(type->key_hash, parent.fingerprint), type->flags);
  if (stand_in) type->flags |= NR_TYPE_STAND_IN;

  type->field_list.inherit(parent.field_list);
  uint32_t size = parent.instance_size;
  for (const nr_field_desc& field_desc : read_field_descs(desc.fields, desc.field_count)) {
    Field& field = type->field_list.add(field_desc, stand_in, desc.key, "field");
    field.offset = round_up(size, alignment_of_kind(field.stored_as));
    size = field.offset + size_of_kind(field.stored_as);
    for (const uint64_t part : {hash_bytes(field.name), hash_bytes(field.spec->text),
                                uint64_t{field.flags & kDeclaredFieldFlags}}) {
      type->fingerprint = mix(type->fingerprint, part);
    }
  }
  type->instance_size = round_up(size, 8);
  type->fields = type->field_list.raw();
  type->field_count = type->all_fields().size();
  check_former_names(*type);
  for (const Field* field : type->all_fields()) index_field(*type, *field);

  if (type->is(NR_TYPE_VARIABLE)) type->initial_tag |= NR_HAS_VARIABLES;
  type->is_constructible = !type->is(NR_TYPE_ABSTRACT);
  type->is_plain_data =
      type->reference_offsets.empty() && type->any_offsets.empty() && !type->is(NR_TYPE_UNIQUED);
  return type;
}

void require_same_schema(const Type& known, const Type& offered, bool rules) {
  const std::string difference = schema_difference(known, offered, rules);
  if (difference.empty()) return;
  const RegistryLock lock;
  fail(NR_ERROR_CONFLICT, "{} is registered by {}, and {} declares it differently: {}", known.key,
       origin_text(known.origin), *current_origin() != '\0' ? current_origin() : "this code",
       difference);
}

void require_layout(const Type& type, const nr_type_desc& desc) {
  size_t position = type.parent->field_count;
  for (const nr_field_desc& stated : read_field_descs(desc.fields, desc.field_count)) {
    const Field& field = type.field(position++);
    if (stated.offset != 0 && stated.offset != field.offset) {
      fail(NR_ERROR_CONFLICT, "{}, field '{}': the client has it at offset {}, the library at {}",
           type.key, field.name, stated.offset, field.offset);
    }
  }
  if (desc.instance_size != 0 && desc.instance_size != type.instance_size) {
    fail(NR_ERROR_CONFLICT,
         "{} takes {} bytes in the client and {} in the library: is every member a field?",
         type.key, desc.instance_size, type.instance_size);
  }
}

}  // namespace noderef::impl
