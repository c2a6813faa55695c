#include "command.h"
#include "files.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  write_result(invocation, load_file(invocation.operands[0]));
  return Status::kFine;
}

}  // namespace

extern const Command kShowCommand = {
    .name = "show",
    .operands = {"FILE"},
    .summary = "Print a graph.",
    .details =
        "Shared and deeply nested nodes get lines of their own, and fields at their defaults are "
        "left out. With --json the graph comes in tree form.",
    .options = {kPlain, kJson},
    .examples = {"show model.json", "show model.json --plain | head"},
    .run = run};

}  // namespace noderef::cli
