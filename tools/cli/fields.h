// Fields and parameters, as `describe` and the lists report them.
#pragma once

#include <span>

#include "generate.h"
#include "json.h"

namespace noderef::cli {

inline std::span<const nr_field* const> fields_of(const nr_type* type) {
  return {type->fields, type->field_count};
}

inline std::span<const nr_field* const> params_of(const nr_function* function) {
  return {function->params, function->param_count};
}

// Borrows the value from the node.
inline nr_any value_of(const nr_object* node, const nr_field* field) {
  nr_any value;
  check(nr_get_at(node, field->index, &value));
  return value;
}

// A name in bold, its doc, and those of the facts that are not empty.
void print_title(const std::string& title, std::string_view doc,
                 std::initializer_list<std::pair<const char*, std::string>> facts);

// A table under a heading, or nothing if there are no fields.
void print_fields(const std::string& heading, std::span<const nr_field* const> fields);

Json fields_json(std::span<const nr_field* const> fields);
Json function_json(const generate::NamedFunction& named);

// Key, parent, origin, doc and traits.
Json type_json(const nr_type* type);

}  // namespace noderef::cli
