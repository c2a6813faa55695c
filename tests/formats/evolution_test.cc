// An old file gives its old values or an error, and never a default in their place.
#include <functional>

#include "dialect_text.h"

using namespace noderef;
using namespace test;

namespace {

constexpr const char* kForms[] = {"graph", "tree"};

// Saves a value under one schema, and loads it under the next. A process holds one version of a
// key, so each version gets a name space of its own.
class Change {
 public:
  Change(const std::string& old_types, const std::string& value, const std::string& new_types) {
    load_schema_text(replaced(schema(old_types), "v.", old_));
    load_schema_text(replaced(schema(new_types), "v.", new_));
    value_ = loads(replaced(json(value), "v.", old_));
  }

  void upgrade(const std::string& name, const std::function<Any(const Ref<Node>&)>& body) const {
    const Function hook = Function::make([body](const Ref<Node>& old) { return body(old); });
    check(nr_type_set_hook(type(name), NR_HOOK_UPGRADE, hook.get()));
  }

  const nr_type* type(const std::string& name) const { return find_type((new_ + name).c_str()); }

  Any load(const char* form) const {
    return loads(replaced(dumps(value_, form).str(), old_, new_));
  }

  // The loaded value in tree form, with no spaces or double quotes, or else the error.
  std::string result(const char* form) const {
    std::string text;
    const std::string error = error_of([&] { text = dumps(load(form), "tree").str(); });
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '"'; });
    return replaced(replaced(error == "no error" ? text : error, new_, ""), "$type:", "");
  }

  void gives(const std::string& expected) const {
    for (const char* form : kForms) {
      INFO(form);
      CHECK(result(form) == expected);
    }
  }

  void fails(const std::string& in_graph, const std::string& in_tree) const {
    INFO(result("graph") << "\n" << result("tree"));
    CHECK(result("graph").find(in_graph) != std::string::npos);
    CHECK(result("tree").find(in_tree) != std::string::npos);
  }

 private:
  std::string old_ = fresh_prefix();
  std::string new_ = fresh_prefix();
  Any value_;
};

const std::string kAB = type_with("{'name':'a','type':'i32'},{'name':'b','type':'i32'}");

Change from_a_and_b(const std::string& fields, const std::string& more = "") {
  return {kAB, "{'$type':'v.T','a':1,'b':2}", type_with(fields, more)};
}

Change retyped(const std::string& from, const std::string& value, const std::string& to) {
  const auto types = [](const std::string& spec) {
    return type_with("{'name':'x','type':'" + spec + "'}");
  };
  return {types(from), "{'$type':'v.T','x':" + value + "}", types(to)};
}

const std::string kExpr = "{'key':'v.Expr','abstract':true},";
const std::string kLit = "{'key':'v.Lit','parent':'v.Expr','fields':[{'name':'n','type':'i32'}]},";

}  // namespace

TEST_CASE("fields are added, reordered, renamed and retired") {
  const std::string a = "{'name':'a','type':'i32','default':9}";
  const std::string b = "{'name':'b','type':'i32','default':9}";
  const auto renamed = [](const std::string& from, const std::string& to) {
    return "{'name':'" + to + "','type':'i32','default':9,'was':'" + from + "'}";
  };
  from_a_and_b(b + ",{'name':'c','type':'str','default':'new'}," + a).gives("{T,b:2,c:new,a:1}");
  from_a_and_b(renamed("a", "c") + "," + b).gives("{T,c:1,b:2}");
  from_a_and_b(b, "'retired':['a'],").gives("{T,b:2}");
  // A new field takes over an old name.
  const Change reused = from_a_and_b(a + "," + b + "," + renamed("a", "c"));
  CHECK(reused.result("graph") == "{T,a:9,b:2,c:1}");
  CHECK_ERROR("'a', which is also the former name of 'c': give 'c' too", reused.load("tree"));
  // Each name moves on by one.
  from_a_and_b(renamed("a", "b") + "," + renamed("b", "c")).gives("{T,b:1,c:2}");
  from_a_and_b(renamed("b", "c") + "," + renamed("a", "b")).gives("{T,c:2,b:1}");
  from_a_and_b(renamed("a", "b"), "'retired':['b'],").gives("{T,b:1}");

  from_a_and_b(b + ",{'name':'c','type':'i32','default':9}")
      .fails("T has changed since the file was saved: its field 'a' is gone: name it in",
             "T has no field 'a'.");
  from_a_and_b(renamed("a", "b")).fails("its field 'a' is gone", "T has no field 'a'.");
  from_a_and_b(a + "," + b + ",{'name':'c','type':'i32'}")
      .fails("field 'c' is new and required: give it a default", "field 'c': it is required");
}

