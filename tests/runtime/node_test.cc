#include <cmath>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

TEST_CASE("the typed and the named constructor agree") {
  const Ref<Conv> typed =
      make<Conv>({.strides = {2, 2}, .groups = 4, .channels = 8, .rounding = Rounding::up});
  const Ref<Node> named =
      make("test.Conv", {{"rounding", "up"}, {"channels", 8}, {"groups", 4}, {"strides", {2, 2}}});
  CHECK(equal(typed, named));
  CHECK(structural_hash(typed) == structural_hash(named));
  CHECK(get(named, "layout").as<String>() == "NCHW");
  CHECK(get(named, "rounding").as<Rounding>() == Rounding::up);
  CHECK(typed->strides[0].get_if<Int>()->value == 2);
  CHECK(typed->dtype.is_void());
  CHECK(sizeof(Add) == 32);
}

TEST_CASE("instances are told by ancestry") {
  const Ref<Expr> sum = add(1, 2);
  CHECK((sum.is<Add>() && sum.is<Expr>() && sum.is<Node>()));
  CHECK_FALSE(sum.is<Int>());
  CHECK_FALSE(Ref<Expr>().is<Expr>());
  CHECK(downcast<Add>(sum).same_as(sum));
  CHECK_ERROR("expected test.Int, got a test.Add", downcast<Int>(sum));
}

TEST_CASE("construction errors name the type, the field and the fix") {
  const LiveCount live;
  CHECK_ERROR("type: test.Conv has no field 'stride'. Did you mean 'strides'?",
              make("test.Conv", {{"stride", {1, 1}}}));
  CHECK_ERROR("key: no type is called 'test.conv'. Did you mean 'test.Conv'?", make("test.conv"));
  CHECK_ERROR("Did you mean 'test.Lambda'?", make("Lambda"));
  CHECK_ERROR("test.Add, field 'b': it is required", make("test.Add", {{"a", number(7)}}));
  CHECK_ERROR("got the field 'a' twice", make("test.Add", {{"a", 1}, {"a", 2}}));
  CHECK_ERROR("test.Expr is abstract", make("test.Expr"));
  CHECK_ERROR("test.Expr is abstract", make<Expr>());
  CHECK_ERROR("Array is not a declared node type", make("Array"));
  CHECK_ERROR("field 'groups': expected int32, got the string \"two\"",
              make("test.Conv", {{"groups", "two"}}));
  CHECK_ERROR("must have 2 items, got 3", make("test.Conv", {{"strides", {1, 1, 1}}}));
  CHECK_ERROR(R"(must be one of ["NCHW", "NHWC"], got "CHW")", make<Conv>({.layout = "CHW"}));
  CHECK_ERROR("expected a test.Rounding (up, down, nearest)",
              make("test.Conv", {{"rounding", "sideways"}}));
  CHECK_ERROR("field 'rounding'", make<Conv>({.rounding = static_cast<Rounding>(3)}));
  CHECK_ERROR("must be at least 0.0, got nan", make<Conv>({.rate = std::nan("")}));
  CHECK_ERROR("value: test.Conv: groups must divide channels",
              make<Conv>({.groups = 3, .channels = 8}));
  try {
    make("test.Conv", {{"padding", {0, -1}}});
    FAIL("a negative padding was accepted");
  } catch (const Error& error) {
    CHECK(std::string(error.what()) ==
          "test.Conv, field 'padding': item [1]: must be at least 0, got -1");
    CHECK(std::string(error.path()) == ".padding[1]");
  }
  CHECK(live.growth() == 0);
}

TEST_CASE("a wrong kind is an error by every way in, never a null") {
  const Ref<Expr> sum = add(number(100), 2);
  const LiveCount live;
  for (const Any& wrong :
       {Any("text"), Any(make<Conv>()), Any(nullptr), Any(1.5), Any(Array<Any>{1})}) {
    CHECK_ERROR("type: test.Add, field 'a': expected test.Expr",
                make("test.Add", {{"a", wrong}, {"b", 1}}));
    CHECK_ERROR("type: test.Add, field 'a': expected test.Expr", replace(sum, {{"a", wrong}}));
    CHECK_ERROR("test.Add, field 'a': expected test.Expr",
                rewrite<Int>(sum, [&](const Ref<Int>&) { return wrong; }));
    CHECK_ERROR("item [1]: expected test.Expr", make("test.Block", {{"items", {sum, wrong}}}));
  }
  CHECK_ERROR("field 'b': expected test.Expr, got none", make<Add>({.a = sum, .b = nullptr}));
  CHECK(live.growth() == 0);
}

