#include "command.h"

#include <charconv>

#include "errors.h"

namespace noderef::cli {

extern const Command kCallCommand, kCheckCommand, kCompletionCommand, kConfigCommand,
    kConvertCommand, kDescribeCommand, kDiffCommand, kDotCommand, kFindCommand, kFunctionsCommand,
    kGenerateCommand, kGetCommand, kHashCommand, kHelpCommand, kNewCommand, kOpsCommand,
    kPluginsCommand, kSchemaCommand, kSchemaDiffCommand, kShowCommand, kStatsCommand, kTypesCommand;

const std::vector<CommandGroup>& command_groups() {
  static const std::vector<CommandGroup> groups = {
      {"Files",
       {&kShowCommand, &kStatsCommand, &kCheckCommand, &kHashCommand, &kGetCommand, &kFindCommand,
        &kDiffCommand, &kDotCommand, &kConvertCommand}},
      {"The registry",
       {&kTypesCommand, &kFunctionsCommand, &kOpsCommand, &kPluginsCommand, &kDescribeCommand,
        &kNewCommand, &kCallCommand}},
      {"Dialects and builds",
       {&kSchemaCommand, &kSchemaDiffCommand, &kGenerateCommand, &kConfigCommand}},
      {"The shell", {&kCompletionCommand, &kHelpCommand}},
  };
  return groups;
}

std::vector<const Command*> all_commands() {
  std::vector<const Command*> commands;
  for (const CommandGroup& group : command_groups()) {
    commands.insert(commands.end(), group.commands.begin(), group.commands.end());
  }
  return commands;
}

const Command& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command* command : all_commands()) {
    if (name == command->name) return *command;
    names.emplace_back(command->name);
  }
  fail("unknown command '{}'.{}", name, did_you_mean(name, names, " See 'noderef --help'."));
}

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("noderef {}", command.name);
  for (const std::string_view operand : command.operands) usage.append(" ").append(operand);
  return usage;
}

std::span<const std::string> Invocation::all(const Option& option) const {
  const auto found = options.find(option.name);
  if (found == options.end()) return {};
  return found->second;
}

std::string Invocation::text(const Option& option, std::string_view fallback) const {
  return has(option) ? all(option).front() : std::string(fallback);
}

size_t Invocation::number(const Option& option, size_t fallback) const {
  if (!has(option)) return fallback;
  const std::string& digits = all(option).front();
  size_t value = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (problem != std::errc() || end != digits.data() + digits.size() || value == 0) {
    fail("{} takes a whole number from 1 up, not '{}'", option.name, digits);
  }
  return value;
}

}  // namespace noderef::cli
