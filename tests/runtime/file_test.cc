#include <cfloat>
#include <cmath>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

const std::string kAddTable = R"({"noderef":1,
"types":[
{"key":"test.Expr","parent":"Node","abstract":true,"fields":[]},
{"key":"test.Int","parent":"test.Expr","fields":[{"name":"value","type":"i64"}]},
{"key":"test.Add","parent":"test.Expr","fields":[{"name":"a","type":"test.Expr"},{"name":"b","type":"test.Expr"}]}
],
)";

std::string with_rows(const std::string& rows, const std::string& root = R"({"ref":1})") {
  return kAddTable + "\"root\":" + root + ",\n\"nodes\":[\n" + rows + "\n]}\n";
}

Any odd_values() {
  std::string all_bytes;
  for (int byte = 0; byte < 256; ++byte) all_bytes += static_cast<char>(byte);
  const Array<Any> floats = {INFINITY, -INFINITY, NAN, -0.0, 5e-324,
                             DBL_MAX,  1.0,       0.1, 1e22, 123456789012345680000.0};
  const Array<Any> ints = {INT64_MIN, INT64_MAX, (int64_t{1} << 53) + 1, 1};
  const String long_text = std::string(300, 'x') + "\n";
  return Array<Any>{
      floats,
      ints,
      ints,
      UINT64_MAX,
      1.0,
      1,
      true,
      nullptr,
      "café 😀",
      std::string("a\0b\x7f\xc2\x85", 6),
      "",
      "123",
      long_text,
      Array<String>{long_text, "b"},
      Bytes(all_bytes),
      Bytes(),
      dtypes::bfloat16,
      Device{2, 1},
      Array<Any>(),
      Map<Any, Any>(),
      Map<Any, Any>{{"$type", 1}, {2.0, box(long_text)}},
      Map<Any, Any>{{"z", 1}, {"a", Array<Any>{number(1), nullptr}}},
      Tensor(dtypes::float32, {2, 1}, std::vector{1.5F, NAN}),
      Tensor(dtypes::int8, {0, int64_t{1} << 60}, nullptr, 0),
      make<Scalars>({.flag = true,
                     .i8 = -128,
                     .i64 = INT64_MIN,
                     .u64 = UINT64_MAX,
                     .f32 = 0.1F,
                     .f64 = -0.0,
                     .text = long_text,
                     .label = "7"}),
      make<Scalars>({.f32 = INFINITY, .f64 = 1e300}),
      make<Conv>({.strides = {2, number(100)}, .channels = 4, .rounding = Rounding::down})};
}

}  // namespace

TEST_CASE("graph form has a table and one row a line") {
  const Ref<Expr> leaf = number(100);
  CHECK(dumps(add(leaf, leaf)) == with_rows("[1,100],\n[2,0,0]"));
}

TEST_CASE("every kind of value comes back exactly, and saves to the same bytes") {
  const LiveCount live;
  for (const char* format : {"graph", "tree"}) {
    const Any value = odd_values();
    const String text = dumps(value, format);
    check(nr_json_check(text.str().c_str(), text.size()));
    const Any loaded = loads(text);
    CHECK(print(diff(loaded, value, NR_EXACT)) == "[]");
    CHECK(dumps(loaded, format) == text);
    for (const Any& item : value.as<Array<Any>>().to_vector())
      CHECK(equal(loads(dumps(item, format)), item, NR_EXACT));
  }
  CHECK(live.growth() == 0);
}

TEST_CASE("bad rows are errors that name the node, and leak nothing") {
  const LiveCount live;
  const std::pair<const char*, const char*> cases[] = {
      {"[1,100],[2,0,1]",
       "format: node 1 (test.Add), field 'b': it refers to node 1, but only earlier"},
      {"[1,100],[2,0,2],[1,1]", "node 1 (test.Add), field 'b': it refers to node 2"},
      {"[1,100],[2,0,99]", "refers to node 99"},
      {"[1,100],[2,0,-1]", "field 'b': expected the number of an earlier node, got '-1'"},
      {"[1,100],[2,0,\"x\"]", "expected the number of an earlier node, got the string \"x\""},
      {"[1,100],[2,0,null]", "type: node 1 (test.Add), field 'b': expected test.Expr, got none"},
      {"[\"str\",\"some longer text\"],[2,0,0]", "field 'a': expected test.Expr, got the string"},
      {"[1,\"two\"]",
       "type: node 0 (test.Int), field 'value': expected int64, got the string \"two\""},
      {"[1,1.5]", "expected int64, got the float 1.5"},
      {"[1,true]", "expected int64, got the bool true"},
      {"[1,9223372036854775808]", "overflow: node 0 (test.Int)"},
      {"[1,99999999999999999999999]", "overflow: node 0 (test.Int)"},
      {"[1,100],[2,0]", "node 1: test.Add has 2 fields, and the row has fewer"},
      {"[1,100],[2,0,0,0]", "the row has more"},
      {"[7]", "node 0: its type is number 7, but the table has 3"},
      {"[0]", "test.Expr is abstract"},
      {"[]", "the row is empty"},
      {"5", "expected a row"},
      {"[\"list\"]", "'list' is not a kind of row"},
      {"[1,100],[\"map\",1,{\"ref\":0},1,2]", "the map has the key 1 twice"},
      {"[\"array\",[[1]]]", "a list inside a list"},
      {"[\"tensor\",\"float32\",[1000000000000],\"AAAA\"]",
       "takes 4000000000000 bytes, but 3 were given"},
      {"[1,100]", "the root: it refers to node 1"},
      {"[1,100],\n[2,0,0],", "line 10, column 8: JSON allows no trailing comma"},
      {"[1,100], // one\n[2,0,0]", "line 9, column 10: JSON has no comments"},
      {"[1,nul]", "format: line 9"},
      {"[1,01]", "format: line 9"},
      {"[1,100][2,0,0]", "format: line 9"},
  };
  for (const auto& bad : cases) CHECK_ERROR(bad.second, loads(with_rows(bad.first)));
  CHECK(live.growth() == 0);
}

