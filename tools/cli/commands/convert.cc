#include "command.h"
#include "files.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  write_value(invocation, load_file(invocation.operands[0]));
  return Status::kFine;
}

}  // namespace

extern const Command kConvertCommand = {
    .name = "convert",
    .operands = {"FILE"},
    .summary = "Save a graph in another format.",
    .details =
        "FILE may be in graph form or tree form, or come from TVM 0.8 to 0.19, tvm-ffi or Paddle: "
        "its content tells. The output may be FILE itself.",
    .options = {kOutput, kTo},
    .examples = {"convert model.json -o graph.json", "convert model.json --to tree | head"},
    .run = run};

}  // namespace noderef::cli
