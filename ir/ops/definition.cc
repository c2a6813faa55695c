#include "definition.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <span>

#include "attribute_values.h"
#include "messages.h"

namespace noderef::ops {
namespace {

// Holds, for each defined op, the four members of its Signature and its verifier.
nr_attribute_table* signatures() {
  // Opening it twice is harmless, and a static's guard could deadlock with the registry's lock.
  static constinit std::atomic<nr_attribute_table*> cached = nullptr;
  nr_attribute_table* table = cached.load(std::memory_order_acquire);
  if (table == nullptr) {
    check(nr_attribute_table_open("ops.signature", &table));
    cached.store(table, std::memory_order_release);
  }
  return table;
}

std::span<const nr_field* const> fields_of(const nr_type* type) {
  return {type->fields, type->field_count};
}

bool has_value(const nr_any& value) { return value.kind != NR_ABSENT && value.kind != NR_NONE; }

const nr_type* definition_named(const String& name) {
  const nr_type* type = nullptr;
  // Only long strings end in a NUL. Short ones are copied without allocating.
  const bool ends_in_nul = name.size() > NR_INLINE_STRING_SIZE;
  check(nr_type_lookup(ends_in_nul ? name.view().data() : name.str().c_str(), &type));
  const bool defines_op = type != nullptr && nr_is_subtype(type, type_of<Definition>()) &&
                          (type->flags & NR_TYPE_ABSTRACT) == 0 && name == type->key;
  return defines_op ? type : nullptr;
}

// Runs `body`, and says which attribute it failed for.
template <class Body>
auto about_attribute(const nr_type* op, std::string_view key, Body body) {
  try {
    return body();
  } catch (const Error& error) {
    const std::string place = "attribute " + quote(key);
    throw error.at(op != nullptr ? fmt::format("{}, {}", op->key, place) : place);
  }
}

void check_count(const Operation& op, size_t count, int32_t wanted, const char* noun) {
  if (wanted == kAnyNumber || count == static_cast<size_t>(wanted)) return;
  throw Error(NR_ERROR_VALUE,
              fmt::format("{} must have {}, not {}", op.name.view(), counted(wanted, noun), count));
}

Any count_or_none(int32_t count) { return count == kAnyNumber ? Any() : Any(count); }

}  // namespace

OpInfo::OpInfo(const String& name) : OpInfo(definition_named(name)) {}

OpInfo::OpInfo(const nr_type* type) : type_(type) {
  if (type == nullptr) return;
  signature_.extra_attributes = false;
  const nr_any* stored = nr_attribute_get(signatures(), type);
  if (stored == nullptr) return;
  // The verifier, a function or none, makes this an array of nr_any.
  const auto* parts =
      static_cast<const Any*>(nr_array_items(Traits<Array<Any>>::read(*stored).get()));
  signature_ = {parts[0].as<int32_t>(), parts[1].as<int32_t>(), parts[2].as<int32_t>(),
                parts[3].as<bool>()};
  if (!parts[4].is_none()) verifier_ = &Traits<Function>::read(parts[4].raw());
  defined_ = true;
}

const nr_field* OpInfo::field(std::string_view key) const {
  if (type_ == nullptr) return nullptr;
  for (const nr_field* field : fields_of(type_)) {
    if (key == field->name) return field;
  }
  return nullptr;
}

Error OpInfo::no_such_attribute(std::string_view op, std::string_view key,
                                std::vector<std::string> present) const {
  if (type_ != nullptr) {
    for (const nr_field* field : fields_of(type_)) {
      if (key != field->name) present.emplace_back(field->name);
    }
  }
  return {NR_ERROR_KEY,
          fmt::format("{} has no attribute {}{}", op, quote(key), suggestion(key, present))};
}

Ref<Attribute> OpInfo::to_attribute(const String& key, const Any& value) const {
  if (value.is<Attribute>()) return value.as<Attribute>();
  const nr_field* declared = field(key);
  if (declared == nullptr && !signature_.extra_attributes) throw no_such_attribute(type_->key, key);
  return about_attribute(type_, key, [&]() -> Ref<Attribute> {
    if (value.is_none()) {
      if (declared != nullptr && declared->spec->nullable && has_value(declared->default_value)) {
        throw Error(NR_ERROR_VALUE, "cannot be none, since its absence means its default");
      }
      return nullptr;
    }
    if (declared == nullptr) {
      Ref<Attribute> inferred = Attribute::coerce(value);
      if (!inferred) throw Error(NR_ERROR_TYPE, "no attribute holds " + print_brief(value));
      return inferred;
    }
    Any converted;
    check(nr_convert(declared->spec, value.raw(), converted.out()));
    return wrap(declared->spec, converted);
  });
}

Ref<Attribute> OpInfo::default_of(std::string_view key) const {
  const nr_field* declared = field(key);
  if (declared == nullptr || !has_value(declared->default_value)) return nullptr;
  return wrap(declared->spec, Any(share, declared->default_value));
}

Attributes OpInfo::complete(const PlainAttributes& given) const {
  if (type_ == nullptr && Traits<Attributes>::holds(nr_any_object(given.raw()))) {
    return {share, given.raw()};
  }
  std::vector<Attributes::Entry> entries;
  const auto add = [&](const String& key, Ref<Attribute> attribute) {
    if (attribute) entries.push_back({key, std::move(attribute)});
  };
  if (type_ != nullptr) {
    for (const nr_field* declared : fields_of(type_)) {
      const String key = declared->name;
      const Any* value = given.find(key.view());
      add(key, value != nullptr ? to_attribute(key, *value) : default_of(key));
    }
  }
  for (const auto [key, value] : given) {
    if (field(key) == nullptr) add(key, to_attribute(key, value));
  }
  return entries;
}

Ref<Definition> OpInfo::decode(const Attributes& attributes) const {
  if (!signature_.extra_attributes) {
    for (const auto entry : attributes) {
      if (field(entry.key) == nullptr) throw no_such_attribute(type_->key, entry.key);
    }
  }
  std::vector<Any> values;
  values.reserve(type_->field_count);
  for (const nr_field* declared : fields_of(type_)) {
    if (const Any* attribute = attributes.find(declared->name)) {
      values.push_back(about_attribute(type_, declared->name, [&] {
        return unwrap(declared->spec, Traits<Ref<Attribute>>::read(attribute->raw()));
      }));
    } else if (declared->default_value.kind != NR_ABSENT) {
      values.emplace_back(adopt, nr_absent());
    } else if (declared->spec->nullable) {
      values.emplace_back();
    } else {
      throw Error(NR_ERROR_TYPE,
                  fmt::format("{} needs the attribute '{}'", type_->key, declared->name));
    }
  }
  nr_object* node = nullptr;
  check(nr_make_positional(type_, reinterpret_cast<const nr_any*>(values.data()), values.size(),
                           NR_BORROW, &node));
  return {adopt, node};
}

Ref<Definition> OpInfo::verify_without_verifier(const Operation& op) const {
  // Names go into messages and the text form as they are.
  const auto is_blank = [](unsigned char c) { return c <= ' ' || c == 0x7F; };
  if (op.name.empty() || std::ranges::any_of(op.name.view(), is_blank)) {
    throw Error(NR_ERROR_VALUE, "the op name " + quote(op.name) +
                                    " is empty, or has a space or a control character");
  }
  if (type_ == nullptr) return nullptr;
  check_count(op, op.operands.size(), signature_.operands, "operand");
  check_count(op, op.results.size(), signature_.results, "result");
  check_count(op, op.regions.size(), signature_.regions, "region");
  return decode(op.attributes);
}

void OpInfo::verify(const Operation& op) const {
  const Ref<Definition> fields = verify_without_verifier(op);
  if (verifier_ == nullptr) return;
  try {
    (*verifier_)(fields, nr_any_object(&op));
  } catch (const Error& error) {
    throw error.at(type_->key);
  }
}

Ref<Attribute> find_attribute(const String& op, const Attributes& attributes,
                              const Attributes& result_attributes, std::string_view key,
                              const nr_type* type) {
  const Any* found = attributes.find(key);
  if (found == nullptr) found = result_attributes.find(key);
  Ref<Attribute> attribute = found != nullptr ? found->as<Attribute>() : OpInfo(op).default_of(key);
  if (!attribute) {
    std::vector<std::string> present;
    for (const auto entry : attributes) present.push_back(entry.key.str());
    for (const auto entry : result_attributes) present.push_back(entry.key.str());
    throw OpInfo(op).no_such_attribute(op, key, std::move(present));
  }
  if (!nr_is_instance(attribute.raw(), type)) {
    throw Error(NR_ERROR_TYPE, fmt::format("attribute {} of {} is an {}, not an {}", quote(key),
                                           op.view(), attribute.type_key(), type->key));
  }
  return attribute;
}

void define(const nr_type* definition, const Signature& signature,
            const Optional<Function>& verifier, bool replace) {
  if (definition == type_of<Definition>() || !nr_is_subtype(definition, type_of<Definition>())) {
    throw Error(NR_ERROR_TYPE, fmt::format("{} cannot define an op: it is not a subtype of {}",
                                           definition->key, Definition::nr_key));
  }
  if (std::min({signature.operands, signature.results, signature.regions}) < kAnyNumber) {
    throw Error(NR_ERROR_VALUE, fmt::format("{}: a count cannot be negative", definition->key));
  }
  for (const nr_field* field : fields_of(definition)) {
    about_attribute(definition, field->name, [&] { return attribute_type_for(field->spec); });
  }
  const Array<Any> parts{signature.operands, signature.results, signature.regions,
                         signature.extra_attributes, verifier};
  try {
    check(nr_attribute_set(signatures(), definition, nr_any_object(parts.raw()), replace));
  } catch (const Error& error) {
    if (error.kind() != NR_ERROR_CONFLICT) throw;
    const std::string_view origin = definition->origin;
    throw Error(NR_ERROR_CONFLICT, fmt::format("the op {} is already defined{}{}", definition->key,
                                               origin.empty() ? "" : " by ", origin));
  }
}

Attributes attributes_of(const Ref<Definition>& fields) {
  const OpInfo info(fields.type());
  if (!info.is_defined()) {
    throw Error(NR_ERROR_KEY, fmt::format("the op {} is not registered: call register_op or "
                                          "ops.define for it first",
                                          fields.type_key()));
  }
  std::vector<Attributes::Entry> entries;
  for (const nr_field* field : fields_of(fields.type())) {
    const String key = field->name;
    if (Ref<Attribute> attribute = info.to_attribute(key, get(fields, field->name))) {
      entries.push_back({key, std::move(attribute)});
    }
  }
  return entries;
}

Array<String> op_names() {
  std::vector<String> names;
  for (const String& key : type_keys()) {
    if (definition_named(key) != nullptr) names.push_back(key);
  }
  return names;
}

Map<String, Any> describe(const String& name) {
  const OpInfo info(name);
  if (info.type() == nullptr) {
    std::vector<std::string> known;
    for (const String& other : op_names()) known.push_back(other.str());
    throw Error(NR_ERROR_KEY, "no op " + quote(name) + " is registered" + suggestion(name, known));
  }
  std::vector<Any> attributes;
  for (const nr_field* field : fields_of(info.type())) {
    const bool is_required = field->default_value.kind == NR_ABSENT;
    attributes.emplace_back(
        Map<String, Any>{{"name", field->name},
                         {"type", field->spec->text},
                         {"kind", attribute_type_for(field->spec)->key},
                         {"doc", field->doc},
                         {"required", is_required && !field->spec->nullable},
                         {"default", is_required ? Any() : Any(share, field->default_value)}});
  }
  return {{"name", name},
          {"doc", info.type()->doc},
          {"origin", info.type()->origin},
          {"operands", count_or_none(info.signature().operands)},
          {"results", count_or_none(info.signature().results)},
          {"regions", count_or_none(info.signature().regions)},
          {"extra_attributes", info.signature().extra_attributes},
          {"attributes", Array<Any>(attributes)}};
}

}  // namespace noderef::ops
