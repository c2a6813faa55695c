#include "command.h"
#include "fields.h"
#include "reference.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  const Selection selection(invocation, invocation.operands);
  const std::vector<generate::NamedFunction> functions = selection.functions();
  if (invocation.has(kJson)) {
    Json list = Json::array();
    for (const generate::NamedFunction& named : functions) list.push(function_json(named));
    list.print();
  } else {
    Table table({{.style = Style::kName}, {.style = Style::kDim}, {}});
    for (const auto& [name, function] : functions) {
      std::vector<std::string> params;
      for (const nr_field* param : params_of(function)) params.emplace_back(param->name);
      if ((function->flags & NR_FUNCTION_VARIADIC) != 0) params.emplace_back("...");
      table.add({name + "(" + generate::join(params) + ")", short_origin(function->origin),
                 first_sentence(function->doc)});
    }
    table.print();
  }
  return functions.empty() ? selection.report_no_match("function", registered_functions())
                           : Status::kFine;
}

}  // namespace

extern const Command kFunctionsCommand = {
    .name = "functions",
    .operands = {"[PATTERN...]"},
    .summary = "List registered functions, with their origins.",
    .details = kPatternHelp,
    .options = {kFrom, kJson},
    .examples = {"functions affine", "functions 'relax.analysis.*' --json"},
    .run = run};

}  // namespace noderef::cli
