// Depth and sharing: nothing may recurse, and nothing may revisit.
#include <functional>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

using Link = std::function<Any(Any)>;

Any chain(int64_t leaf, size_t length, const Link& link) {
  Any value = number(leaf);
  for (size_t i = 0; i < length; ++i) value = link(std::move(value));
  return value;
}

// Catch2's assertions stay on the main thread.
void expect(bool holds, const char* what) {
  if (!holds) throw Error(NR_ERROR_RUNTIME, what);
}

// Returns the most bytes that any text of the graph took.
size_t run_everything(size_t length, const Link& link) {
  const LiveCount live;
  size_t most_bytes = 0;
  on_small_stack([&] {
    const Any graph = chain(100, length, link);
    const Any changed = rewrite<Int>(
        graph, [](const Ref<Int>& leaf) { return leaf->value == 100 ? number(101) : leaf; });
    expect(diff(graph, changed).size() == 1, "diff");
    {
      const String text = dumps(graph);
      const Any loaded = loads(text);
      expect(equal(graph, loaded), "equal");
      expect(structural_hash(graph) == structural_hash(loaded), "hash");
      most_bytes = text.size();
    }
    expect(collect<Int>(changed).size() <= 2, "walk");
    most_bytes = std::max(most_bytes, print(graph).size());
    expect(print_brief(graph).size() < 300, "brief print");
    expect(error_of([&] { dumps(graph, "tree"); }).find(length > 200 ? "graph form" : "no error") !=
               std::string::npos,
           "tree form");
  });
  CHECK(live.growth() == 0);
  return most_bytes;
}

constexpr size_t kDeep = 10'000'000;

}  // namespace

TEST_CASE("a 10M chain of fields", "[depth]") {
  run_everything(kDeep, [](Any below) { return Any(box(std::move(below))); });
}

TEST_CASE("a 10M chain of arrays", "[depth]") {
  run_everything(kDeep, [](const Any& below) { return Any(Array<Any>{below}); });
}

TEST_CASE("a 10M chain of maps", "[depth]") {
  run_everything(kDeep, [](const Any& below) { return Any(Map<Any, Any>{{"k", below}}); });
}

TEST_CASE("a chain of map keys, and one of uniqued nodes", "[depth]") {
  const LiveCount live;
  on_small_stack([] {
    const Link key = [](const Any& below) { return Any(Map<Any, Any>{{below, 1}}); };
    expect(equal(chain(100, 200'000, key), loads(dumps(chain(100, 200'000, key)))), "keys");
  });
  run_everything(200'000, [](Any below) { return Any(make<Symbol>({.value = std::move(below)})); });
  CHECK(live.growth() == 0);
}

TEST_CASE("a chain of binders", "[depth]") {
  const LiveCount live;
  on_small_stack([] {
    const Ref<Var> outer = var("outer");
    const Ref<Expr> body = chain(100, 1'000'000, [&](const Any& below) {
                             const Ref<Var> x = var("x");
                             const Ref<Expr> shared = add(x, outer);
                             return Any(lambda(x, add(add(shared, shared), below.as<Expr>())));
                           }).as<Expr>();
    expect(free_variables(body).size() == 1, "free variables");
    check_scopes(lambda(outer, body));
    const Any fresh = freshen_variables(body);
    expect(equal(fresh, body) && structural_hash(fresh) == structural_hash(body), "fresh copy");
    expect(free_variables(substitute(body, {{outer, 1}})).empty(), "substitute");
    expect(equal(merge_equal(body), body), "merge");
  });
  CHECK(live.growth() == 0);
}

TEST_CASE("a chain of closures is freed without recursion", "[depth]") {
  const LiveCount live;
  on_small_stack([] {
    chain(100, 100'000, [](const Any& below) { return Any(Function::make([below] {})); });
  });
  CHECK(live.growth() == 0);
}

TEST_CASE("100 levels of doubling take linear time and text") {
  CHECK(run_everything(100, [](const Any& below) {
          return Any(add(below.as<Expr>(), below.as<Expr>()));
        }) < 20'000);
  CHECK(run_everything(90, [](const Any& below) { return Any(Array<Any>{below, below}); }) <
        100'000);

  const auto ladder = [](bool shares_odd_levels) {
    const Ref<Var> x = var("x");
    Ref<Expr> body = x;
    for (int level = 0; level < 100; ++level) {
      const Ref<Expr> step = add(body, 1);
      body = add(step, shares_odd_levels ? step : add(body, 1));
    }
    return lambda(x, body);
  };
  CHECK(equal(ladder(true), ladder(false)));
  CHECK(structural_hash(ladder(true)) == structural_hash(ladder(false)));
  CHECK(collect(merge_equal(ladder(false))).size() == collect(ladder(true)).size());
  CHECK(equal(freshen_variables(ladder(false)), ladder(true)));
  CHECK_NOTHROW(check_scopes(ladder(false)));
}
