// A command is plain data, from which parsing, help and completion all follow.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace noderef::cli {

enum class Status { kFine = 0, kDifferentOrNoMatch = 1, kError = 2 };

// Options of one name must take a value in every command, or in none.
struct Option {
  const char* name;
  const char* value;  // Its placeholder in the help, which also decides completion. Null: a flag.
  const char* help;
  const char* alias = nullptr;
  bool repeatable = false;
};

inline constexpr Option kJson = {"--json", nullptr, "Print JSON."};
inline constexpr Option kOutput = {"--output", "FILE", "Write to this file, atomically.", "-o"};
inline constexpr Option kTo = {"--to", "FORMAT", "graph (the default), tree, tvm-ffi or paddle."};
inline constexpr Option kFrom = {"--from", "ORIGIN", "Only what this plugin or schema registered."};
inline constexpr Option kType = {"--type", "KEY", "Only nodes of this type or of a subtype."};
inline constexpr Option kFullPaths = {"--full-paths", nullptr, "Do not shorten long paths."};
inline constexpr Option kPlugin = {"--plugin", "LIB", "Load a plugin first.", nullptr, true};
inline constexpr Option kSchema = {
    "--schema", "FILE", "Register the types of a schema or a graph file first.", nullptr, true};
inline constexpr Option kHelp = {"--help", nullptr, "Show help.", "-h"};
inline constexpr Option kVersion = {"--version", nullptr, "Show the version."};
inline constexpr Option kGlobalOptions[] = {kPlugin, kSchema, kHelp, kVersion};

struct Invocation;

struct Command {
  const char* name;
  std::vector<std::string_view> operands;  // "FILE", "[PATH]", "FILE..." or "[ARG...]".
  const char* summary;
  const char* details;
  std::vector<Option> options;
  std::vector<const char*> examples;  // Each without the leading "noderef ".
  Status (*run)(const Invocation& invocation);
};

struct Invocation {
  const Command* command = nullptr;  // Null if none was named.
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> options;

  bool has(const Option& option) const { return options.contains(option.name); }
  std::span<const std::string> all(const Option& option) const;
  std::string text(const Option& option, std::string_view fallback = "") const;
  size_t number(const Option& option, size_t fallback) const;
  std::span<const std::string> operands_from(size_t first) const {
    return std::span(operands).subspan(first);
  }
};

struct CommandGroup {
  const char* title;
  std::vector<const Command*> commands;
};

const std::vector<CommandGroup>& command_groups();
std::vector<const Command*> all_commands();

// Throws, with a suggestion, if there is none.
const Command& find_command(const std::string& name);

// "noderef get FILE PATH"
std::string usage_of(const Command& command);

// Throws an error of one line for anything that the command does not take.
Invocation parse_arguments(std::span<const std::string> arguments);

void print_help(const Command* command);

// Lists, one a line, what the last of these words could become.
void print_completions(std::span<const std::string> words);

}  // namespace noderef::cli
