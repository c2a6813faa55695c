// The C++ column of the table of interfaces. See interfaces.py.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "../timing.h"
#include "noderef/ir/load.h"
#include "noderef/noderef.h"

using namespace noderef;

namespace {

constexpr int kRounds = 15;
constexpr int kCalls = 2000;

template <class Body>
void once(const std::string& row, Body body) {
  fmt::print("{}\t{}\n", row, bench::median_of(kRounds, [&] { return bench::nanoseconds(body); }));
}

template <class Body>
void each(const char* row, Body body) {
  once(row, [&] {
    for (int i = 0; i < kCalls; ++i) body();
  });
}

void run() {
  check(nr_ir_load());
  const char* key = "relay.attrs.Conv2DAttrs";
  const Ref<Node> conv = make(key, {{"groups", 4}});
  const Ref<Node> attribute = make("ops.Int64Attribute", {{"value", 7}});
  const Function sharding = Function::find("relax.distributed.Sharding");
  const Function build = Function::find("ops.Builder.build");
  const Any builder = Function::find("ops.Builder")();
  each("construct", [&] { make(key, {{"groups", 4}}); });
  each("read", [&] { get(conv, "groups"); });
  each("replace", [&] { replace(conv, {{"groups", 2}}); });
  each("call", [&] { sharding(1); });
  each("uniquing", [&] { make("ops.Int64Attribute", {{"value", 7}}); });
  each("builder", [&] { build(builder, "demo.op"); });

  const Any graph = load("graph.json");
  const Any twin = load("graph.json");
  const Any changed = load("changed.json");
  std::vector<Any> fresh;
  while (fresh.size() < kRounds) fresh.push_back(load("graph.json"));
  auto unhashed = fresh.begin();
  once("walk", [&] { walk(graph, [](const Ref<Node>&) {}); });
  once("rewrite", [&] { rewrite(graph, [](const Ref<Node>&) { return 1; }, find_type("IntImm")); });
  once("diff", [&] { diff(graph, changed); });
  once("equal", [&] { equal(graph, twin); });
  once("hash", [&] { structural_hash(*unhashed++); });
  once("print", [&] { print(graph); });
  for (const std::string format : {"graph", "tree", "tvm-ffi", "paddle", "tvm"}) {
    if (!std::filesystem::exists(format + ".json")) continue;
    const std::string text = (std::stringstream() << std::ifstream(format + ".json").rdbuf()).str();
    once("load " + format, [&] { loads(text); });
    if (format != "tvm")
      once("save " + format, [&, value = loads(text)] { dumps(value, format.c_str()); });
  }
}

}  // namespace

int main() {
  nr_error* error = guard(run);
  if (error != nullptr) std::fprintf(stderr, "%s\n", nr_error_message(error));
  return error != nullptr ? 1 : 0;
}
