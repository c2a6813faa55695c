#include "command.h"
#include "errors.h"
#include "fields.h"
#include "files.h"
#include "registry.h"
#include "values.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  const nr_type* type = resolve_type(invocation.operands[0]);
  for (const std::string& word : invocation.operands_from(1)) {
    if (keyword_in(word).empty()) fail("expected FIELD=VALUE, got '{}'", word);
  }
  const Arguments arguments(invocation.operands_from(1), fields_of(type));
  write_result(invocation, make(type, arguments.keywords));
  return Status::kFine;
}

}  // namespace

extern const Command kNewCommand = {
    .name = "new",
    .operands = {"KEY", "[FIELD=VALUE...]"},
    .summary = "Build a node, and print or save it.",
    .details = kValueHelp,
    .options = {kPlain, kJson, kOutput, kTo},
    .examples = {"new relay.attrs.Conv2DAttrs strides=2,2 groups=4 data_layout=NHWC",
                 "new tir.Var name=n dtype=int32 -o n.json",
                 "new tir.Add dtype=int32 a=@n.json b=1"},
    .run = run};

}  // namespace noderef::cli
