#include "command.h"
#include "files.h"
#include "noderef/text.h"
#include "registry.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  const Selection selection(invocation, invocation.operands,
                            Selection::Default::kWhatExtensionsAdded);
  const generate::Types types = generate::parents_first(selection.types());
  if (types.empty()) return selection.report_no_match("type", registered_keys());
  String text;
  check(nr_schema_dumps(types.data(), types.size(), text.out()));
  write_text(invocation, text);
  return Status::kFine;
}

}  // namespace

extern const Command kSchemaCommand = {
    .name = "schema",
    .operands = {"[PATTERN...]"},
    .summary = "Export types in the form that --schema reads.",
    .details = kSelectionHelp,
    .options = {kFrom, kOutput, {kJson.name, nullptr, "No effect: a schema is JSON."}},
    .examples = {"schema 'relay.attrs.*' -o attrs.json", "schema --schema demo.json"},
    .run = run};

}  // namespace noderef::cli
