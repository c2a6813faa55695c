#include <algorithm>
#include <unordered_map>

#include "command.h"
#include "errors.h"
#include "files.h"
#include "json.h"
#include "noderef/pass.h"
#include "query.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

constexpr Option kBy = {"--by", "PATH", "Count by the value of this field, and not by type."};

using Counts = std::map<std::string, size_t>;

struct Totals {
  size_t nodes = 0;
  size_t tensors = 0;
  size_t tensor_bytes = 0;
  Counts types;
  Counts values;
};

Totals count(const Invocation& invocation, const Any& root) {
  const TypeFilter filter(invocation, root);
  FieldPath by(invocation.text(kBy));
  const bool by_value = invocation.has(kBy);
  Totals totals;
  std::unordered_map<const nr_type*, size_t*> counters;  // Saves a search by key for each node.
  const auto visit = [&](const Object& object) {
    if (nr_type_index(object.raw()) == NR_INDEX_TENSOR) {
      ++totals.tensors;
      totals.tensor_bytes += reinterpret_cast<const nr_tensor*>(object.raw())->byte_size;
    }
    if (!object.is<Node>() || !filter.accepts(object.type())) return;
    if (by_value) {
      const nr_any value = by.follow(object.raw());
      if (value.kind == NR_ABSENT) return;
      ++totals.values[bare_text(value)];
    }
    ++totals.nodes;
    size_t*& counter = counters[object.type()];
    if (counter == nullptr) counter = &totals.types[object.type()->key];
    ++*counter;
  };
  walk(root, visit, 0, nr_type_table[NR_INDEX_OBJECT]);
  by.require_some_field();
  return totals;
}

std::vector<std::pair<std::string, size_t>> commonest_first(const Counts& counts) {
  std::vector<std::pair<std::string, size_t>> rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, [](const auto& a, const auto& b) { return a.second > b.second; });
  return rows;
}

Status run(const Invocation& invocation) {
  const Totals totals = count(invocation, load_file(invocation.operands[0]));
  if (invocation.has(kJson)) {
    Json json = Json::object({{"nodes", totals.nodes},
                              {"tensors", totals.tensors},
                              {"tensor_bytes", totals.tensor_bytes},
                              {"types", Json::counts(commonest_first(totals.types))}});
    if (invocation.has(kBy)) json.set("values", Json::counts(commonest_first(totals.values)));
    json.print();
    return Status::kFine;
  }
  std::string summary =
      fmt::format("{} of {}", counted(totals.nodes, "node"), counted(totals.types.size(), "type"));
  if (totals.tensors != 0 && !invocation.has(kType) && !invocation.has(kBy)) {
    summary += fmt::format(", {} of {}", counted(totals.tensors, "tensor"),
                           counted(totals.tensor_bytes, "byte"));
  }
  write_line(styled(summary, Style::kBold));
  Table table({{.right_aligned = true}, {.style = Style::kName}}, "  ");
  for (const auto& [name, nodes] :
       commonest_first(invocation.has(kBy) ? totals.values : totals.types)) {
    table.add({std::to_string(nodes), name});
  }
  table.print();
  return Status::kFine;
}

}  // namespace

extern const Command kStatsCommand = {
    .name = "stats",
    .operands = {"FILE"},
    .summary = "Count a graph's nodes, by type or by a field.",
    .details = "A shared node counts once. Arrays, maps and tensors are not nodes.",
    .options = {kType, kBy, kJson},
    .examples = {"stats model.json", "stats model.json --type relay.Call --by op"},
    .run = run};

}  // namespace noderef::cli
