// Fails each allocation of an operation in turn. The operation must give a memory error or the
// right result, leak nothing, and work when it is tried again.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>

#include "failing_allocator.h"
#include "noderef/ir/load.h"
#include "support/dialect.h"

using namespace test;

namespace {

// Leaves out nothing but the identity of variables.
constexpr uint32_t kSame = NR_EXACT | NR_MAP_FREE_VARS;

int64_t survived = 0;

void require(bool holds, const char* name, int64_t allocation, const char* problem) {
  if (holds) return;
  std::fprintf(stderr, "%s, failing allocation %lld: %s\n", name,
               static_cast<long long>(allocation), problem);
  std::abort();
}

// Runs `operation` once with a failure. False if it ended before that allocation.
bool try_failing(const char* name, int64_t allocation, bool for_good, Any& result,
                 const std::function<Any()>& operation) {
  fail_after(allocation, for_good);
  nr_error* error = guard([&] { result = operation(); });
  const bool failed = stop_failing();
  const bool explained = failed && nr_error_kind_of(error) == NR_ERROR_MEMORY;
  require(error == nullptr || explained, name, allocation, nr_error_message(error));
  if (error != nullptr) result = operation();
  nr_error_free(error);
  survived += failed ? 1 : 0;
  return failed;
}

// Calls `attempt(allocation, for_good)` for ever later allocations, until it returns false.
void sweep(const char* name, const std::function<bool(int64_t, bool)>& attempt) {
  const int64_t before = survived;
  for (const bool for_good : {false, true}) {
    for (int64_t allocation = 0; attempt(allocation, for_good);) ++allocation;
  }
  require(survived != before, name, 0, "it allocates nothing");
  std::printf("%s: %lld\n", name, static_cast<long long>(survived - before));
}

// For an operation that leaves nothing behind after its first run.
void check_repeatable(const char* name, const std::function<Any()>& operation) {
  const Any expected = operation();
  operation();
  sweep(name, [&](int64_t allocation, bool for_good) {
    const LiveCount live;
    const int64_t blocks = blocks_in_use();
    Any result;
    const bool failed = try_failing(name, allocation, for_good, result, operation);
    require(equal(result, expected, kSame), name, allocation, "the result is wrong");
    result = nullptr;
    require(live.growth() == 0 && blocks_in_use() <= blocks, name, allocation, "it leaks");
    return failed;
  });
}

// What is registered stays, so each run gets a new prefix. Only a leak checker sees lost blocks.
void check_registration(const char* name, const Any& expected,
                        const std::function<Any(const std::string&)>& operation) {
  static int runs = 1'000'000;
  sweep(name, [&](int64_t allocation, bool for_good) {
    const std::string prefix = "run" + std::to_string(runs++);
    const LiveCount live;
    Any result;
    const bool failed =
        try_failing(name, allocation, for_good, result, [&] { return operation(prefix); });
    require(equal(result, expected), name, allocation, "the result is wrong");
    result = nullptr;
    require(live.growth() == 0, name, allocation, "it leaks");
    return failed;
  });
}

Any sample() {
  const Ref<Var> x = var("a long name");
  const Ref<Expr> sum = add(x, number(100));
  const Tensor tensor(dtypes::int32, {2}, std::vector<int32_t>{1, 2});
  return Array<Any>{lambda(x, add(sum, sum)),
                    make<Symbol>({.value = Array<Any>{"uniqued text", 0.5}}),
                    make("test.Conv", {{"strides", {2, 5000}}, {"layout", "NHWC"}}),
                    Map<Any, Any>{{x, tensor}, {"bytes", Bytes(std::string(300, 'b'))}}};
}

void check_pool() {
  // Sizes that nothing has had yet, for which the pool must map pages.
  std::vector<Any> kept;
  kept.reserve(1000);
  sweep("grow the pool", [&](int64_t allocation, bool for_good) {
    static const std::string text(256, 'x');
    Any& result = kept.emplace_back();
    return try_failing("grow the pool", allocation, for_good, result,
                       [&] { return Any(std::string_view(text).substr(0, for_good ? 201 : 177)); });
  });
}

void check_graphs() {
  const Any value = sample();
  Any deep = value;
  for (int level = 0; level < 60; ++level) deep = box(deep);
  check_repeatable("construct", sample);
  check_repeatable("rewrite", [&] {
    return rewrite<Int>(deep, [](const Ref<Int>& n) { return number(n->value + 1); });
  });
  check_repeatable("freshen", [&] { return freshen_variables(value); });
  check_repeatable("merge", [&] { return merge_equal(value); });
  const Any other = sample();
  check_repeatable("diff", [&] { return Any(diff(value, other).size()); });
  check_repeatable("print", [&] { return Any(print(value)); });
}

void check_files() {
  const Any value = sample();
  const std::string path = "out_of_memory." + std::to_string(getpid()) + ".json";
  for (const char* format : {"graph", "tree", "tvm-ffi"}) {
    check_repeatable((std::string("save ") + format).c_str(), [&] {
      save(value, path, format);
      return Any();
    });
    require(equal(load(path), value, kSame), format, 0, "the file is wrong");
    check_repeatable((std::string("load ") + format).c_str(), [&] { return load(path); });
  }
  std::filesystem::remove(path);
  check_repeatable("load stand-ins", [] {
    return loads(R"({"noderef":1,"types":[{"key":"u.T","fields":[{"name":"a","type":"any"}]}],
        "root":{"ref":0},"nodes":[[0,"some longer text"]]})",
                 NR_KEEP_UNKNOWN);
  });
  check_repeatable("load TVM", [] {
    return loads(R"({"root":1,"nodes":[{"type_key":""},{"type_key":"Array","data":[2,2]},
        {"type_key":"IntImm","attrs":{"dtype":"int32","value":"7"}}]})");
  });
  const std::string program = PADDLE_PROGRAM;
  const Any loaded = load(program);
  check_repeatable("load Paddle", [&] { return load(program); });
  check_repeatable("save Paddle", [&] { return Any(dumps(loaded, "paddle")); });
  check_repeatable("save a schema", [] {
    const nr_type* type = type_of<Conv>();
    String text;
    check(nr_schema_dumps(&type, 1, text.out()));
    return Any(text);
  });
}

