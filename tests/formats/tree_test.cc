#include "dialect_text.h"
#include "noderef/nlohmann.h"
#include "support/dialect.h"

using namespace test;

TEST_CASE("tree form works up to its nesting limit on a small stack, and refuses past it") {
  using Wrap = Any (*)(const Any&);
  const Wrap wraps[] = {[](const Any& inner) -> Any { return box(inner); },
                        [](const Any& inner) -> Any { return Array<Any>{inner}; },
                        [](const Any& inner) -> Any { return Map<Any, Any>{{"k", inner}}; },
                        [](const Any& inner) -> Any { return Map<Any, Any>{{1, inner}}; }};
  for (const Wrap wrap : wraps) {
    std::string refusal;
    int depth = 0;
    bool same = false;
    on_small_stack([&] {
      Any value = 1.0;
      while ((refusal = error_of([&] { dumps(wrap(value), "tree"); })) == "no error") {
        value = wrap(value);
        ++depth;
      }
      same = equal(loads(dumps(value, "tree")), value);
    });
    CHECK(same);
    CHECK(depth > 60);
    CHECK(refusal.ends_with("tree form nests at most 200 levels: save this in graph form"));
  }
  const auto lists = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK_NOTHROW(on_small_stack([&] { loads(lists(200)); }));
  CHECK_ERROR("deeper than 200 levels: use graph form", on_small_stack([&] { loads(lists(201)); }));
  CHECK_ERROR("deeper than 200 levels", on_small_stack([&] { loads(lists(1'000'000)); }));
}

TEST_CASE("references may point ahead, to any depth, as sorting the keys can make them") {
  constexpr int kLength = 20'000;
  std::string text = "[";
  for (int i = 0; i < kLength; ++i) {
    text += "{'$type':'test.Box','$id':" + std::to_string(i) +
            ",'content':{'$ref':" + std::to_string(i + 1) + "}},";
  }
  text += "{'$type':'test.Box','$id':" + std::to_string(kLength) + "}]";
  std::ranges::replace(text, '\'', '"');
  Any boxes;
  on_small_stack([&] { boxes = loads(text); });
  CHECK(get_path(boxes, "[0].content").as<Box>().same_as(get_path(boxes, "[1]").as<Box>()));
}

TEST_CASE("a tree that is typed by hand takes defaults and coerces numbers") {
  const Any conv = loads(json("{'rate':1,'strides':[2,2],'$type':'test.Conv','dtype':'int8'}"));
  CHECK(equal(conv, make<Conv>({.strides = {2, 2}, .rate = 1.0, .dtype = dtypes::int8})));
}

TEST_CASE("a mistake in a tree is named with its place, and leaks nothing") {
  const LiveCount live;
  const std::pair<const char*, const char*> cases[] = {
      {"[{'$type':'test.Conv','stride':[]}]", "at [0]: test.Conv has no field 'stride'. Did you"},
      {"{'$type':'test.Cnov'}", "Did you mean 'test.Conv'? Tree form does not describe its types"},
      {"{'$tpye':'test.Conv'}", "'$tpye' is not a tag. Did you mean '$type'?"},
      {"{'type':'test.Conv'}", "tree form has '$type'"},
      {"{'$type':'test.Box','note':{'k':{'$type':'test.Conv','groups':0}}}",
       "at .note[\"k\"]: test.Conv, field 'groups': must be at least 1"},
      {"[{'$ref':1}]", "at [0]: no object has the $id 1"},
      {"{'$id':'a','$array':[{'$ref':'a'}]}", "contains itself"},
      {"[{'$id':1},{'$id':1}]", "two objects have the $id 1"},
      {"{'$map':[[1,2],[1,3]]}", "the key 1 twice"},
      {"{'$map':[[1,{'$int':'1.5'}]]}", "at [#0]: '1.5' is not a 64-bit int"},
      {"{'$bytes':'AA','more':1}", "has no other member"},
      {"{'$tensor':'','dtype':'int8','shape':[[0]]}", "a shape is a list of integers"},
      {"[1,\n18446744073709551616]", "line 2, column 2: the int '18446744073709551616' does not"},
  };
  for (const auto& bad : cases) CHECK_ERROR(bad.second, loads(json(bad.first)));
  CHECK(live.growth() == 0);
}

TEST_CASE("nlohmann's documents hold values in tree form") {
  const Ref<Conv> conv = make<Conv>({.groups = 2});
  const Ref<Var> x = var("x");
  const nlohmann::json config = {{"attrs", conv},
                                 {"bodies", Array<Expr>{lambda(x, x)}},
                                 {"sizes", Map<String, double>{{"a", NAN}}},
                                 {"dtype", dtypes::int8},
                                 {"name", String("café")},
                                 {"limit", Optional<int32_t>()},
                                 {"any", Any(1.0)}};
  CHECK(config["attrs"]["$type"] == "test.Conv");
  CHECK(config["attrs"]["groups"] == 2);
  CHECK(equal(config["attrs"].get<Ref<Conv>>(), conv));
  CHECK(equal(config["bodies"].get<Array<Expr>>()[0], lambda(x, x)));
  CHECK(std::isnan(config["sizes"].get<Map<String, double>>().at("a")));
  CHECK(config["dtype"].get<DataType>() == dtypes::int8);
  CHECK(config["name"].get<String>() == "café");
  CHECK_FALSE(config["limit"].get<Optional<int32_t>>());
  CHECK(config["any"].get<Any>().is<double>());

  const nlohmann::ordered_json typed = {{"nodes", 2}, {"noderef", 3}};
  CHECK(equal(typed.get<Map<String, Expr>>().at("noderef"), number(3)));
  CHECK(nlohmann::ordered_json(conv).begin().key() == "$type");
  CHECK_ERROR("expected test.Var, got a test.Conv", config["attrs"].get<Ref<Var>>());
  CHECK_ERROR("tree form spells such values", nlohmann::json::array({NAN}).get<Any>());
}
