// Seeded random graphs with binders and sharing, against naive recursive definitions.
#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

using Scope = std::vector<Ref<Var>>;

// Graphs draw their variables from one pool and share subgraphs with each other, which is where
// shortcuts by address go wrong. Within a graph, each binder has its own variable.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {
    for (int i = 0; i < 16; ++i) pool_.push_back(var("v"));
  }

  Ref<Expr> graph(int depth, bool well_scoped = true) {
    unused_ = pool_;
    std::shuffle(unused_.begin(), unused_.begin() + 3, random_);
    std::reverse(unused_.begin(), unused_.end());
    well_scoped_ = well_scoped;
    return term(depth, {});
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  Ref<Expr> term(int depth, Scope scope) {
    const size_t roll = depth == 0 ? 0 : below(10);
    if (roll < 2) {
      const size_t pick = below(scope.size() + 2);
      if (pick < scope.size()) return scope[pick];
      if (pick > scope.size()) return number(static_cast<int64_t>(below(2)));
      return well_scoped_ ? free_ : pool_[below(3)];
    }
    if (roll < 5 && !unused_.empty()) {
      scope.push_back(unused_.back());
      unused_.pop_back();
      return lambda(scope.back(), term(depth - 1, scope));
    }
    const Ref<Expr> a = term(depth - 1, scope);
    const Ref<Expr> b = term(depth - 1, scope);
    if (roll == 5)
      return box(below(2) == 0 ? Map<Any, Any>{{"a", a}, {"b", b}}
                               : Map<Any, Any>{{"b", b}, {"a", a}});
    Ref<Expr>& shared = sums_[{a.raw(), b.raw()}];
    if (!shared) shared = add(a, b);
    return below(4) != 0 ? shared : add(a, b);
  }

  std::mt19937 random_;
  Scope pool_;
  Scope unused_;
  Ref<Var> free_ = var("free");
  bool well_scoped_ = true;
  std::map<std::pair<const nr_object*, const nr_object*>, Ref<Expr>> sums_;
};

// The graph as a tree with de Bruijn indices. It adds `shift` to each integer.
std::string nameless(const Ref<Expr>& expr, Scope scope, std::set<const nr_object*>& free,
                     int64_t shift = 0) {
  const auto inner = [&](const Ref<Expr>& part) { return nameless(part, scope, free, shift); };
  if (const auto* leaf = expr.get_if<Int>()) return std::to_string(leaf->value + shift);
  if (const auto* sum = expr.get_if<Add>()) return "(" + inner(sum->a) + "+" + inner(sum->b) + ")";
  if (const auto* function = expr.get_if<Lambda>()) {
    scope.insert(scope.begin(), function->var);
    return "\\" + inner(function->body);
  }
  if (const auto* holder = expr.get_if<Box>()) {
    const auto map = holder->content.as<Map<String, Expr>>();
    return "{" + inner(map.at("a")) + "," + inner(map.at("b")) + "}";
  }
  for (size_t i = 0; i < scope.size(); ++i) {
    if (scope[i].same_as(expr)) return "#" + std::to_string(i);
  }
  free.insert(expr.raw());
  return "free";
}

std::string nameless(const Any& expr, int64_t shift = 0) {
  std::set<const nr_object*> free;
  return nameless(expr.as<Expr>(), {}, free, shift);
}

}  // namespace

TEST_CASE("equality, hashing and diff agree with de Bruijn terms") {
  Generator generator(1);
  std::vector<std::pair<Ref<Expr>, std::string>> graphs;
  for (int i = 0; i < 500; ++i) {
    const Ref<Expr> graph = generator.graph(2 + i % 3);
    graphs.emplace_back(graph, nameless(graph));
  }
  // The first round has no cached hash to lean on.
  for (const bool hashes : {false, true}) {
    size_t wrong = 0;
    size_t equal_pairs = 0;
    for (const auto& [a, a_form] : graphs) {
      for (const auto& [b, b_form] : graphs) {
        const bool expected = a_form == b_form;
        equal_pairs += expected && !a.same_as(b) ? 1 : 0;
        wrong += equal(a, b) != expected ? 1 : 0;
        if (hashes) wrong += (structural_hash(a) == structural_hash(b)) != expected ? 1 : 0;
        if (!hashes && a_form.size() == b_form.size())
          wrong += diff(a, b).empty() != expected ? 1 : 0;
      }
    }
    CHECK(wrong == 0);
    CHECK(equal_pairs > 1000);
  }
}

TEST_CASE("rewrites and round trips agree with the terms") {
  Generator generator(2);
  for (int i = 0; i < 300; ++i) {
    const Ref<Expr> graph = generator.graph(6);
    const std::string form = nameless(graph);
    const Any shifted =
        rewrite<Int>(graph, [](const Ref<Int>& leaf) { return number(leaf->value + 10); });
    REQUIRE(nameless(shifted) == nameless(graph, 10));
    REQUIRE(collect(shifted).size() == collect(graph).size());
    for (const Any& same : {freshen_variables(graph), merge_equal(graph)}) {
      REQUIRE(nameless(same) == form);
      REQUIRE(equal(same, graph));
    }
    for (const char* format : {"graph", "tree"}) {
      const Any loaded = loads(dumps(graph, format));
      REQUIRE(nameless(loaded) == form);
      REQUIRE(equal(loaded, graph, NR_FREE_VARS_BY_NAME | NR_EXACT | NR_SAME_SHARING));
      REQUIRE(dumps(loaded) == dumps(graph));
    }
  }
}

TEST_CASE("free variables agree with a naive search, also where scopes are broken") {
  Generator generator(3);
  size_t closed = 0;
  for (int i = 0; i < 3000; ++i) {
    const Ref<Expr> graph = generator.graph(2 + i % 5, false);
    std::set<const nr_object*> expected;
    nameless(graph, {}, expected);
    std::set<const nr_object*> found;
    for (const Ref<Node>& variable : free_variables(graph)) found.insert(variable.raw());
    REQUIRE(found == expected);
    REQUIRE((error_of([&] { check_scopes(graph); }) == "no error") == expected.empty());
    closed += expected.empty() ? 1 : 0;
  }
  CHECK((closed > 100 && closed < 2900));
}
