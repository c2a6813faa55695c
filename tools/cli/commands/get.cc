#include "command.h"
#include "files.h"
#include "noderef/compare.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  const Any root = load_file(invocation.operands[0]);
  write_result(invocation, get_path(root, invocation.operands[1].c_str()));
  return Status::kFine;
}

}  // namespace

extern const Command kGetCommand = {
    .name = "get",
    .operands = {"FILE", "PATH"},
    .summary = "Print or save the value at a path.",
    .details =
        "A path is a list of steps, as `find` and `diff` print them: .name for a field, [3] or "
        "[-1] for an item, [\"main\"] for a key's value, [#2] for the value of a map's third entry "
        "and [@2] for its key. The root is \".\".",
    .options = {kPlain, kJson, kOutput, kTo},
    .examples = {"get model.json 'functions[\"main\"].params[0]'",
                 "get model.json 'functions[\"main\"].body' -o body.json"},
    .run = run};

}  // namespace noderef::cli
