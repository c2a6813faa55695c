#include "generate.h"

#include <algorithm>

#include "command.h"
#include "errors.h"
#include "files.h"
#include "reference.h"
#include "registry.h"

namespace noderef::cli {
namespace {

constexpr Option kPackage = {"--package", "NAME",
                             "The name of the package or module, or the manual's title."};

constexpr Option kDocumented = {"--documented", nullptr,
                                "Leave out types that have a field with no doc."};

bool lacks_docs(const nr_type* type) {
  return std::ranges::any_of(generate::own_fields(type),
                             [](const nr_field* field) { return *field->doc == '\0'; });
}

const generate::Language& find_language(const std::string& name) {
  std::vector<std::string> names;
  for (const generate::Language& language : generate::languages()) {
    if (name == language.name) return language;
    names.emplace_back(language.name);
  }
  fail("unknown language '{}'.{}", name,
       did_you_mean(name, names, " Choose from " + generate::join(names) + "."));
}

Status run(const Invocation& invocation) {
  const generate::Language& language = find_language(invocation.operands[0]);
  const Selection selection(invocation, invocation.operands_from(1),
                            Selection::Default::kWhatExtensionsAdded);
  generate::Request request = {generate::parents_first(selection.types()), selection.functions(),
                               invocation.text(kPackage)};
  if (invocation.has(kDocumented)) std::erase_if(request.types, lacks_docs);
  if (request.types.empty() && request.functions.empty()) {
    return selection.report_no_match("type or function", registered_keys());
  }
  write_text(invocation, language.generate(request));
  return Status::kFine;
}

}  // namespace

extern const Command kGenerateCommand = {
    .name = "generate",
    .operands = {"LANGUAGE", "[PATTERN...]"},
    .summary = "Write typed python, rust or go bindings, or a markdown manual.",
    .details = kSelectionHelp,
    .options = {kPackage, kFrom, kDocumented, kOutput},
    .examples = {"generate markdown --schema demo.json --package Demo",
                 "generate markdown 'relay.attrs.*' -o attrs.md"},
    .run = run};

}  // namespace noderef::cli
