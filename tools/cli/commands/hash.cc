#include "command.h"
#include "errors.h"
#include "files.h"
#include "json.h"
#include "noderef/compare.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

Status run(const Invocation& invocation) {
  return for_each_file(invocation, [](const Invocation& invocation, const std::string& path) {
    const uint64_t hash = structural_hash(load_file(path), compare_flags(invocation));
    const std::string digest = fmt::format("{:016x}", hash);
    if (invocation.has(kJson)) {
      Json::object({{"hash", digest}, {"file", path}}).print();
    } else {
      write_line(digest + "  " + printable(path));
    }
  });
}

}  // namespace

extern const Command kHashCommand = {
    .name = "hash",
    .operands = {"FILE..."},
    .summary = "Print structural hashes.",
    .details =
        "Graphs that `diff` finds equal have the same hash, whatever their format. Ignored fields "
        "and the names of bound variables do not count. It has 64 bits and is not cryptographic.",
    .options = {kMapFreeVars, kJson},
    .examples = {"hash model.json tuned.json", "hash - < model.json"},
    .run = run};

}  // namespace noderef::cli
