#include <algorithm>

#include "command.h"
#include "errors.h"
#include "files.h"
#include "json.h"
#include "noderef/pass.h"
#include "query.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

constexpr Option kLimit = {"--limit", "N", "List at most N matches."};
constexpr Option kCount = {"--count", nullptr, "Print only the number of matches."};

// A path is as long as its node is deep, so the paths of a chain add up to the square of its
// length. Without --limit, the list ends once they have this many bytes and as many per match.
constexpr size_t kPathBytes = 32 << 20;
constexpr size_t kPathBytesPerMatch = 512;

class Matches {
 public:
  explicit Matches(const Invocation& invocation)
      : invocation_(invocation),
        limit_(invocation.has(kCount) ? 0 : invocation.number(kLimit, SIZE_MAX)) {}

  void add(const Ref<Node>& node, const nr_walker* walker) {
    ++count_;
    if (listed_ == limit_) return;
    const std::string path = path_of(walker);
    if (invocation_.has(kJson)) {
      list_.push(Json::object({{"path", path.empty() ? "." : path},
                               {"type", node.type_key()},
                               {"text", preview(node.raw())}}));
    } else {
      write_line(styled(path_for_people(invocation_, path), Style::kName) + "  " +
                 printable(preview(node.raw())));
    }
    ++listed_;
    path_bytes_ += path.size();
    if (!invocation_.has(kLimit) && path_bytes_ > kPathBytes + listed_ * kPathBytesPerMatch) {
      limit_ = listed_;
    }
  }

  Status finish() const {
    const bool truncated = listed_ < count_ && !invocation_.has(kCount);
    if (invocation_.has(kJson)) {
      Json::object({{"count", count_}, {"matches", list_}, {"truncated", truncated}}).print();
    } else if (invocation_.has(kCount)) {
      write_line(std::to_string(count_));
    }
    if (truncated && !invocation_.has(kLimit)) {
      flush();
      report(
          fmt::format("listed {} of {} matches, since their paths are very long. Pass --limit "
                      "for more, or --count.",
                      listed_, count_));
    }
    return count_ != 0 ? Status::kFine : Status::kDifferentOrNoMatch;
  }

 private:
  const Invocation& invocation_;
  size_t limit_;
  size_t count_ = 0;
  size_t listed_ = 0;
  size_t path_bytes_ = 0;
  Json list_ = Json::array();
};

Status run(const Invocation& invocation) {
  std::vector<Condition> conditions;
  for (const std::string& word : invocation.operands_from(1)) conditions.emplace_back(word);
  Matches matches(invocation);
  const Any root = load_file(invocation.operands[0]);
  const TypeFilter filter(invocation, root);
  const auto visit = [&](const Ref<Node>& node, const nr_walker* walker) {
    if (!filter.accepts(node.type())) return;
    // Every condition sees every node, so that each can tell a misspelt field.
    bool all_hold = true;
    for (Condition& condition : conditions) all_hold &= condition.holds(node.raw());
    if (all_hold) matches.add(node, walker);
  };
  walk(root, visit, NR_WALK_PRE_ORDER);
  for (const Condition& condition : conditions) condition.require_sense();
  return matches.finish();
}

}  // namespace

extern const Command kFindCommand = {
    .name = "find",
    .operands = {"FILE", "[FIELD=VALUE...]"},
    .summary = "List the nodes of a type, or with given field values.",
    .details =
        "Prints each match once, parents first, after its path. `get` follows a path that is not "
        "shortened. FIELD may itself be a path, and != negates. VALUE is written as for `new`, or "
        "as "
        "`show` prints it. The exit status is 1 if nothing matches.",
    .options = {kType, kCount, kLimit, kFullPaths, kJson},
    .examples = {"find model.json --type Conv2DAttrs strides=2,2",
                 "find model.json op=nn.conv2d 'attrs.kernel_size!=1,1' --count"},
    .run = run};

}  // namespace noderef::cli
