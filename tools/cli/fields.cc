#include "fields.h"

#include "reference.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {

void print_title(const std::string& title, std::string_view doc,
                 std::initializer_list<std::pair<const char*, std::string>> facts) {
  write_line(styled(title, Style::kBold));
  write_paragraph(doc, "  ");
  Table table({{.style = Style::kDim}, {}}, "  ");
  for (const auto& [name, text] : facts) {
    if (!text.empty()) table.add({name, text});
  }
  if (!table.empty()) write_line();
  table.print();
}

void print_fields(const std::string& heading, std::span<const nr_field* const> fields) {
  if (fields.empty()) return;
  Table table({{.style = Style::kName, .title = "name"},
               {.title = "type"},
               {.title = "default"},
               {.title = "description"}},
              "  ");
  for (const nr_field* field : fields) {
    const std::string fallback = generate::default_of(field);
    const std::string rules = generate::join(generate::rules_of(field), "; ");
    const std::string description = field->doc + (rules.empty() ? "" : " (" + rules + ")");
    table.add({field->name, generate::short_spec(field->spec),
               fallback.empty() ? "required" : fallback,
               generate::join(generate::wrap(description, SIZE_MAX), " ")});
  }
  write_heading(heading);
  table.print();
}

Json fields_json(std::span<const nr_field* const> fields) {
  Json list = Json::array();
  for (const nr_field* field : fields) {
    const bool required = field->default_value.kind == NR_ABSENT;
    Json json = Json::object({{"name", field->name},
                              {"type", field->spec->text},
                              {"doc", field->doc},
                              {"traits", generate::traits_of(field)},
                              {"required", required}});
    if (!required) json.set("default", Json::literal(field->default_value));
    if (field->min.kind != NR_NONE) json.set("min", Json::summary(field->min));
    if (field->max.kind != NR_NONE) json.set("max", Json::summary(field->max));
    if (field->min_size != 0) json.set("min_size", size_t{field->min_size});
    if (field->max_size != UINT32_MAX) json.set("max_size", size_t{field->max_size});
    if (field->choices != nullptr) {
      Json choices = Json::array();
      for (size_t index = 0; index < field->choices->size; ++index) {
        choices.push(Json::literal(nr_array_item(field->choices, index)));
      }
      json.set("choices", choices);
    }
    if (field->was != nullptr) json.set("was", field->was);
    list.push(json);
  }
  return list;
}

Json function_json(const generate::NamedFunction& named) {
  const nr_function* function = named.function;
  return Json::object({{"name", named.name},
                       {"origin", short_origin(function->origin)},
                       {"doc", function->doc},
                       {"params", fields_json(params_of(function))},
                       {"variadic", (function->flags & NR_FUNCTION_VARIADIC) != 0},
                       {"result", function->result != nullptr ? function->result->text : nullptr}});
}

Json type_json(const nr_type* type) {
  return Json::object({{"key", type->key},
                       {"parent", type->parent != nullptr ? type->parent->key : nullptr},
                       {"origin", short_origin(type->origin)},
                       {"doc", type->doc},
                       {"traits", generate::traits_of(type)}});
}

}  // namespace noderef::cli
