#include "command.h"
#include "errors.h"
#include "fields.h"
#include "noderef/function.h"
#include "operations.h"
#include "reference.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

using generate::join;

std::vector<std::string> subtypes_of(const nr_type* type) {
  std::vector<std::string> keys;
  for (const std::string& key : registered_keys()) {
    if (find_type(key.c_str())->parent == type) keys.push_back(key);
  }
  return keys;
}

std::vector<generate::NamedFunction> methods_of(const nr_type* type) {
  nr_array* names = nullptr;
  check(nr_method_names(type, &names));
  std::vector<generate::NamedFunction> methods;
  for (const String& name : Array<String>(adopt, names)) {
    methods.push_back({name.str(), Function::method(type, name.str().c_str()).get()});
  }
  return methods;
}

// Nearest first, up to Node.
std::vector<std::string> ancestors_of(const nr_type* type) {
  std::vector<std::string> keys;
  for (uint32_t depth = type->depth; depth > 1; --depth) {
    keys.emplace_back(type->ancestors[depth - 1]->key);
  }
  return keys;
}

std::vector<std::string> hooks_of(const nr_type* type) {
  static constexpr const char* kNames[NR_HOOK_COUNT] = {"verify", "coerce", "print", "upgrade"};
  std::vector<std::string> hooks;
  for (int hook = 0; hook < NR_HOOK_COUNT; ++hook) {
    if (nr_type_hook(type, static_cast<nr_hook>(hook)) != nullptr) hooks.emplace_back(kNames[hook]);
  }
  return hooks;
}

std::vector<std::string> retired_of(const nr_type* type) {
  return {type->retired, type->retired + type->retired_count};
}

Json whole_type_json(const nr_type* type) {
  Json methods = Json::array();
  for (const generate::NamedFunction& method : methods_of(type))
    methods.push(function_json(method));
  Json json = type_json(type);
  json.set("ancestors", ancestors_of(type));
  json.set("subtypes", subtypes_of(type));
  json.set("hooks", hooks_of(type));
  json.set("was", type->was);
  json.set("retired", retired_of(type));
  json.set("fields", fields_json(fields_of(type)));
  json.set("methods", methods);
  if (is_op(type)) OpSignature(type->key).add_to(json);
  return json;
}

std::string op_facts(const nr_type* type) {
  const OpSignature op(type->key);
  return fmt::format("operands: {}, results: {}, regions: {}; other attributes are {}",
                     op.count("operands"), op.count("results"), op.count("regions"),
                     op.keeps_extra_attributes() ? "kept" : "refused");
}

void print_type(const nr_type* type) {
  const bool op = is_op(type);
  print_title(type->key, type->doc,
              {{"extends", join(ancestors_of(type), " < ")},
               {"op", op ? op_facts(type) : ""},
               {"traits", join(generate::traits_of(type))},
               {"hooks", join(hooks_of(type))},
               {"origin", short_origin(type->origin)},
               {"was", type->was != nullptr ? type->was : ""},
               {"retired", join(retired_of(type))},
               {"subtypes", join(subtypes_of(type))}});
  print_fields(op ? "Attributes" : "Fields", fields_of(type));

  Table methods({{.style = Style::kName}, {}}, "  ");
  for (const auto& [name, function] : methods_of(type)) {
    methods.add({generate::signature_of(name, function), first_sentence(function->doc)});
  }
  if (!methods.empty()) write_heading("Methods");
  methods.print();
}

void print_function(const std::string& name, const nr_function* function) {
  print_title(generate::signature_of(name, function), function->doc,
              {{"origin", short_origin(function->origin)}});
  print_fields("Parameters", params_of(function));
}

std::string resolve(const std::string& name) {
  const nr_type* built_in = nullptr;
  check(nr_type_lookup(name.c_str(), &built_in));
  if (built_in != nullptr) return name;
  std::vector<std::string> names = registered_keys();
  // A type comes before functions that merely end in its name.
  std::string whole =
      nr_function_lookup(name.c_str()) != nullptr ? name : resolve_name(name, names);
  for (std::string& function : registered_functions()) names.push_back(std::move(function));
  if (whole.empty()) whole = resolve_name(name, names);
  if (whole.empty()) {
    fail("no type, function or op is called '{}'.{}", name,
         did_you_mean(name, names, " See 'noderef types'."));
  }
  return whole;
}

Status run(const Invocation& invocation) {
  const std::string name = resolve(invocation.operands[0]);
  const nr_type* type = nullptr;
  check(nr_type_lookup(name.c_str(), &type));
  // A type's constructor may be registered under its key.
  const nr_function* function = nr_function_lookup(name.c_str());
  if (invocation.has(kJson)) {
    Json json = type != nullptr ? whole_type_json(type) : function_json({name, function});
    if (type != nullptr && function != nullptr)
      json.set("function", function_json({name, function}));
    json.print();
    return Status::kFine;
  }
  if (type != nullptr) print_type(type);
  if (type != nullptr && function != nullptr) write_line();
  if (function != nullptr) print_function(name, function);
  return Status::kFine;
}

}  // namespace

extern const Command kDescribeCommand = {
    .name = "describe",
    .operands = {"NAME"},
    .summary = "Show a type, a function or an op in full.",
    .details =
        "A type comes with its fields, their defaults and bounds, its subtypes, its methods and "
        "its origin. The last parts of a name are enough if no other name ends in them.",
    .options = {kJson},
    .examples = {"describe relay.attrs.Conv2DAttrs", "describe StructInfoLCA"},
    .run = run};

}  // namespace noderef::cli
