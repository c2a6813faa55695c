// The one file that includes CLI11, which is slow to compile.
//
// One parser knows the options of every command, so that they may stand anywhere on the line.
// Operands are left to come out as its extras: it would split a declared one such as "[1,2]".
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "command.h"
#include "errors.h"

namespace noderef::cli {
namespace {

std::vector<Option> options_of(const Command* command) {
  std::vector<Option> options(std::begin(kGlobalOptions), std::end(kGlobalOptions));
  if (command != nullptr) {
    options.insert(options.end(), command->options.begin(), command->options.end());
  }
  return options;
}

void declare(CLI::App& parser, const Option& option) {
  if (parser.get_option_no_throw(option.name) != nullptr) return;
  const std::string names =
      option.alias != nullptr ? fmt::format("{},{}", option.alias, option.name) : option.name;
  if (option.value == nullptr) {
    parser.add_flag(names)->disable_flag_override();
  } else {
    parser.add_option(names)->take_all();
  }
}

// "-" is standard input, and "-1", "-.5" and "-inf" are numbers.
bool looks_like_option(const std::string& word) {
  char* end = nullptr;
  std::strtod(word.c_str(), &end);
  return word.size() > 1 && word[0] == '-' && end == word.c_str();
}

[[noreturn]] void refuse_option(const std::string& word, const Command* command) {
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> names;
  for (const Option& option : options_of(command)) names.emplace_back(option.name);
  const std::string program =
      command != nullptr ? fmt::format("noderef {}", command->name) : "noderef";
  fail("{} has no option '{}'.{}", command != nullptr ? command->name : "noderef", name,
       did_you_mean(name, names, fmt::format(" See '{} --help'.", program)));
}

void check_options(const Invocation& invocation) {
  const std::vector<Option> accepted = options_of(invocation.command);
  for (const auto& [name, values] : invocation.options) {
    const auto option = std::ranges::find(accepted, name, &Option::name);
    if (option == accepted.end()) refuse_option(name, invocation.command);
    if (option->value != nullptr && !option->repeatable && values.size() > 1) {
      fail("{} may be given only once", name);
    }
  }
}

void check_operands(const Command& command, const std::vector<std::string>& given) {
  const std::vector<std::string_view>& wanted = command.operands;
  if (given.size() < wanted.size() && !wanted[given.size()].starts_with('[')) {
    const std::string_view missing = wanted[given.size()];
    fail("{} is missing. Usage: {}", missing.substr(0, missing.find('.')), usage_of(command));
  }
  const bool open_ended = !wanted.empty() && wanted.back().find("...") != std::string_view::npos;
  if (given.size() > wanted.size() && !open_ended) {
    fail("unexpected argument '{}'. Usage: {}", given[wanted.size()], usage_of(command));
  }
}

}  // namespace

Invocation parse_arguments(std::span<const std::string> arguments) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Command* command : all_commands()) {
    for (const Option& option : options_of(command)) declare(parser, option);
  }
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ArgumentMismatch&) {
    for (const std::string& word : arguments) {
      const std::string name = word.substr(0, word.find('='));
      const CLI::Option* option = parser.get_option_no_throw(name);
      if (option != nullptr && option->get_items_expected_min() == 0 && name != word) {
        fail("{} takes no value", name);
      }
    }
    fail("{} needs a value", arguments.back());
  }

  Invocation invocation;
  for (const CLI::Option* option : parser.parse_order()) {
    invocation.options.try_emplace(option->get_name(), option->results());
  }
  std::vector<std::string> unknown;
  bool options_ended = false;
  for (const std::string& word : parser.remaining()) {
    if (!options_ended && word == "--") {
      options_ended = true;
    } else if (!options_ended && looks_like_option(word)) {
      if (invocation.command == nullptr) refuse_option(word, nullptr);
      unknown.push_back(word);
    } else if (invocation.command == nullptr) {
      invocation.command = &find_command(word);
    } else {
      invocation.operands.push_back(word);
    }
  }
  if (invocation.command == nullptr || invocation.has(kHelp) || invocation.has(kVersion)) {
    return invocation;
  }
  if (!unknown.empty()) refuse_option(unknown.front(), invocation.command);
  check_options(invocation);
  check_operands(*invocation.command, invocation.operands);
  return invocation;
}

}  // namespace noderef::cli
