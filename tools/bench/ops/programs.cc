// Builds, edits and saves programs of three sizes: time and memory per op should stay level.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "noderef/file.h"
#include "noderef/ir/shape.h"
#include "rows.h"

namespace {

using namespace noderef;

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

// A chain of adds that all use the first value, with an identity after each.
Ref<ops::Program> build_chain(size_t count) {
  const ops::Builder builder;
  const Array<ops::Type> type{ops::DenseTensorType::get(ops::BuiltinType::get("f32"), {-1, 64})};
  const String add = "pd_op.add";
  const String identity = "pd_op.assign";
  const Ref<ops::Value> first = builder.result(builder.build("pd_op.data", {}, {}, type));
  Ref<ops::Value> last = first;
  for (size_t i = 1; i < count; ++i) {
    last = builder.result(i % 2 != 0 ? builder.build(add, {last, first}, {{"axis", i % 64}}, type)
                                     : builder.build(identity, {last}, {}, type));
  }
  return builder.freeze();
}

// Changes an attribute of each add, and removes each identity.
Ref<ops::Program> edit_chain(const Ref<ops::Program>& program) {
  const ops::Builder builder(program);
  for (const ops::OpId op : builder.find("pd_op.add")) builder.set_attribute(op, "axis", -1);
  for (const ops::OpId op : builder.find("pd_op.assign")) {
    builder.replace(op, {*builder.operand(op, 0)});
  }
  return builder.freeze();
}

void measure_size(size_t count, const std::string& label) {
  const double baseline = peak_bytes();
  const auto per_op = [&](const char* row, auto body) {
    print_row(row + label, "ns/op", nanoseconds(body) / static_cast<double>(count));
  };
  Ref<ops::Program> program;
  Ref<ops::Program> edited;
  per_op("build and freeze", [&] { program = build_chain(count); });
  per_op("open, edit every op and freeze", [&] { edited = edit_chain(program); });
  require(program->block->ops.size() == count, "ops were lost");
  require(edited->block->ops.size() == count / 2 + 1, "identities were left");
  edited = nullptr;
  for (const std::string format : {"graph", "paddle"}) {
    String text;
    Any loaded;
    per_op(("save as " + format).c_str(), [&] { text = dumps(program, format.c_str()); });
    per_op(("load as " + format).c_str(), [&] { loaded = loads(text); });
    require(loaded.as<ops::Program>()->block->ops.size() == count, "ops were not saved");
    if (format == "graph") {
      print_row("peak memory to build, edit, save and load" + label, "bytes/op",
                (peak_bytes() - baseline) / static_cast<double>(count));
    }
  }
}

void measure_updates() {
  constexpr int64_t kWarmUp = 1000;
  constexpr int64_t kUpdates = 1000000;
  const ops::Builder builder;
  const auto dim = builder.build<shape::SymbolicDim>({.sym_name = "S0"});
  const auto update = [&](int64_t first, int64_t count) {
    for (int64_t i = first; i < first + count; ++i) dim.set(&shape::SymbolicDim::value, i);
  };
  update(kUpdates, kWarmUp);
  const double memory = peak_bytes();
  const int64_t objects = live_objects();
  const double time = nanoseconds([&] { update(2 * kUpdates, kUpdates); });
  const double growth = peak_bytes() - memory;
  require(dim.get(&shape::SymbolicDim::value) == 3 * kUpdates - 1, "the last update was lost");
  require(live_objects() == objects, "old attributes were kept");
  print_row("update one attribute 1M times", "ns", time / kUpdates);
  print_row("update one attribute 1M times: memory growth", "KiB", growth / 1024);
}

// Each measurement has a process of its own, and so its own peak of memory.
template <class Body>
void in_child(Body body) {
  const pid_t child = fork();
  if (child == 0) {
    std::thread([] {}).join();
    check(nr_ir_load());
    body();
    _exit(0);
  }
  int status = 1;
  waitpid(child, &status, 0);
  require(status == 0, "a measurement failed");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string filter = argc > 1 ? argv[1] : "";
  const auto wanted = [&](const std::string& rows) { return rows.find(filter) != rows.npos; };
  for (const size_t thousands : {10, 100, 1000}) {
    const std::string label =
        thousands == 1000 ? ", 1M ops" : ", " + std::to_string(thousands) + "k ops";
    if (wanted("build, edit, save and load" + label)) {
      in_child([&] { measure_size(thousands * 1000, label); });
    }
  }
  if (wanted("update one attribute 1M times")) in_child(measure_updates);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