TEST_CASE("no cut or changed byte crashes the loader or leaks") {
  for (const char* format : {"graph", "tree"}) {
    const std::string text = dumps(odd_values(), format).str();
    size_t loaded_when_cut = 0;
    const LiveCount live;
    for (size_t at = 0; at + 2 < text.size(); at += is_sanitized() ? 16 : 1) {
      loaded_when_cut += error_of([&] { loads(text.substr(0, at)); }) == "no error" ? 1 : 0;
      std::string changed = text;
      changed[at] = "[]{},:\"0-.e\\ nt"[at % 15];
      if (error_of([&] { loads(changed, NR_KEEP_UNKNOWN); }) == "no error") {
        CHECK_NOTHROW(check(nr_json_check(changed.data(), changed.size())));
      }
    }
    CHECK(loaded_when_cut == 0);
    CHECK(live.growth() <= 0);
  }
}

TEST_CASE("a large file loads alike however its lines are broken") {
  std::vector<Any> items;
  for (int i = 0; i < 20'000; ++i)
    items.emplace_back(make<Box>({.content = Array<int64_t>{i}, .note = Array<int64_t>{1}}));
  const Array<Any> value(items);
  std::string text = dumps(value).str();
  CHECK(equal(loads(text), value, NR_EXACT));
  std::string broken;
  for (size_t i = 0; i < text.size(); ++i)
    (broken += text[i]) += text.compare(i, 2, ",[") == 0 ? "\n" : "";
  std::erase(text, '\n');
  CHECK(equal(loads(text), value, NR_EXACT));
  CHECK(equal(loads(broken), value, NR_EXACT));
}

TEST_CASE("unknown types are an error, or stand-ins that save unchanged") {
  const std::string text = R"({"noderef":1,
"types":[
{"key":"test.Expr","parent":"Node","abstract":true,"fields":[]},
{"key":"far.Name","parent":"test.Expr","variable":true,"fields":[{"name":"hint","type":"str","ignored":true}]},
{"key":"far.Scope","parent":"test.Expr","fields":[{"name":"names","type":"Array<far.Name>","binds":true},{"name":"n","type":"u8?"}]},
{"key":"test.Add","parent":"test.Expr","fields":[{"name":"a","type":"test.Expr"},{"name":"b","type":"test.Expr"}]}
],
"root":{"ref":3},
"nodes":[
[1,"x"],
["refs",0],
[2,1,7],
[3,2,0]
]}
)";
  CHECK_ERROR("key: node 0: the file uses types that are not registered: far.Name, far.Scope.",
              loads(text));
  const Any value = loads(text, NR_KEEP_UNKNOWN);
  CHECK(dumps(value) == text);
  CHECK(equal(value, loads(text, NR_KEEP_UNKNOWN)));
  CHECK(get_path(value, ".a.n").as<int>() == 7);
  CHECK_ERROR("no type is called", find_type("far.Name"));

  const uint64_t hash = structural_hash(value);
  load_schema_text(text);
  CHECK(structural_hash(loads(text)) == hash);
}

TEST_CASE("a file's type cannot pass for a built-in one") {
  for (
      const std::string types :
      {R"({"key":"u.Fake","was":"Bytes"})",
       R"({"key":"u.Fake","parent":"Bytes"},{"key":"Bytes","fields":[{"name":"a","type":"u8"}]})"}) {
    CHECK_ERROR("cannot take the place of the built-in Bytes",
                loads(R"({"noderef":1,"types":[)" + types + R"(],"root":0,"nodes":[[0,1]]})",
                      NR_KEEP_UNKNOWN));
  }
}

TEST_CASE("bad syntax after a dtype that was seen before is not skipped") {
  CHECK_ERROR("unexpected ':'",
              loads(R"({"noderef":1,"types":[{"key":"u.D","fields":[{"name":"d","type":"dtype"}]}],
                        "root":0,"nodes":[[0,"int8"],[0,"int8":]]]})",
                    NR_KEEP_UNKNOWN));
}