void check_registry() {
  check_registration("register a type", "a long default", [](const std::string& prefix) {
    const std::string key = prefix + ".T";
    const std::string was = prefix + ".Old";
    const std::string spec = "Enum<" + prefix + ":a_long_member,another_member>";
    const Any text = "a long default";
    const nr_field_desc fields[] = {
        {sizeof *fields, "mode", spec.c_str(), "", 0, 0, nr_int(1), {}, {}, nullptr, 0, 0, nullptr},
        {sizeof *fields, "text", "str", "", 0, 0, text.raw(), {}, {}, nullptr, 0, 0, nullptr}};
    nr_type_desc desc{};
    desc.size = sizeof desc;
    desc.key = key.c_str();
    desc.was = was.c_str();
    desc.fields = fields;
    desc.field_count = std::size(fields);
    check(nr_type_register(&desc, nullptr));
    return get(make(key.c_str()), "text");
  });
  check_registration("register a schema", Array<int64_t>{1, 2}, [](const std::string& prefix) {
    load_schema_text(
        R"({"types": [{"key": ")" + prefix + R"(.B", "parent": ")" + prefix + R"(.A"}, {"key": ")" +
        prefix + R"(.A", "fields": [{"name": "xs", "type": "Array<i32>", "default": [1, 2]}]}]})");
    return get(make((prefix + ".B").c_str()), "xs");
  });
  check_registration("register a function", 3, [](const std::string& name) {
    register_function(name.c_str(), "Adds two integers.", {"a", {"b", 1}},
                      [](int64_t a, int64_t b) { return a + b; });
    return Function::find(name.c_str())(2);
  });
}

}  // namespace

int main() {
  const nr_error* error = guard([] {
    check_pool();
    check(nr_ir_load());
    check_graphs();
    check_files();
    check_registry();
  });
  require(error == nullptr, "setting up", 0, nr_error_message(error));
  std::printf("%lld failed allocations were survived\n", static_cast<long long>(survived));
}
