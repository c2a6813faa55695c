#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

std::string names(const Array<Node>& variables) {
  std::string text;
  for (const Ref<Node>& variable : variables) text += downcast<Var>(variable)->name.view();
  return text;
}

Ref<Expr> assign(const Ref<Var>& name, const Ref<Expr>& value) {
  return make<Assign>({.value = value, .var = name});
}
Ref<Expr> block(const Array<Expr>& items) { return make<Block>({.items = items}); }

}  // namespace

TEST_CASE("walk visits each node once, in either order, with skip and stop") {
  const Ref<Expr> shared = add(var("x"), var("y"));
  const Ref<Expr> root = add(shared, make<Box>({.content = shared, .note = var("z")}));
  const auto visited = [&](uint32_t flags, nr_walk_action on_shared) {
    std::string keys;
    walk(
        root,
        [&](const Ref<Node>& node) {
          keys += node.is<Var>() ? downcast<Var>(node)->name.view() : node.type_key().substr(5, 1);
          return node.same_as(shared) ? on_shared : NR_WALK_CONTINUE;
        },
        flags);
    return keys;
  };
  CHECK(visited(0, NR_WALK_CONTINUE) == "xyAzBA");
  CHECK(visited(NR_WALK_PRE_ORDER, NR_WALK_CONTINUE) == "AAxyBz");
  CHECK(visited(NR_WALK_PRE_ORDER, NR_WALK_SKIP) == "AABz");
  CHECK(visited(0, NR_WALK_STOP) == "xyA");
  CHECK(visited(NR_WALK_SKIP_IGNORED, NR_WALK_CONTINUE) == "xyABA");
  CHECK(collect<Var>(root).size() == 3);
  CHECK(collect(5).empty());
}

TEST_CASE("rewrite keeps sharing and whatever did not change") {
  const LiveCount live;
  {
    const Ref<Expr> untouched = add(var("x"), 2);
    const Ref<Expr> shared = add(number(100), 2);
    const Ref<Box> root = box(Map<Any, Any>{{shared, Array<Any>{shared, untouched, "text"}}});
    int calls = 0;
    const Any result = rewrite<Int>(root, [&](const Ref<Int>& leaf) -> Any {
      ++calls;
      return leaf->value == 100 ? Any(5) : Any(leaf);
    });
    CHECK(calls == 2);
    const auto at = [&](const char* path) { return get_path(result, path).as<Expr>(); };
    CHECK(equal(at(".content[@0]"), add(5, 2)));
    CHECK(at(".content[@0]").same_as(at(".content[#0][0]")));
    CHECK(at(".content[#0][1]").same_as(untouched));
    CHECK(rewrite(root, [](const Ref<Node>& node) { return node; }).as<Box>().same_as(root));

    CHECK_ERROR("at .content[@0]: test.Add, field 'a': expected test.Expr",
                rewrite<Int>(root, [](const Ref<Int>&) { return "text"; }));
    CHECK_ERROR("stop", rewrite(root, [&](const Ref<Node>& node) {
                  if (node.is<Var>()) throw Error(NR_ERROR_VALUE, "stop");
                  return node.is<Int>() ? Any(number(999)) : Any(node);
                }));
    CHECK_ERROR("the map has the key 0 twice", rewrite<Int>(Map<Expr, int64_t>{{1, 1}, {2, 2}},
                                                            [](const Ref<Int>&) { return 0; }));
  }
  CHECK(live.growth() == 0);
}

TEST_CASE("substitute is simultaneous and avoids capture") {
  const Ref<Var> x = var("x");
  const Ref<Var> y = var("y");
  CHECK(equal(substitute(add(x, y), {{x, y}, {y, add(x, 1)}}), add(y, add(x, 1))));
  const Ref<Var> z = var("z");
  CHECK(equal(substitute(lambda(y, add(x, y)), {{x, y}}), lambda(z, add(y, z))));
  CHECK_ERROR("only nodes can be substituted", substitute(x, {{1, 2}}));
}

TEST_CASE("scopes follow binds, defines and scope nodes") {
  const Ref<Var> x = var("x");
  const Ref<Var> y = var("y");
  CHECK(names(free_variables(lambda(x, add(x, y)))) == "y");
  CHECK(names(free_variables(add(lambda(x, x), x))) == "x");
  CHECK(names(free_variables(block({assign(x, 1), assign(y, x), y}))).empty());
  CHECK(names(free_variables(block({assign(x, x)}))) == "x");
  CHECK(names(free_variables(add(block({assign(x, 1)}), x))) == "x");
  CHECK(names(free_variables(make<Box>({.note = x}))).empty());

  // The shared body is fine at its first place and not at its second.
  const Ref<Expr> body = add(x, 1);
  CHECK_ERROR("value: at .b.a: the variable 'x' is used after its scope has ended",
              check_scopes(add(lambda(x, body), body)));
  CHECK_ERROR("at .body: the variable 'y' is used where nothing has bound it",
              check_scopes(lambda(x, y)));
  CHECK_NOTHROW(check_scopes(add(lambda(x, body), lambda(x, body))));
}

TEST_CASE("variables that are bound over and over are refused, not followed for ever") {
  if (is_sanitized()) return;  // It takes a million steps to reach the limit.
  std::vector<Ref<Var>> variables;
  Ref<Expr> body = 0;
  for (int i = 0; i < 60; ++i) body = add(body, variables.emplace_back(var("v")));
  for (const Ref<Var>& variable : variables)
    body = add(lambda(variable, body), lambda(variable, body));
  CHECK_ERROR("give each binder its own", check_scopes(body));
}

TEST_CASE("fresh copies rename bound variables only") {
  const Ref<Var> x = var("x");
  const Ref<Var> y = var("y");
  const Ref<Expr> function = lambda(x, add(x, y));
  const Ref<Lambda> fresh = freshen_variables(function).as<Lambda>();
  CHECK(equal(fresh, function, NR_EXACT));
  CHECK_FALSE(fresh->var.same_as(x));
  CHECK(fresh->body.get_if<Add>()->b.same_as(y));
}

TEST_CASE("merging joins equal subgraphs and never renames") {
  const Ref<Var> x = var("x");
  const Ref<Var> twin = var("x");
  const Array<Any> root = {add(x, number(100)),   add(x, number(100)), add(twin, number(100)),
                           lambda(x, x),          lambda(twin, twin),  make<Box>({.note = 1}),
                           make<Box>({.note = 2})};
  const Array<Expr> merged = merge_equal(root).as<Array<Expr>>();
  CHECK(merged[0].same_as(merged[1]));
  CHECK_FALSE(merged[0].same_as(merged[2]));
  CHECK_FALSE(merged[3].same_as(merged[4]));
  CHECK(merged[5].same_as(merged[6]));
  CHECK(collect<Int>(merged).size() == 1);
  CHECK(equal(merge_equal(root, NR_EXACT), root, NR_EXACT));
}