TEST_CASE("renames that would make old files ambiguous are refused") {
  CHECK_ERROR(
      "'a' and 'b' trade names",
      from_a_and_b("{'name':'a','type':'i32','was':'b'},{'name':'b','type':'i32','was':'a'}"));
  CHECK_ERROR(
      "two fields say that they were 'a'",
      from_a_and_b("{'name':'x','type':'i32','was':'a'},{'name':'y','type':'i32','was':'a'}"));
}

TEST_CASE("changes of type that lose nothing load") {
  retyped("i32", "0", "i32?").gives("{T,x:0}");
  retyped("i32", "-7", "i64").gives("{T,x:-7}");
  retyped("u32", "4294967295", "u64").gives("{T,x:4294967295}");
  retyped("i32", "3", "f64").gives("{T,x:3.0}");
  retyped("f32", "0.1", "f64").gives("{T,x:0.10000000149011612}");
  retyped("i64", "9007199254740993", "any").gives("{T,x:{$int:9007199254740993}}");
  retyped("str", "'7'", "str?").gives("{T,x:7}");
  retyped("Array<i8>", "[1,2]", "Array<f32?>").gives("{T,x:[1.0,2.0]}");
  retyped("Map<str,u8>", "{'k':1}", "Map<str,i16>?").gives("{T,x:{k:1}}");
  retyped("Enum<v.E:a,b>", "'b'", "Enum<v.E:z,a,b>").gives("{T,x:b}");
  retyped("Enum<v.E:a,b>", "'b'", "Enum<v.Renamed:b,a>").gives("{T,x:b}");
  retyped("Array<Enum<v.E:a,b>>", "['a']", "Array<Enum<v.E:b=7,a=3>>").gives("{T,x:[a]}");
  retyped("Enum<v.E:a,b>", "'b'", "str").gives("{T,x:b}");
}

TEST_CASE("other changes of type are errors") {
  retyped("i64", "4294967303", "i32")
      .fails("field 'x' was i64 and is now i32: register an upgrade function", "does not fit");
  retyped("i64", "9007199254740993", "f64").fails("was i64 and is now f64", "does not fit");
  retyped("i32?", "null", "i32").fails("was i32? and is now i32", "expected int32, got none");
  retyped("i32", "0", "Node").fails("was i32 and is now Node", "expected Node, got the int 0");
  retyped("i32", "0", "str").fails("was i32 and is now str", "expected str, got the int 0");
  retyped("bool", "true", "i32").fails("was bool and is now i32", "got the bool true");
  retyped("f64", "1.5", "i64").fails("was f64 and is now i64", "got the float 1.5");
  retyped("Enum<v.E:a,b>", "'a'", "Enum<v.E:b>").fails("is now Enum<E:b>", "expected a E (b)");
  retyped("Enum<v.E:a,b>", "'b'", "i32").fails("is now i32", "got the string \"b\"");
}

TEST_CASE("types and their parents are renamed, and fields move between them") {
  const std::string old_types = kExpr + kLit + type_with("{'name':'x','type':'Array<v.Expr>'}");
  const std::string value = "{'$type':'v.T','x':[{'$type':'v.Lit','n':5}]}";
  Change(old_types, value,
         "{'key':'v.Term','abstract':true,'was':'v.Expr','fields':[{'name':'n','type':'i64'}]},"
         "{'key':'v.Num','parent':'v.Term','was':'v.Lit'}," +
             type_with("{'name':'x','type':'Array<v.Term>'}"))
      .gives("{T,x:[{Num,n:5}]}");
  Change(old_types, value, replaced(old_types, "v.Expr", "v.Term")).gives("{T,x:[{Lit,n:5}]}");
  Change(old_types, value, replaced(old_types, "v.Lit", "v.Num"))
      .fails("not registered: Lit. Load their plugin or schema, name a renamed one",
             "at .x[0]: no type is called 'Lit'.");
  Change(old_types, value, replaced(old_types, "'parent':'v.Expr',", ""))
      .fails("field 'x': item [0]: expected Expr, got a Lit", "expected Expr, got a Lit");
}

