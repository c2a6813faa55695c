// Times each whole-graph operation on graphs of many shapes and sizes, made of the IR's own types.
// The argument selects rows by substring.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <thread>

#include "../timing.h"
#include "noderef/ir/load.h"
#include "noderef/noderef.h"

using namespace noderef;
using bench::median_of, bench::nanoseconds;

namespace {

using Build = std::function<Any()>;

void report(const char* table, const std::string& row, const char* column, double value) {
  fmt::print(R"({{"table": "{}", "row": "{}", "column": "{}", "ours": {:.4g}}})"
             "\n",
             table, row, column, value);
  std::fflush(stdout);
}

void expect(bool holds, const char* what) {
  if (!holds) throw Error(NR_ERROR_RUNTIME, std::string("wrong result: ") + what);
}

Any integer(size_t value) { return make("IntImm", {{"value", value}}); }
Any add(const Any& a, const Any& b) { return make("tir.Add", {{"a", a}, {"b", b}}); }

Any deep(size_t nodes) {
  Any chain = integer(0);
  for (size_t i = 1; i < nodes / 2; ++i) chain = add(chain, integer(i));
  return chain;
}

Any wide(size_t nodes, const std::function<Any(size_t)>& item) {
  std::vector<Any> items;
  for (size_t i = 0; i < nodes; ++i) items.push_back(item(i));
  return Array<Any>(std::move(items));
}

// Each node is used by the next two.
Any shared(size_t nodes) {
  Any older = integer(0);
  Any newer = integer(1);
  for (size_t i = 2; i < nodes; ++i) older = std::exchange(newer, add(newer, older));
  return newer;
}

// A link is a Let, its variable and that one's Id, and a TupleGetItem of the variable before.
Any lets(size_t nodes) {
  Any variable = make("relay.Var", {{"vid", "x"}});
  Any body = variable;
  for (size_t i = 4; i < nodes; i += 4) {
    const Any before = make("relay.Var", {{"vid", "x"}});
    const Any value = make("relay.TupleGetItem", {{"tuple_value", before}, {"index", 0}});
    body = make("relay.Let",
                {{"var", std::exchange(variable, before)}, {"value", value}, {"body", body}});
  }
  return make("relay.Function", {{"params", {variable}}, {"body", body}});
}

Any large_map(size_t nodes) {
  std::vector<Map<String, Any>::Entry> entries;
  for (size_t i = 0; i < nodes; ++i)
    entries.push_back({fmt::format("layer{}.weight", i), integer(i)});
  return Map<String, Any>(entries);
}

struct Operation {
  const char* name;
  // Gets a fresh graph, and returns the time of the operation alone.
  std::function<double(Any&, const Build&)> time;
};

template <class Body>
double time_keeping(Body body) {
  decltype(body()) result{};  // Freed after the clock stops.
  return nanoseconds([&] { result = body(); });
}

Any with_new_leaves(const Any& graph) {
  return rewrite(graph, [](const Ref<Node>& node) -> Any {
    const std::string_view key = node.type_key();
    if (key == "IntImm") return replace(node, {{"value", get(node, "value").as<int64_t>() ^ 1}});
    return key == "relay.Id" ? replace(node, {{"name_hint", "y"}}) : node;
  });
}

const Operation kOperations[] = {
    {"equal",
     [](Any& graph, const Build& build) {
       return nanoseconds(
           [&, twin = build()] { expect(equal(graph, twin, NR_FREE_VARS_BY_NAME), "equal"); });
     }},
    {"hash", [](Any& graph, const Build&) { return nanoseconds([&] { structural_hash(graph); }); }},
    {"diff",
     [](Any& graph, const Build& build) {
       // The one difference is met last.
       const Any left = Array<Any>{graph, Array<Any>{0}};
       const Any right = Array<Any>{build(), Array<Any>{1}};
       return nanoseconds(
           [&] { expect(diff(left, right, NR_FREE_VARS_BY_NAME).size() == 1, "diff"); });
     }},
    {"walk",
     [](Any& graph, const Build&) {
       return nanoseconds([&] { walk(graph, [](const Ref<Node>&) {}); });
     }},
    {"rewrite",
     [](Any& graph, const Build&) { return time_keeping([&] { return with_new_leaves(graph); }); }},
    {"print",
     [](Any& graph, const Build&) {
       String text;
       return nanoseconds([&] { check(nr_print(graph.raw(), 0, 0, text.out())); });
     }},
    {"save", [](Any& graph, const Build&) { return time_keeping([&] { return dumps(graph); }); }},
    {"load",
     [](Any& graph, const Build&) {
       return time_keeping([text = dumps(graph)] { return loads(text); });
     }},
    {"free", [](Any& graph, const Build&) { return nanoseconds([&] { graph = nullptr; }); }},
};

// Runs in a process of its own, so that no row inherits another's memory.
void isolated(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    std::thread([] {}).join();
    nr_error* error = guard(body);
    if (error != nullptr) fmt::print(stderr, "{}\n", nr_error_message(error));
    _exit(error != nullptr ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  expect(status == 0, "a row failed");
}

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024;
}

void shape_row(const std::string& row, const Build& build) {
  const double idle = peak_bytes();
  const size_t nodes = collect(build()).size();
  const size_t rounds = std::clamp<size_t>(3'000'000 / nodes, 1, nodes < 1000 ? 501 : 11);
  for (const Operation& operation : kOperations) {
    report("Shapes", row, operation.name, median_of(rounds, [&] {
                                            Any graph = build();
                                            return operation.time(graph, build);
                                          }) / static_cast<double>(nodes));
  }
  if (nodes > 500'000)
    report("Shapes", row, "peak bytes", (peak_bytes() - idle) / static_cast<double>(nodes));
}

// The same work on one graph, by one thread and then by each of two at once.
void thread_rows() {
  const Any graph = lets(1'000'000);
  const Any twin = lets(1'000'000);
  const std::pair<const char*, std::function<void()>> jobs[] = {
      {"equal", [&] { expect(equal(graph, twin), "equal"); }},
      {"hash", [&] { structural_hash(graph, NR_MAP_FREE_VARS); }},
      {"walk", [&] { walk(graph, [](const Ref<Node>&) {}); }},
      {"rewrite", [&] { with_new_leaves(graph); }},
      {"save", [&] { dumps(graph); }},
  };
  for (const auto& job : jobs) {
    report("Threads", "one thread", job.first,
           median_of(3, [&] { return nanoseconds(job.second); }) / 1e6);
    report("Threads", "each of two threads", job.first, median_of(3, [&] {
                                                          return nanoseconds([&] {
                                                            const std::jthread other(job.second);
                                                            job.second();
                                                          });
                                                        }) / 1e6);
  }
}

void data_row(const char* row, double bytes, const Build& build) {
  for (const Operation& operation : kOperations) {
    const std::string_view name = operation.name;
    if (name != "equal" && name != "hash" && name != "save" && name != "load") continue;
    report("Data", row, operation.name, bytes / median_of(3, [&] {
                                          Any graph = build();
                                          return operation.time(graph, build);
                                        }));
  }
}

void rehash_row() {
  const std::function<Any(size_t, size_t)> tree = [&](size_t first, size_t leaves) {
    return leaves == 1 ? integer(first)
                       : add(tree(first, leaves / 2), tree(first + leaves / 2, leaves / 2));
  };
  const Any graph = tree(0, 1U << 19U);
  report("Other", "first hash of a tree of 1M nodes", "microseconds",
         nanoseconds([&] { structural_hash(graph); }) / 1e3);
  const Any changed = substitute(graph, {{collect(graph)[0], 7}});
  report("Other", "hash again after changing one leaf", "microseconds",
         nanoseconds([&] { structural_hash(changed); }) / 1e3);
}

void registry_rows() {
  constexpr size_t kTypes = 10'000;
  std::vector<std::string> keys;
  std::string entries;
  for (size_t i = 0; i < kTypes; ++i) {
    entries += fmt::format(
        R"({}{{"key": "{}", "fields": [{{"name": "value", "type": "i64", "default": 0}}]}})",
        i == 0 ? "" : ",", keys.emplace_back(fmt::format("many.Type{}", i)));
  }
  const auto per_type = [](const char* row, auto body) {
    report("Other", row, "microseconds", nanoseconds(body) / kTypes / 1e3);
  };
  per_type("10,000 types: register one, from a schema",
           [&] { load_schema_text(R"({"types": [)" + entries + "]}"); });
  Any nodes;
  per_type("10,000 types: make a node by key",
           [&] { nodes = wide(kTypes, [&](size_t i) { return make(keys[i].c_str()); }); });
  per_type("10,000 types: save and load a node of each",
           [&] { expect(equal(loads(dumps(nodes)), nodes), "types"); });
}

void run(std::string_view filter) {
  check(nr_ir_load());
  const auto row = [&](std::string_view name, const std::function<void()>& body) {
    if (name.find(filter) != std::string_view::npos) isolated(body);
  };
  const std::pair<const char*, std::function<Any(size_t)>> shapes[] = {
      {"deep", deep},
      {"wide", [](size_t nodes) { return wide(nodes, integer); }},
      {"shared", shared},
      {"Let chain", lets},
      {"map", large_map}};
  const std::pair<const char*, size_t> sizes[] = {
      {"10", 10}, {"10K", 10'000}, {"1M", 1'000'000}, {"10M", 10'000'000}};
  for (const auto& shape : shapes) {
    for (const auto& size : sizes) {
      const std::string name = fmt::format("{}, {} nodes", shape.first, size.first);
      row(name, [&] { shape_row(name, [&] { return shape.second(size.second); }); });
    }
  }
  const char* corpus = std::getenv("NODEREF_CORPUS");
  for (const char* file : {"tvm/relay_resnet18.json", "tvm-public/relay_meta_match_decoder.json",
                           "tvm-public/tir_module_mlc_llm_rwkv7b.json", "paddle/slanet.json"}) {
    if (corpus == nullptr) break;
    const std::filesystem::path path = std::filesystem::path(corpus) / file;
    row(path.stem().string(),
        [&] { shape_row(path.stem(), [text = dumps(load(path))] { return loads(text); }); });
  }
  row("threads", thread_rows);
  row("tensors", [] {
    const std::vector<float> weights(1'250'000, 0.1F);
    data_row("100 tensors of 5 MB", 5e8, [&] {
      return wide(100, [&](size_t) { return Tensor(dtypes::float32, {1250, 1000}, weights); });
    });
  });
  row("strings", [] {
    data_row("10,000 strings of 10 KB", 1e8,
             [] { return wide(10'000, [](size_t i) { return fmt::format("{:x<10000}", i); }); });
  });
  row("hash again", rehash_row);
  row("types", registry_rows);
}

}  // namespace

int main(int argc, char** argv) {
  nr_error* error = guard([&] { run(argc > 1 ? argv[1] : ""); });
  if (error != nullptr) std::fprintf(stderr, "%s\n", nr_error_message(error));
  return error != nullptr ? 1 : 0;
}
