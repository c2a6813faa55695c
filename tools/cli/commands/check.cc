#include <set>
#include <unordered_set>

#include "command.h"
#include "errors.h"
#include "fields.h"
#include "files.h"
#include "noderef/compare.h"
#include "noderef/pass.h"
#include "noderef/print.h"
#include "reference.h"
#include "terminal.h"

namespace noderef::cli {

// Binds the variables that a graph takes from outside, so that any other free use is an escape.
struct Fragment {
  NR_NODE(Fragment, "noderef.Fragment", Node, "A graph in its context.");
  Array<Node> NR_FIELD(context, "The variables from outside.", .binds = true) = required;
  Any NR_FIELD(graph, "What uses them.") = required;
};

namespace {

constexpr Option kClosed = {"--closed", nullptr, "Make any free variable an error."};

struct Census {
  size_t nodes = 0;
  std::set<std::string> stand_ins;
};

Census take_census(const Any& root) {
  Census census;
  walk(root, [&](const Ref<Node>& node) {
    ++census.nodes;
    if ((node.type()->flags & NR_TYPE_STAND_IN) != 0) census.stand_ins.insert(node.type()->key);
  });
  return census;
}

// Every binding field's value, in one array so that one walk covers what they share.
Array<Any> binding_values(const Any& root) {
  std::vector<Any> values;
  const auto visit = [&](const Ref<Node>& node) {
    if ((node.raw()->tag & NR_HAS_BINDERS) == 0) return NR_WALK_SKIP;
    for (const nr_field* field : fields_of(node.type())) {
      if ((field->flags & (NR_FIELD_BINDS | NR_FIELD_DEFINES)) != 0) {
        values.emplace_back(share, value_of(node.raw(), field));
      }
    }
    return NR_WALK_CONTINUE;
  };
  walk(root, visit, NR_WALK_PRE_ORDER | NR_WALK_SKIP_IGNORED);
  return values;
}

// A fragment may use variables from outside itself, but not those that it binds somewhere else.
void refuse_escapes(const Any& root, const Array<Node>& free) {
  std::unordered_set<const nr_object*> outside;
  for (const Ref<Node>& variable : free) outside.insert(variable.raw());
  walk(
      binding_values(root), [&](const Ref<Node>& node) { outside.erase(node.raw()); },
      NR_WALK_SKIP_IGNORED);
  if (outside.size() == free.size()) return;
  std::vector<Ref<Node>> context;
  for (const Ref<Node>& variable : free) {
    if (outside.contains(variable.raw())) context.push_back(variable);
  }
  try {
    check_scopes(make<Fragment>({.context = context, .graph = root}));
  } catch (const Error& error) {
    const std::string_view step = ".graph";
    if (!std::string_view(error.path()).starts_with(step)) throw;
    const char* path = error.path() + step.size();
    fail("{} is used outside the scope that binds it, at {}", print_brief(get_path(root, path)),
         shorten_path(path));
  }
}

void check_file(const Invocation& invocation, const std::string& path) {
  const Any root = load_file(path);
  const Array<Node> free = free_variables(root);
  at_place(display_name(path), [&] {
    if (invocation.has(kClosed)) check_scopes(root);
    // The items of an array or a map are separate fragments: one may bind what another uses.
    if (!free.empty() && root.is<Node>()) refuse_escapes(root, free);
  });

  const Census census = take_census(root);
  const std::vector<std::string> unknown(census.stand_ins.begin(), census.stand_ins.end());
  if (invocation.has(kJson)) {
    Json::object({{"file", path},
                  {"ok", true},
                  {"nodes", census.nodes},
                  {"free_variables", free.size()},
                  {"unknown_types", unknown}})
        .print();
    return;
  }
  std::string line = fmt::format("{}: ok, {}", display_name(path), counted(census.nodes, "node"));
  if (!free.empty()) line += ", " + counted(free.size(), "free variable");
  if (!unknown.empty()) {
    line += fmt::format(", {} checked only against the file's own table: {}",
                        counted(unknown.size(), "unknown type"), generate::join(unknown));
  }
  write_line(printable(line));
}

Status run(const Invocation& invocation) { return for_each_file(invocation, check_file); }

}  // namespace

extern const Command kCheckCommand = {
    .name = "check",
    .operands = {"FILE..."},
    .summary = "Check that files load and are well scoped.",
    .details =
        "Loading checks every field against its type, bounds and verifier. A variable that the "
        "graph binds must not be used outside that scope; other free variables are only counted. "
        "The exit status is 2 if any file fails.",
    .options = {kClosed, kJson},
    .examples = {"check model.json tuned.json", "check --closed model.json"},
    .run = run};

}  // namespace noderef::cli
