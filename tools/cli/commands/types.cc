#include <algorithm>
#include <set>

#include "command.h"
#include "fields.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

constexpr Option kTree = {"--tree", nullptr, "Show inheritance, with the ancestors of each match."};

// The selected types and their ancestors. Inheritance is at most NR_MAX_TYPE_DEPTH deep.
class Hierarchy {
 public:
  explicit Hierarchy(const generate::Types& types) {
    for (const nr_type* type : types) {
      for (; !generate::is_built_in(type); type = type->parent) {
        children_[type->parent][type->key] = type;
      }
    }
  }

  void add_rows(Table& table, const nr_type* type, const std::string& branch,
                const std::string& trunk) {
    table.add({branch + type->key, first_sentence(type->doc)});
    size_t left = children_[type].size();
    for (const auto& [key, child] : children_[type]) {
      const bool last = --left == 0;
      add_rows(table, child, trunk + (last ? "└─ " : "├─ "), trunk + (last ? "   " : "│  "));
    }
  }

  Json json(const nr_type* type) {
    Json subtypes = Json::array();
    for (const auto& [key, child] : children_[type]) subtypes.push(json(child));
    Json result = type_json(type);
    result.set("subtypes", subtypes);
    return result;
  }

 private:
  std::map<const nr_type*, std::map<std::string_view, const nr_type*>> children_;
};

void print_tree(const generate::Types& types, bool as_json) {
  Hierarchy hierarchy(types);
  const nr_type* root = nr_type_table[NR_INDEX_NODE];
  if (as_json) {
    hierarchy.json(root).print();
  } else if (!types.empty()) {
    Table table({{}, {.style = Style::kDim}});
    hierarchy.add_rows(table, root, "", "");
    table.print();
  }
}

void print_list(const generate::Types& types, bool as_json) {
  if (as_json) {
    Json list = Json::array();
    for (const nr_type* type : types) list.push(type_json(type));
    list.print();
  } else {
    Table table({{.style = Style::kName}, {.style = Style::kDim}, {}});
    for (const nr_type* type : types)
      table.add({type->key, short_origin(type->origin), first_sentence(type->doc)});
    table.print();
  }
}

Status run(const Invocation& invocation) {
  const Selection selection(invocation, invocation.operands);
  const generate::Types types = selection.types();
  (invocation.has(kTree) ? print_tree : print_list)(types, invocation.has(kJson));
  return types.empty() ? selection.report_no_match("type", registered_keys()) : Status::kFine;
}

}  // namespace

extern const Command kTypesCommand = {
    .name = "types",
    .operands = {"[PATTERN...]"},
    .summary = "List node types, with their origins.",
    .details = kPatternHelp,
    .options = {kTree, kFrom, kJson},
    .examples = {"types conv", "types --tree 'relax.*StructInfo'"},
    .run = run};

}  // namespace noderef::cli
