// Times both sides in turn and prints a JSON line a row. The argument selects rows by substring.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <thread>

#include "../timing.h"
#include "side.h"

namespace bench {
namespace {

using Trial = std::function<double(Side&)>;
using Build = std::function<Held(Side&)>;

// glibc puts off merging small freed blocks until the next large request. Without this, one side
// would pay for what the other freed in its turn.
void settle_malloc() {
  std::vector<char> large(64 * 1024);
  escape(large[0]);
}

class Runner {
 public:
  explicit Runner(std::string filter) : filter_(std::move(filter)) {}

  void row(const char* section, const std::string& name, const char* unit, double target,
           int rounds, const Trial& trial) {
    if (name.find(filter_) == std::string::npos) return;
    std::array<std::vector<double>, 2> samples;
    for (int round = 0; round < rounds; ++round) {
      for (size_t side = 0; side < 2; ++side) samples[side].push_back(trial(*sides[side]));
    }

    fmt::print(
        R"({{"section": "{}", "row": "{}", "unit": "{}", "ours": {:.4g}, "peer": {:.4g}, "peer_name": "tvm-ffi", "target": {}}})"
        "\n",
        section, name, unit, median(samples[0]), median(samples[1]), target);
    std::fflush(stdout);
  }

  const std::array<std::unique_ptr<Side>, 2> sides = {make_ours(), make_peer()};

