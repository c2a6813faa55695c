#include <algorithm>

#include "command.h"
#include "errors.h"
#include "files.h"
#include "json.h"
#include "noderef/node.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

constexpr Option kFilesOnly = {"--files-only", nullptr,
                               "Exit with 1 only if old files no longer load."};

struct Change {
  std::string type, field, text;
  bool breaks_files, breaks_clients;
};

std::vector<Change> changes_between(const std::string& old_path, const std::string& new_path) {
  const std::string before = read_file(old_path);
  const std::string after = read_file(new_path);
  nr_array* nodes = nullptr;
  at_place(fmt::format("from {} to {}", display_name(old_path), display_name(new_path)), [&] {
    check(nr_schema_diff(before.data(), before.size(), after.data(), after.size(), &nodes));
  });
  std::vector<Change> changes;
  for (const Ref<Node>& node : Array<Node>(adopt, nodes)) {
    changes.push_back({get(node, "type").as<std::string>(), get(node, "field").as<std::string>(),
                       get(node, "change").as<std::string>(), get(node, "breaks_files").as<bool>(),
                       get(node, "breaks_clients").as<bool>()});
  }
  return changes;
}

const char* verdict_of(const Change& change) {
  if (change.breaks_files && change.breaks_clients) return "Breaks files and compiled clients";
  if (change.breaks_files) return "Breaks files";
  return change.breaks_clients ? "Breaks compiled clients" : "Compatible";
}

void print_changes(std::vector<Change> changes) {
  std::ranges::stable_sort(changes, std::greater(), [](const Change& change) {
    return std::pair(change.breaks_files, change.breaks_clients);
  });
  for (auto change = changes.begin(); change != changes.end();) {
    const std::string_view verdict = verdict_of(*change);
    const bool breaks = change->breaks_files || change->breaks_clients;
    write_line(styled(verdict, breaks ? Style::kRemoved : Style::kAdded));
    Table table({{.style = Style::kName}, {}}, "  ");
    for (; change != changes.end() && verdict_of(*change) == verdict; ++change) {
      table.add({change->type + (change->field.empty() ? "" : "." + change->field), change->text});
    }
    table.print();
  }
}

Status run(const Invocation& invocation) {
  const std::vector<Change> changes =
      changes_between(invocation.operands[0], invocation.operands[1]);
  const bool breaks_files = std::ranges::any_of(changes, &Change::breaks_files);
  const bool breaks_clients = std::ranges::any_of(changes, &Change::breaks_clients);
  if (invocation.has(kJson)) {
    Json list = Json::array();
    for (const Change& change : changes) {
      list.push(Json::object({{"type", change.type},
                              {"field", change.field},
                              {"change", change.text},
                              {"breaks_files", change.breaks_files},
                              {"breaks_clients", change.breaks_clients}}));
    }
    Json::object(
        {{"breaks_files", breaks_files}, {"breaks_clients", breaks_clients}, {"changes", list}})
        .print();
  } else {
    print_changes(changes);
  }
  const bool fails = breaks_files || (breaks_clients && !invocation.has(kFilesOnly));
  return fails ? Status::kDifferentOrNoMatch : Status::kFine;
}

}  // namespace

extern const Command kSchemaDiffCommand = {
    .name = "schema-diff",
    .operands = {"OLD", "NEW"},
    .summary = "Sort the changes between two schemas by what they break.",
    .details =
        "A change may break files saved with OLD, clients compiled against it, both or neither. "
        "Either side may be a graph file, for its type table. The exit status is 1 if anything "
        "breaks.",
    .options = {kFilesOnly, kJson},
    .examples = {"schema --schema demo.json | noderef schema-diff demo.json -"},
    .run = run};

}  // namespace noderef::cli
