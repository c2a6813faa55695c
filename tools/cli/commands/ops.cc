#include "command.h"
#include "fields.h"
#include "operations.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  const Selection selection(invocation, invocation.operands);
  const std::vector<std::string> names = registered_ops();
  Json list = Json::array();
  Table table({{.style = Style::kName, .title = "name"},
               {.right_aligned = true, .title = "operands"},
               {.right_aligned = true, .title = "results"},
               {.style = Style::kDim, .title = "origin"},
               {.title = "description"}});
  for (const std::string& name : names) {
    const nr_type* type = find_type(name.c_str());
    if (!selection.accepts_name(name) || !selection.accepts_origin(type->origin)) continue;
    const OpSignature signature(type->key);
    Json json =
        Json::object({{"name", name}, {"origin", short_origin(type->origin)}, {"doc", type->doc}});
    signature.add_to(json);
    json.set("attributes", fields_json(fields_of(type)));
    list.push(json);
    table.add({name, signature.count("operands"), signature.count("results"),
               short_origin(type->origin), first_sentence(type->doc)});
  }
  invocation.has(kJson) ? list.print() : table.print();
  return table.empty() ? selection.report_no_match("op", names) : Status::kFine;
}

}  // namespace

extern const Command kOpsCommand = {.name = "ops",
                                    .operands = {"[PATTERN...]"},
                                    .summary = "List the ops that dialects have registered.",
                                    .details = kPatternHelp,
                                    .options = {kFrom, kJson},
                                    .examples = {"ops", "ops --from ir --json"},
                                    .run = run};

}  // namespace noderef::cli