 private:
  std::string filter_;
};

void graph_rows(Runner& runner, const std::string& graph, size_t nodes, int rounds,
                const Build& build) {
  // Small graphs are timed in batches, each on graphs of its own.
  const size_t batch = std::max<size_t>(1, 20'000 / nodes);
  // `prepare` makes an operation's input, `operate` is timed, and `check` sees both.
  const auto timed = [&](const char* name, double target, auto prepare, auto operate, auto check) {
    runner.row("Whole graphs", fmt::format("{}, {}", name, graph), "ns/node", target, rounds,
               [&](Side& side) {
                 std::vector<std::array<Held, 3>> cases(batch);
                 for (auto& [original, input, output] : cases)
                   input = prepare(side, original = build(side));
                 settle_malloc();
                 const double time = nanoseconds([&] {
                   for (auto& [original, input, output] : cases)
                     output = operate(side, original, input);
                 });
                 for (auto& [original, input, output] : cases)
                   expect(check(side, original, input, output), name);
                 return time / static_cast<double>(nodes * batch);
               });
  };
  const auto nothing = [](Side&, const Held&) { return Held(); };
  const auto twin = [&](Side& side, const Held&) { return build(side); };
  const auto is_copy = [](Side& side, const Held& original, const Held&, const Held& copy) {
    return side.equal(original, copy);
  };
  const auto is_long = [&](Side& side, const Held&, const Held&, const Held& text) {
    return side.view(text).size() > 8 * nodes;
  };

  timed(
      "equal", 10, twin,
      [](Side& side, const Held& a, const Held& b) { return side.equal(a, b) ? a : Held(); },
      [](Side&, const Held&, const Held&, const Held& same) { return same != nullptr; });
  timed(
      "first hash", 10, twin,
      [](Side& side, const Held& a, const Held&) { return hold(side.hash(a)); },
      [](Side& side, const Held&, const Held& b, const Held& hash) {
        return side.hash(b) == held<uint64_t>(hash);
      });
  timed(
      "rewrite every leaf", 8, nothing,
      [](Side& side, const Held& a, const Held&) { return side.rewrite(a); }, is_copy);
  timed(
      "print", 20, nothing, [](Side& side, const Held& a, const Held&) { return side.print(a); },
      is_long);
  timed(
      "save JSON", 40, nothing, [](Side& side, const Held& a, const Held&) { return side.save(a); },
      is_long);
  timed(
      "load JSON", 15, [](Side& side, const Held& a) { return side.save(a); },
      [](Side& side, const Held&, const Held& text) { return side.load(text); }, is_copy);
  timed(
      "free", 2, nothing, [](Side&, Held& a, const Held&) { return a = nullptr; },
      [](Side&, const Held& a, const Held&, const Held&) { return a == nullptr; });
  runner.row("Whole graphs", "file size, " + graph, "bytes/node", 2, 1, [&](Side& side) {
    return static_cast<double>(side.view(side.save(build(side))).size()) /
           static_cast<double>(nodes);
  });
}

// The most memory, in bytes, that a child process doing this work has resident.
double peak_bytes(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  int status = -1;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  expect(status == 0, "the child process");
  return static_cast<double>(usage.ru_maxrss) * 1024;
}

// These come first, while this process is small.
void memory_rows(Runner& runner) {
  constexpr size_t kLeaves = 500'000;
  constexpr double kMiB = 1 << 20;
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("noderef-bench-{}.json", getpid());
  const auto save = [&](Side& side) {
    const Held graph = side.tree(kLeaves);
    std::ofstream(path) << side.view(side.save(graph));
  };
  runner.row("Whole graphs", "peak memory to save, tree of 1M", "MiB", 4, 1,
             [&](Side& side) { return peak_bytes([&] { save(side); }) / kMiB; });
  runner.row("Whole graphs", "peak memory to load, tree of 1M", "MiB", 4, 1, [&](Side& side) {
    peak_bytes([&] { save(side); });
    return peak_bytes([&] { side.load_file(path); }) / kMiB;
  });
  std::filesystem::remove(path);
  // On each side a leaf takes as much as a two-child node.
  runner.row("Whole graphs", "heap size of a two-child node", "bytes", 1.45, 1, [&](Side& side) {
    return (peak_bytes([&] { side.tree(5 * kLeaves); }) - peak_bytes([&] { side.tree(kLeaves); })) /
           (8 * kLeaves);
  });
}

void operation_rows(Runner& runner) {
  const std::pair<const char*, double> rows[] = {{"packed call add(int, int)", 2},
                                                 {"find a function by name", 3},
                                                 {"find a type by key", 3},
                                                 {"construct Conv2DAttrs by name, 5 keywords", 3},
                                                 {"read a field by name", 4},
                                                 {"make and free a leaf", 2},
                                                 {"iterate an array of nodes, per item", 10},
                                                 {"map look-up, 8 entries", 2},
                                                 {"map look-up, 100,000 entries", 2},
                                                 {"raise an error, receive it in C", 10},
                                                 {"raise an error, catch it in C++", 10},
                                                 {"copy and drop a reference", 1},
                                                 {"is-instance", 1},
                                                 {"make a node from two shared children", 1}};
  std::map<Side*, std::map<std::string, Loop>> loops;
  for (const auto& side : runner.sides) loops[side.get()] = side->loops();
  for (const auto& row : rows) {
    runner.row("C++ and the C ABI", row.first, "ns", row.second, 9, [&](Side& side) {
      constexpr double kLeastTime = 1e7;
      for (size_t count = kArrayLength;; count *= 4) {
        const double time = nanoseconds([&] { loops[&side].at(row.first)(count); });
        if (time > kLeastTime) return time / static_cast<double>(count);
      }
    });
  }
}

void run(const std::string& filter) {
  // Once a second thread has run, neither the C library nor a runtime takes single-thread
  // shortcuts.
  std::thread([] {}).join();
  Runner runner(filter);
  memory_rows(runner);
  const auto tree = [&](const char* name, size_t leaves, int rounds) {
    graph_rows(runner, name, 2 * leaves - 1, rounds, [&](Side& side) { return side.tree(leaves); });
  };
  // A call comes with a variable, its attrs and 11 integers.
  const auto model = [&](const char* name, size_t calls, int rounds) {
    graph_rows(runner, name, 14 * calls + (calls - 1) / kChainLength + 2, rounds,
               [&](Side& side) { return side.model(calls); });
  };
  operation_rows(runner);
  tree("tree of 100", 50, 9);
  model("model of 100", 7, 9);
  model("model of 280K", 20'000, 5);
  tree("tree of 1M", 500'000, 3);
  tree("tree of 10M", 5'000'000, 1);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    bench::run(argc > 1 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
