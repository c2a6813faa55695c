#include "command.h"
#include "json.h"
#include "registry.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

struct Registered {
  size_t types = 0;
  size_t functions = 0;
};

Status run(const Invocation& invocation) {
  const Selection everything(invocation, {});
  std::map<std::string, Registered> origins;
  for (const nr_type* type : everything.types()) ++origins[type->origin].types;
  for (const auto& named : everything.functions()) ++origins[named.function->origin].functions;
  origins.erase("");

  Json list = Json::array();
  Table table({{.style = Style::kName, .title = "origin"},
               {.right_aligned = true, .title = "types"},
               {.right_aligned = true, .title = "functions"},
               {.title = "library"}});
  for (const auto& [origin, counts] : origins) {
    const std::string name = short_origin(origin);
    const std::string library =
        name == origin ? "" : origin.substr(name.size() + 2, origin.size() - name.size() - 3);
    list.push(Json::object({{"origin", name},
                            {"library", library.empty() ? nullptr : library.c_str()},
                            {"types", counts.types},
                            {"functions", counts.functions}}));
    table.add({name, std::to_string(counts.types), std::to_string(counts.functions), library});
  }
  invocation.has(kJson) ? list.print() : table.print();
  return Status::kFine;
}

}  // namespace

extern const Command kPluginsCommand = {
    .name = "plugins",
    .operands = {},
    .summary = "List the plugins and schemas that registered something.",
    .details = "Pass an origin to the --from of another command to see its names.",
    .options = {kJson},
    .examples = {"plugins --schema demo.json"},
    .run = run};

}  // namespace noderef::cli
