#include <algorithm>

#include "command.h"
#include "errors.h"
#include "fields.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

// Bash splits "a=b" into three words, which the loop joins again. With no candidates it falls back
// to file names.
constexpr std::string_view kBashScript = R"(_noderef() {
  local words=() word index
  for ((index = 1; index <= COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]/#\~\//$HOME/}
    if ((index > 1)) && [[ $word == = || ( ${COMP_WORDS[index - 1]} == = && -n $word ) ]]; then
      words[-1]+=$word
    else
      words+=("$word")
    fi
  done
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" --complete "${words[@]}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _noderef noderef
)";

using Names = std::vector<std::string>;

// What the words before the cursor say. Unlike a whole command line, they may be unfinished.
struct Context {
  Invocation invocation;
  std::vector<Option> options{std::begin(kGlobalOptions), std::end(kGlobalOptions)};
  const char* wanted = nullptr;  // The placeholder of an option's value that comes next.
};

Context read_context(std::span<const std::string> words) {
  Context context;
  Invocation& invocation = context.invocation;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::string name = word.substr(0, word.find('='));
    const auto option = std::ranges::find_if(context.options, [&](const Option& known) {
      return name == known.name || (known.alias != nullptr && name == known.alias);
    });
    if (option != context.options.end() && option->value != nullptr) {
      if (name != word) {
        invocation.options[option->name].push_back(word.substr(name.size() + 1));
      } else if (++index < words.size()) {
        invocation.options[option->name].push_back(words[index]);
      } else {
        context.wanted = option->value;
      }
    } else if (word.starts_with("--")) {
      continue;
    } else if (invocation.command == nullptr) {
      invocation.command = &find_command(word);
      const std::vector<Option>& own = invocation.command->options;
      context.options.insert(context.options.end(), own.begin(), own.end());
    } else {
      invocation.operands.push_back(word);
    }
  }
  return context;
}

std::string_view next_operand(const Invocation& invocation) {
  if (invocation.command == nullptr) return "COMMAND";
  const std::vector<std::string_view>& operands = invocation.command->operands;
  if (operands.empty()) return "";
  std::string_view operand = operands[std::min(invocation.operands.size(), operands.size() - 1)];
  if (operand.starts_with('[')) operand.remove_prefix(1);
  return operand.substr(0, operand.find_first_of(".]"));
}

Names keywords_of(std::span<const nr_field* const> fields) {
  Names names;
  for (const nr_field* field : fields) names.push_back(std::string(field->name) + "=");
  return names;
}

Names candidates_for(std::string_view placeholder, const Invocation& invocation) {
  Names names;
  if (placeholder == "COMMAND") {
    for (const Command* command : all_commands()) names.emplace_back(command->name);
  } else if (placeholder == "LANGUAGE") {
    for (const generate::Language& language : generate::languages())
      names.emplace_back(language.name);
  } else if (placeholder == "SHELL") {
    names = {"bash"};
  } else if (placeholder == "FORMAT") {
    names = format_names();
  } else if (placeholder == "FUNCTION") {
    names = registered_functions();
  } else if (placeholder == "KEY") {
    names = registered_keys();
  } else if (placeholder == "NAME" || placeholder == "PATTERN") {
    const std::string_view command = invocation.command->name;
    if (command != "functions") names = registered_keys();
    if (command == "functions" || command == "describe") {
      for (std::string& name : registered_functions()) names.push_back(std::move(name));
    }
  } else if (placeholder == "ARG") {
    const std::string name = resolve_name(invocation.operands[0], registered_functions());
    if (!name.empty()) names = keywords_of(params_of(nr_function_lookup(name.c_str())));
  } else if (placeholder == "FIELD=VALUE") {
    const std::string key = invocation.text(kType, invocation.operands[0]);
    names = keywords_of(fields_of(resolve_type(key)));
  }
  return names;
}

Status run(const Invocation& invocation) {
  if (invocation.operands[0] != "bash") {
    fail("there is no completion for '{}', only for bash", invocation.operands[0]);
  }
  write(kBashScript);
  return Status::kFine;
}

}  // namespace

void print_completions(std::span<const std::string> words) {
  if (words.empty()) return;
  const std::string& prefix = words.back();
  const Context context = read_context(words.first(words.size() - 1));
  Names names;
  if (context.wanted == nullptr && prefix.starts_with('-')) {
    for (const Option& option : context.options) names.emplace_back(option.name);
  } else {
    load_extensions(context.invocation);
    names = candidates_for(
        context.wanted != nullptr ? context.wanted : next_operand(context.invocation),
        context.invocation);
  }
  for (const std::string& name : names) {
    if (name.starts_with(prefix)) write_line(printable(name));
  }
}

extern const Command kCompletionCommand = {
    .name = "completion",
    .operands = {"SHELL"},
    .summary = "Print the script that sets up completion in bash.",
    .details =
        "It completes commands, options, type keys, function names and fields, with those of any "
        "--plugin or --schema on the line. In ~/.bashrc: eval \"$(noderef completion bash)\"",
    .options = {},
    .examples = {"completion bash > noderef.bash"},
    .run = run};

}  // namespace noderef::cli
