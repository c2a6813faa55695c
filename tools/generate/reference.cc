#include "reference.h"

#include <fmt/format.h>

#include <span>

#include "noderef/print.h"

namespace noderef::generate {
namespace {

struct Trait {
  uint32_t flag;
  const char* name;
};

std::vector<std::string> names_of(uint32_t flags, std::initializer_list<Trait> traits) {
  std::vector<std::string> names;
  for (const Trait& trait : traits) {
    if ((flags & trait.flag) != 0) names.emplace_back(trait.name);
  }
  return names;
}

std::string bounds_of(const nr_field* field) {
  const bool has_min = field->min.kind != NR_NONE;
  const bool has_max = field->max.kind != NR_NONE;
  if (has_min && has_max) return print_brief(field->min) + " to " + print_brief(field->max);
  if (has_min) return ">= " + print_brief(field->min);
  return has_max ? "<= " + print_brief(field->max) : "";
}

std::string lengths_of(const nr_field* field) {
  if (field->max_size == UINT32_MAX) {
    return field->min_size != 0 ? fmt::format("length >= {}", field->min_size) : "";
  }
  if (field->min_size == field->max_size) return fmt::format("length {}", field->min_size);
  return fmt::format("length {} to {}", field->min_size, field->max_size);
}

std::string choices_of(const nr_field* field) {
  std::vector<std::string> choices;
  if (field->choices != nullptr) {
    for (size_t index = 0; index < field->choices->size; ++index) {
      choices.push_back(print_brief(nr_array_item(field->choices, index)));
    }
  } else {
    const nr_spec* spec = field->spec;
    while (spec->item != nullptr) spec = spec->item;
    for (const nr_enum_member& member : std::span(spec->members, spec->member_count)) {
      choices.emplace_back(member.name);
    }
  }
  return choices.empty() ? "" : "one of " + join(choices);
}

}  // namespace

std::vector<std::string> traits_of(const nr_type* type) {
  return names_of(type->flags, {{NR_TYPE_ABSTRACT, "abstract"},
                                {NR_TYPE_VARIABLE, "variable"},
                                {NR_TYPE_UNIQUED, "uniqued"},
                                {NR_TYPE_SCOPE, "scope"}});
}

std::vector<std::string> traits_of(const nr_field* field) {
  return names_of(
      field->flags,
      {{NR_FIELD_IGNORED, "ignored"}, {NR_FIELD_BINDS, "binds"}, {NR_FIELD_DEFINES, "defines"}});
}

std::vector<std::string> rules_of(const nr_field* field) {
  std::vector<std::string> rules = traits_of(field);
  rules.insert(rules.end(), {bounds_of(field), lengths_of(field), choices_of(field)});
  if (field->was != nullptr) rules.push_back(fmt::format("was {}", field->was));
  std::erase(rules, "");
  return rules;
}

std::string default_of(const nr_field* field) {
  return field->default_value.kind == NR_ABSENT ? "" : print_brief(field->default_value);
}

std::string short_spec(const nr_spec* spec) {
  const char* mark = spec->nullable && spec->kind != NR_KIND_ANY ? "?" : "";
  if (spec->kind == NR_KIND_ENUM) return fmt::format("Enum<{}>{}", spec->key, mark);
  if (spec->map_key != nullptr) {
    return fmt::format("Map<{}, {}>{}", short_spec(spec->map_key), short_spec(spec->item), mark);
  }
  if (spec->item != nullptr) return fmt::format("Array<{}>{}", short_spec(spec->item), mark);
  return spec->text;
}

std::string signature_of(std::string_view name, const nr_function* function) {
  std::vector<std::string> params;
  for (const nr_field* param : std::span(function->params, function->param_count)) {
    const std::string fallback = default_of(param);
    params.push_back(fmt::format("{}: {}{}{}", param->name, short_spec(param->spec),
                                 fallback.empty() ? "" : " = ", fallback));
  }
  if ((function->flags & NR_FUNCTION_VARIADIC) != 0) params.emplace_back("...");
  return fmt::format("{}({}){}", name, join(params),
                     function->result != nullptr ? " -> " + short_spec(function->result) : "");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

}  // namespace noderef::generate
