#include <cmath>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

// Equality, hashing and diff must tell the same story.
bool agree(View a, View b, uint32_t flags = 0) {
  const bool same = equal(a, b, flags);
  CHECK(equal(b, a, flags) == same);
  CHECK(diff(a, b, flags).empty() == same);
  if (same) CHECK(structural_hash(a, flags) == structural_hash(b, flags));
  if (!same && flags == 0) CHECK(structural_hash(a) != structural_hash(b));
  return same;
}

std::string described(View a, View b, uint32_t flags = 0) {
  std::string text;
  for (const Ref<Difference>& found : diff(a, b, flags)) {
    text += found->path.str() + " " + print_brief(found->left) + " / " + print_brief(found->right) +
            ": " + found->reason.str() + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("bound variables are renamed and free ones are not") {
  const Ref<Var> x = var("x");
  const Ref<Var> y = var("y");
  CHECK(agree(lambda(x, add(x, 1)), lambda(y, add(y, 1))));
  CHECK_FALSE(agree(add(x, 1), add(y, 1)));
  CHECK_FALSE(agree(lambda(x, y), lambda(y, y)));
  CHECK(agree(add(x, y), add(y, x), NR_MAP_FREE_VARS));
  CHECK_FALSE(agree(add(x, y), add(x, x), NR_MAP_FREE_VARS));
  CHECK(agree(add(x, y), add(var("x"), var("y")), NR_FREE_VARS_BY_NAME));
  CHECK_FALSE(agree(add(x, y), add(var("y"), var("x")), NR_FREE_VARS_BY_NAME));
  CHECK(structural_hash(add(x, y), NR_FREE_VARS_BY_NAME) !=
        structural_hash(add(y, x), NR_FREE_VARS_BY_NAME));
}

TEST_CASE("a shared body differs under swapped binders, whatever is cached") {
  const Ref<Var> x = var("x");
  const Ref<Var> y = var("y");
  const Ref<Expr> body = add(x, y);
  structural_hash(body);
  CHECK_FALSE(agree(lambda(x, lambda(y, body)), lambda(y, lambda(x, body))));
}

TEST_CASE("exact and same_sharing ask for more") {
  const Ref<Expr> one = number(100);
  CHECK(agree(add(one, one), add(number(100), number(100))));
  CHECK_FALSE(agree(add(one, one), add(one, number(100)), NR_SAME_SHARING));
  const Ref<Expr> other = number(100);
  CHECK(agree(add(one, one), add(other, other), NR_SAME_SHARING));

  CHECK(agree(make<Box>({.note = 1}), make<Box>({.note = var("x")})));
  CHECK_FALSE(agree(make<Box>({.note = 1}), make<Box>({.note = 2}), NR_EXACT));
  const auto noted = [](const char* name) {
    const Ref<Var> x = var(name);
    return add(make<Box>({.note = x}), lambda(x, x));
  };
  CHECK(agree(noted("x"), noted("x"), NR_EXACT));
  CHECK_FALSE(agree(noted("x"), noted("y"), NR_EXACT));
}

TEST_CASE("the hash contract holds") {
  const auto tensor = [](int32_t value) { return Tensor(dtypes::int32, {1}, std::vector{value}); };
  CHECK_FALSE(agree(tensor(1), tensor(2)));
  CHECK(agree(tensor(1), tensor(1)));
  CHECK_FALSE(agree(tensor(1), Tensor(dtypes::int32, {}, std::vector{1})));
  CHECK(agree(make<Scalars>({.f32 = NAN, .f64 = std::nan("1")}),
              make<Scalars>({.f32 = -NAN, .f64 = -std::nan("2")})));
  CHECK_FALSE(agree(make<Scalars>({.f64 = 0.0}), make<Scalars>({.f64 = -0.0})));
  CHECK_FALSE(agree(make<Scalars>({.label = ""}), make<Scalars>()));
  CHECK_FALSE(agree(Bytes("ab"), "ab"));
  CHECK_FALSE(agree(Array<Any>{1, 2}, Array<Any>{2, 1}));
  CHECK_FALSE(agree(Array<Any>{0}, Array<Any>{0, 0}));
  CHECK(agree(Map<Any, Any>{{"a", 1}, {number(2), 2}}, Map<Any, Any>{{number(2), 2}, {"a", 1}}));
  CHECK_FALSE(agree(Map<Any, Any>{{"a", 1}, {"b", 2}}, Map<Any, Any>{{"a", 2}, {"b", 1}}));
}

TEST_CASE("every scalar field counts") {
  const Ref<Scalars> plain = make<Scalars>();
  const Keyword changes[] = {{"flag", true},
                             {"i8", -1},
                             {"dtype", "float32x2"},
                             {"i16", 256},
                             {"i32", 1 << 30},
                             {"device", "cpu:1"},
                             {"i64", INT64_MIN},
                             {"u8", 1},
                             {"u16", 1},
                             {"u32", 1},
                             {"u64", 1},
                             {"f32", 1},
                             {"f64", 1},
                             {"text", "more than seven"},
                             {"label", "x"}};
  for (const Keyword& change : changes) CHECK_FALSE(agree(plain, replace(plain, {change})));
}

TEST_CASE("maps pair up through bindings, in any order") {
  const auto keyed = [](bool swap_order, bool swap_values) {
    const Ref<Var> x = var("x");
    const Ref<Var> y = var("y");
    std::vector<Map<Any, Any>::Entry> entries = {{x, swap_values ? 2 : 1},
                                                 {y, swap_values ? 1 : 2}};
    if (swap_order) std::swap(entries[0], entries[1]);
    return lambda(x, lambda(y, box(Map<Any, Any>(entries))));
  };
  CHECK(agree(keyed(false, false), keyed(true, false)));
  CHECK_FALSE(agree(keyed(false, false), keyed(false, true)));

  const auto module = [](bool swap_order) {
    const Ref<Var> x = var("x");
    const Ref<Var> y = var("y");
    std::vector<Map<String, Expr>::Entry> entries = {{"f", lambda(x, x)},
                                                     {"g", lambda(y, add(y, 1))}};
    if (swap_order) std::swap(entries[0], entries[1]);
    return Map<String, Expr>(entries);
  };
  CHECK(agree(module(false), module(true)));
}

TEST_CASE("diff gives each difference with its path, values and reason") {
  const Ref<Conv> conv = make<Conv>();
  CHECK(described(box(conv), box(replace(conv, {{"groups", 2}, {"padding", {0, 3, 3}}}))) ==
        ".content.groups 1 / 2: the values differ\n"
        ".content.padding [0, 0] / [0, 3, 3]: the lengths differ: 2 and 3\n"
        ".content.padding[1] 0 / 3: the values differ\n");
  CHECK(described(Map<Any, Any>{{"a\"", 1}}, Map<Any, Any>{}) ==
        "[\"a\\\"\"] 1 / none: only the left has it\n");
  CHECK(described(1, 1.0) == " 1 / 1.0: the types differ: an int and a float\n");
  CHECK(described(Tensor(dtypes::int32, {2}, std::vector{1, 2}),
                  Tensor(dtypes::int32, {2}, std::vector{1, 3}))
            .ends_with("first at element 1\n"));
  CHECK(diff(Array<int64_t>{1, 2, 3}, Array<int64_t>{4, 5, 6}, 0, 2).size() == 2);

  const auto twice = [](const Ref<Expr>& shared) { return add(shared, shared); };
  CHECK(described(twice(number(100)), twice(number(101))) ==
        ".a.value 100 / 101: the values differ\n");
}

TEST_CASE("paths lead back to what they name") {
  const Map<Any, Any> map = {
      {"a.b]\n\"", number(101)}, {7, number(102)}, {var("main"), number(103)}, {1.5, number(104)}};
  const Ref<Box> root = box(Array<Any>{map});
  std::vector<std::string> paths;
  walk(root, [&](const Ref<Node>& node, const nr_walker* walker) {
    paths.push_back(path_of(walker));
    CHECK(get_path(root, paths.back().c_str()).as<Node>().same_as(node));
  });
  CHECK(paths == std::vector<std::string>{R"(.content[0]["a.b]\n\""])", ".content[0][7]",
                                          ".content[0][@2]", R"(.content[0]["main"])",
                                          ".content[0][#3]", ""});
  CHECK(get_path(root, "content[-1].[7].value").as<int>() == 102);
  CHECK_ERROR("type: test.Box has no field 'contents'. Did you mean 'content'?",
              get_path(root, ".contents"));
  CHECK_ERROR("index: at .content: index 1 is out of range", get_path(root, ".content[1]"));
  CHECK_ERROR("key: at .content[0]: the map has no key", get_path(root, ".content[0][\"z\"]"));
  for (const char* bad : {".content[", ".content[x]", ".content[0][\"a", ".content[0][\"a\\", "..",
                          ".content[]", "[0]"}) {
    CHECK(error_of([&] { get_path(root, bad); }) != "no error");
  }
  std::string long_path;
  for (int i = 0; i < 100; ++i) long_path += ".a[" + std::to_string(i) + "]";
  CHECK(shorten_path(long_path.c_str()) == ".a[0].a ...192 steps... [97].a[98].a[99]");
}