TEST_CASE("numbers never narrow silently") {
  const auto with = [](const char* field, const Any& value) {
    return make("test.Scalars", {{field, value}});
  };
  CHECK_ERROR("overflow: test.Scalars, field 'i32': the int 4294967303 does not fit in int32",
              with("i32", (int64_t{1} << 32) + 7));
  CHECK_ERROR("type: ", with("i32", true));
  CHECK_ERROR("overflow: ", with("i64", uint64_t{1} << 63U));
  CHECK_ERROR("type: ", with("i32", 1.5));
  CHECK_ERROR("type: ", with("i64", 1.0));
  CHECK_ERROR("overflow: ", with("u64", -1));
  CHECK_ERROR("overflow: ", with("u8", 256));
  CHECK_ERROR("overflow: ", with("i8", -129));
  CHECK_ERROR("overflow: ", with("f32", 1e39));
  CHECK_ERROR("overflow: ", with("f32", 16777217));
  CHECK_ERROR("type: ", with("flag", 1));
  CHECK(get(with("u64", UINT64_MAX), "u64").as<uint64_t>() == UINT64_MAX);
  CHECK(get(with("i8", -128), "i8").as<int64_t>() == -128);
  CHECK(get(with("f32", 0.1), "f32").as<double>() == double{0.1F});
  CHECK(get(with("dtype", "int8x4"), "dtype").as<DataType>().lanes == 4);
}

TEST_CASE("limits hold by name, replace, rewrite and load") {
  const Ref<Conv> conv = make<Conv>({.groups = 7});
  const char* expected = "field 'groups': must be at least 1, got 0";
  CHECK_ERROR(expected, make<Conv>({.groups = 0}));
  CHECK_ERROR(expected, make("test.Conv", {{"groups", 0}}));
  CHECK_ERROR(expected, replace(conv, {{"groups", 0}}));
  CHECK_ERROR(expected, rewrite<Conv>(box(conv), [](const Ref<Conv>& old) {
                return replace(old, {{"groups", 0}});
              }));
  std::string text = dumps(conv).str();
  CHECK_ERROR(expected, loads(text.replace(text.find(",7,"), 3, ",0,")));
  CHECK_ERROR(expected, loads(R"({"$type": "test.Conv", "groups": 0})"));
}

TEST_CASE("replace returns the same node when nothing changes") {
  const Ref<Conv> conv = make<Conv>({.strides = {2, 2}, .padding = {1, 1}});
  CHECK(replace(conv, {{"groups", 1}, {"strides", {2, 2}}, {"padding", {1, 1}}}).same_as(conv));
  const Ref<Conv> changed = replace(conv, {{"groups", 2}});
  CHECK((changed->groups == 2 && conv->groups == 1 && changed->strides.same_as(conv->strides)));

  const Ref<Expr> sum = add(number(100), 1);
  const Ref<Expr> twin = number(100);
  CHECK(get(replace(sum, {{"a", twin}}), "a").as<Expr>().same_as(twin));
}

TEST_CASE("a uniqued value is one node, freed when unused") {
  const LiveCount live;
  {
    const auto symbol = [](const Any& value) { return make<Symbol>({.value = value}); };
    const Ref<Symbol> first = symbol("a rather long name");
    CHECK(symbol("a rather long name").same_as(first));
    CHECK(make("test.Symbol", {{"value", "a rather long name"}}).same_as(first));
    CHECK(loads(dumps(first)).as<Symbol>().same_as(first));
    CHECK(symbol(std::nan("1")).same_as(symbol(-std::nan("2"))));
    CHECK_FALSE(symbol(0.0).same_as(symbol(-0.0)));
    CHECK_FALSE(symbol(1).same_as(symbol(1.0)));
    CHECK(symbol(Array<Any>{first, 2}).same_as(symbol(Array<Any>{first, 2})));
    CHECK_FALSE(symbol(make<Box>({.note = 1})).same_as(symbol(make<Box>({.note = 2}))));
    const Ref<Var> x = var("x");
    const Ref<Var> y = var("x");
    CHECK_FALSE(symbol(lambda(x, x)).same_as(symbol(lambda(y, y))));

    std::vector<Ref<Symbol>> many;
    for (int i = 0; i < 20'000; ++i) many.push_back(symbol(i));
    for (size_t i = 0; i < many.size(); i += 2) many[i] = nullptr;
    size_t lost = 0;
    for (size_t i = 1; i < many.size(); i += 2) lost += symbol(i).same_as(many[i]) ? 0 : 1;
    CHECK(lost == 0);
  }
  CHECK(live.growth() == 0);
}

TEST_CASE("a child outlives its parent") {
  Ref<Expr> child;
  {
    const Ref<Expr> parent = add(number(12345), 1);
    child = parent.get_if<Add>()->a;
  }
  for (int i = 0; i < 1000; ++i) add(number(i), number(i));
  CHECK(child.get_if<Int>()->value == 12345);
}

TEST_CASE("checking nested containers takes linear time however they are shared") {
  Any value = Array<Any>{1, 2};
  std::string spec_text = "Array<f64>";
  for (int level = 1; level < NR_MAX_SPEC_DEPTH - 1; ++level) {
    value = Array<Any>(std::vector<Any>(20, value));
    spec_text.insert(0, "Array<") += '>';
  }
  const nr_spec* spec = nullptr;
  check(nr_spec_parse(spec_text.c_str(), &spec));
  CHECK_FALSE(nr_fits(spec, value.raw()));
  Any converted;
  check(nr_convert(spec, value.raw(), converted.out()));
  CHECK(nr_fits(spec, converted.raw()));
}