TEST_CASE("an upgrade function gets children that are upgraded or renamed already") {
  const Change change(
      kExpr + kLit + "{'key':'v.Neg','parent':'v.Expr','fields':[{'name':'e','type':'v.Lit'}]}," +
          type_with("{'name':'x','type':'Array<v.Neg>'}"),
      "{'$type':'v.T','x':[{'$type':'v.Neg','$id':1,'e':{'$type':'v.Lit','n':5}},{'$ref':1}]}",
      "{'key':'v.Num','was':'v.Lit','fields':[{'name':'n','type':'i32'}]},"
      "{'key':'v.Neg','abstract':true,'fields':[{'name':'e','type':'v.Num'}]}," +
          type_with("{'name':'a','type':'v.Num'},{'name':'b','type':'v.Num'}"));
  change.fails("Neg has changed since the file was saved: it is now abstract", "has no field 'x'");
  change.upgrade("Neg", [&](const Ref<Node>& old) {
    return make(change.type("Num"), {{"n", -get_path(old, ".e.n").as<int>()}});
  });
  change.upgrade("T", [&](const Ref<Node>& old) {
    return make(change.type("T"), {{"a", get_path(old, ".x[0]")}, {"b", get_path(old, ".x[1]")}});
  });
  const int64_t live = live_objects();
  change.gives("{T,a:{Num,$id:1,n:-5},b:{$ref:1}}");
  CHECK(live_objects() == live);
}

TEST_CASE("a deleted type may stand in a field that is retired or upgraded, and nowhere else") {
  const std::string old_types = "{'key':'v.Span','fields':[{'name':'line','type':'i32'}]}," +
                                type_with("{'name':'at','type':'v.Span'}");
  const std::string value = "{'$type':'v.T','at':{'$type':'v.Span','line':4}}";
  Change(old_types, value, type_with("", "'retired':['at'],")).gives("{T}");

  const Change folded(old_types, value, type_with("{'name':'line','type':'any'}"));
  folded.upgrade("T", [&](const Ref<Node>& old) {
    return make(folded.type("T"), {{"line", get_path(old, ".at.line")}});
  });
  folded.gives("{T,line:4}");
  folded.upgrade("T", [&](const Ref<Node>& old) {
    return make(folded.type("T"), {{"line", get(old, "at")}});
  });
  folded.fails("not registered: Span", "no type is called 'Span'");
}

TEST_CASE("an upgrade function mends values that new limits refuse, and sees no others") {
  const Change change(type_with("{'name':'n','type':'i32'}"),
                      "[{'$type':'v.T','n':0},{'$type':'v.T','n':3}]",
                      type_with("{'name':'n','type':'i32','min':1}"));
  change.fails("node 0 (T), field 'n': must be at least 1", "at [0]: T, field 'n': must be at");
  change.upgrade("T", [&](const Ref<Node>&) { return make(change.type("T"), {{"n", 1}}); });
  change.gives("[{T,n:1},{T,n:3}]");
  change.upgrade("T", [](const Ref<Node>& old) { return get(old, "width"); });
  const char* both = "must be at least 1, got 0 (and its upgrade function failed: T has no field";
  change.fails(both, both);
}

TEST_CASE("an upgrade function must return a node of today") {
  const Change change = retyped("str", "'seven'", "i32");
  change.upgrade("T", [](const Ref<Node>& old) { return old; });
  change.fails("upgrading T: the function returned the old version", "returned the old version");
  change.upgrade("T", [](const Ref<Node>&) { return nullptr; });
  change.fails("upgrading T: expected Node, got none", "expected Node, got none");
}

TEST_CASE("two versions of an unknown type are open at once, and can be compared") {
  const auto file = [](const std::string& fields, const std::string& row) {
    return json("{'noderef':1,\n'types':[\n{'key':'gone.T','parent':'Node','fields':[" + fields +
                "]}\n],\n'root':{'ref':0},\n'nodes':[\n[0," + row + "]\n]}\n");
  };
  const std::string first =
      file("{'name':'a','type':'i32'},{'name':'b','type':'Enum<gone.E:x,y>'}", "1,'y'");
  const std::string second = file("{'name':'c','type':'str'},{'name':'a','type':'i64'}", "'z',2");
  const Any left = loads(first, NR_KEEP_UNKNOWN);
  const Any right = loads(second, NR_KEEP_UNKNOWN);
  CHECK(print(left) == json("gone.T(a=1, b='y')"));
  CHECK(dumps(left) == first);
  CHECK(dumps(right) == second);
  CHECK_FALSE(equal(left, right));
  std::vector<std::string> paths;
  for (const Ref<Difference>& difference : diff(left, right))
    paths.push_back(difference->path.str());
  std::ranges::sort(paths);
  CHECK(paths == std::vector<std::string>{".a", ".b", ".c"});
  CHECK_ERROR("one file cannot hold two versions of gone.T", dumps(Array<Any>{left, right}));
}
