#include <csignal>

#include "command.h"
#include "errors.h"
#include "noderef/ir/load.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

Status run(std::span<const std::string> arguments) {
  check(nr_ir_load());
  if (!arguments.empty() && arguments.front() == "--complete") {
    print_completions(arguments.subspan(1));
    return Status::kFine;
  }
  const Invocation invocation = parse_arguments(arguments);
  if (invocation.has(kVersion)) {
    write_line(fmt::format("noderef {}", nr_version()));
  } else if (invocation.has(kHelp) || arguments.empty()) {
    print_help(invocation.command);
  } else if (invocation.command == nullptr) {
    fail("a command is missing. See 'noderef --help'.");
  } else {
    load_extensions(invocation);
    return invocation.command->run(invocation);
  }
  return Status::kFine;
}

}  // namespace
}  // namespace noderef::cli

int main(int argc, char** argv) {
  namespace cli = noderef::cli;
  // Both then show as failed writes, which can be told apart and reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  cli::Status status = cli::Status::kError;
  nr_error* error = noderef::guard([&] {
    status = cli::run(std::vector<std::string>(argv + 1, argv + argc));
    cli::flush();
  });
  if (error != nullptr) {
    cli::report(nr_error_message(error));
    nr_error_free(error);
    status = cli::Status::kError;
  }
  return static_cast<int>(status);
}
