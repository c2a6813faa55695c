#include <algorithm>

#include "command.h"
#include "errors.h"
#include "files.h"
#include "json.h"
#include "noderef/compare.h"
#include "noderef/print.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

constexpr Option kLimit = {"--limit", "N", "List at most N differences. The default is 20."};

Json difference_json(const Difference& difference) {
  return Json::object({{"path", difference.path.view()},
                       {"reason", difference.reason.view()},
                       {"left", Json::summary(difference.left.raw())},
                       {"right", Json::summary(difference.right.raw())}});
}

void print_difference(const Invocation& invocation, const Difference& difference) {
  write_line(styled(path_for_people(invocation, difference.path.str()), Style::kBold) + ": " +
             printable(difference.reason));
  write_line(styled("  - " + print_brief(difference.left), Style::kRemoved));
  write_line(styled("  + " + print_brief(difference.right), Style::kAdded));
}

Status run(const Invocation& invocation) {
  const size_t limit = std::min(invocation.number(kLimit, 20), SIZE_MAX - 1);
  const Any left = load_file(invocation.operands[0]);
  const Any right = load_file(invocation.operands[1]);
  const Array<Difference> differences = diff(left, right, compare_flags(invocation), limit + 1);
  const std::span listed(differences.begin(), std::min(differences.size(), limit));
  const bool truncated = differences.size() > limit;

  if (invocation.has(kJson)) {
    Json list = Json::array();
    for (const Ref<Difference>& difference : listed) list.push(difference_json(*difference));
    Json::object({{"equal", listed.empty()}, {"differences", list}, {"truncated", truncated}})
        .print();
  } else if (!listed.empty()) {
    for (const Ref<Difference>& difference : listed) print_difference(invocation, *difference);
    write_line(truncated ? fmt::format("more than {}: raise --limit to see the others",
                                       counted(limit, "difference"))
                         : counted(listed.size(), "difference"));
  }
  return listed.empty() ? Status::kFine : Status::kDifferentOrNoMatch;
}

}  // namespace

extern const Command kDiffCommand = {
    .name = "diff",
    .operands = {"LEFT", "RIGHT"},
    .summary = "Compare the graphs in two files.",
    .details =
        "Each difference has a path in LEFT, a reason and both values. Bound variables may be "
        "renamed, free ones pair up by name, and ignored fields such as spans do not count. Equal "
        "graphs print nothing. The exit status is 1 if they differ.",
    .options = {kExact, kMapFreeVars, kSameSharing, kLimit, kFullPaths, kJson},
    .examples = {"diff model.json tuned.json",
                 "convert model.json | noderef diff --exact model.json -"},
    .run = run};

}  // namespace noderef::cli
