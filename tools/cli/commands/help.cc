#include "command.h"
#include "errors.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

void print_options(std::vector<Option> options) {
  options.insert(options.end(), std::begin(kGlobalOptions), std::end(kGlobalOptions));
  Table table({{.style = Style::kName}, {}}, "  ");
  for (const Option& option : options) {
    std::string form = option.name;
    if (option.alias != nullptr) form = fmt::format("{}, {}", option.alias, form);
    if (option.value != nullptr) form = fmt::format("{} {}", form, option.value);
    table.add({form, fmt::format("{}{}", option.help, option.repeatable ? " Repeatable." : "")});
  }
  write_heading("Options");
  table.print();
}

void print_examples(const std::vector<const char*>& examples) {
  write_heading("Examples");
  for (const char* example : examples) write_line(fmt::format("  noderef {}", example));
}

void print_overview() {
  write_line("Look at compiler IR files, and at the types and functions behind them.");
  write_line("\n" + styled("Usage:", Style::kBold) + " noderef COMMAND [ARGUMENT...] [OPTION...]");
  for (const CommandGroup& group : command_groups()) {
    Table table({{.style = Style::kName}, {}}, "  ");
    for (const Command* command : group.commands) {
      table.add({fmt::format("{:<11}", command->name), command->summary});
    }
    write_heading(group.title);
    table.print();
  }
  print_options({{kJson.name, nullptr, "Print JSON, in every command that reports."}});
  print_examples(
      {"describe relay.Call", "stats model.json", "diff model.json tuned.json", "help find"});
  write_line();
  write_paragraph(
      "A FILE may be - for standard input. The exit status is 0 if all is well, 1 for a difference "
      "or no match, and 2 for an error.");
}

Status run(const Invocation& invocation) {
  print_help(invocation.operands.empty() ? nullptr : &find_command(invocation.operands[0]));
  return Status::kFine;
}

}  // namespace

void print_help(const Command* command) {
  if (command == nullptr) return print_overview();
  write_line(command->summary);
  write_line(
      fmt::format("\n{} {} [OPTION...]\n\n", styled("Usage:", Style::kBold), usage_of(*command)));
  write_paragraph(command->details);
  print_options(command->options);
  print_examples(command->examples);
}

extern const Command kHelpCommand = {.name = "help",
                                     .operands = {"[COMMAND]"},
                                     .summary = "Show a command's options and examples.",
                                     .details = "The same as COMMAND --help.",
                                     .options = {},
                                     .examples = {"help diff"},
                                     .run = run};

}  // namespace noderef::cli
