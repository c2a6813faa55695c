#include "dialect_text.h"
#include "noderef/schema_change.h"

using namespace noderef;
using namespace test;

namespace {

std::string exported(const std::string& key) {
  const nr_type* type = find_type(key.c_str());
  String text;
  check(nr_schema_dumps(&type, 1, text.out()));
  return text.str();
}

// A line for each change, marked F if it breaks files and C if it breaks clients.
std::string changes(const std::string& old_types, const std::string& new_types) {
  std::string lines;
  for (const Ref<SchemaChange>& change : schema_diff(schema(old_types), schema(new_types))) {
    lines += std::string(lines.empty() ? "[" : "\n[") + (change->breaks_files ? "F" : "") +
             (change->breaks_clients ? "C] " : "] ") + change->type.str() +
             (change->field.empty() ? "" : "." + change->field.str()) + ": " +
             change->change.str().substr(0, change->change.view().find(':'));
  }
  return lines;
}

std::string field_changes(const std::string& before, const std::string& after) {
  return changes(type_with("{'name':'x'," + before + "}"), type_with("{'name':'x'," + after + "}"));
}

}  // namespace

TEST_CASE("a schema may list its types in any order, and exports to one that loads alike") {
  const std::string types =
      "{'fields':[{'default':[{'$type':'v.Leaf','n':2}],'type':'Array< v.Base >','name':'items'},"
      "{'name':'rate','type':'f32','min':0,'max':0.1,'default':0.1,'doc':'Café \\'*/\\'\\n'},"
      "{'name':'big','type':'u64','max':18446744073709551615,'default':9007199254740993},"
      "{'name':'tags','type':'Map<str,dtype>','default':{'k':'int8'},'max_size':3,'was':'t'},"
      "{'name':'mode','type':'Enum<v.Mode:a,b=5>?','default':5,'choices':['b']},"
      "{'name':'extra','type':'any','default':{'$float':'-inf'},'ignored':true},"
      "{'name':'context','type':'pointer','default':null}],'key':'v.Top','retired':['old']},"
      "{'key':'v.Leaf','parent':'v.Base','was':'v.Tip','fields':[{'name':'n','type':'i8'}]},"
      "{'key':'v.Base','abstract':true,'uniqued':true}";
  const std::string first = fresh_prefix();
  const std::string second = fresh_prefix();
  load_schema_text(replaced(schema(types), "v.", first));
  CHECK(get_path(make((first + "Top").c_str()), ".items[0].n").as<int>() == 2);
  const std::string text = exported(first + "Top");
  load_schema_text(text);
  load_schema_text(replaced(text, first, second));
  CHECK(replaced(exported(second + "Top"), second, first) == text);
  CHECK(schema_diff(text, text).empty());
}

TEST_CASE("a mistake in a schema is named, and nothing of the schema is registered") {
  const std::pair<std::string, const char*> cases[] = {
      {type_with("{'name':'x','type':'int','default':1}"), "The scalar types are bool, i8"},
      {type_with("{'name':'x','type':'Array<v.Goood>'}"), "Did you mean 'v.Good'?"},
      {type_with("{'name':'x','type':'List[i32]'}"), "field 'x': 'List[i32]' is not a spec"},
      {type_with("{'name':'x','type':'i32','defualt':1}"), "Did you mean 'default'?"},
      {type_with("{'nmae':'x','type':'i32'}"), "field 0: 'nmae' means nothing here."},
      {type_with("{'name':'x','type':'i32','optional':true}"), "These do: doc, was"},
      {type_with("{'name':'x'}"), "type 'v.T': field 'x': 'type' is missing"},
      {type_with("{'name':'x y','type':'i32'}"), "'x y' cannot be a 'name'"},
      {type_with("{'name':'x','type':'i32','default':'1'}"), "its default: expected int32"},
      {type_with("{'name':'x','type':'i32','default':0,'min':1}"), "must be at least 1"},
      {type_with("{'name':'x','type':'i32','binds':'true'}"), "'binds' must be true or false"},
      {type_with("{'name':'x','type':'str','choices':'a'}"), "'choices' must be a list"},
      {type_with("{'name':'x','type':'str','choices':[]}"), "at least one value"},
      {type_with("{'name':'x','type':'str','max_size':0}"), "'max_size' must be at least 1"},
      {type_with("{'name':'x','type':'str','doc':'a\\u0000b'}"), "'doc' holds a NUL"},
      {type_with("{'name':'x','type':'str'},{'name':'x','type':'str'}"), "the field 'x' twice"},
      {"{'key':'v.T','fields':{'x':'i32'}}", "'fields' must be a list, not an object"},
      {"{'key':'v.T','parent':'v.Goood'}", "the parent of 'v.T': no type is called 'v.Goood'"},
      {"{'key':'v.T','parent':'v.T'}", "v.T is its own ancestor"},
      {"{'key':'v.T','retired':'x'}", "'retired' must be a list"},
      {"{'key':'v.Good'}", "v.Good is declared twice"},
      {"\n{'key':'v.T'},", "line 2, column 14: JSON allows no trailing comma"},
      {"\n{'key':'v.T','key':'v.U'}", "line 2, column 18: the key 'key' appears twice"},
  };
  for (const auto& bad : cases) {
    CHECK_ERROR(bad.second, load_schema_text(schema("{'key':'v.Good'}," + bad.first)));
    CHECK_ERROR("no type is called", find_type("v.Good"));
  }
}

TEST_CASE("a newer format version is refused, naming both") {
  CHECK_ERROR("format version 2, and this noderef", loads(json("{'rows':[],'noderef':2}")));
  CHECK_ERROR("reads up to version 1", load_schema_text(json("{'noderef_schema':2,'kinds':[]}")));
}

TEST_CASE("faults in a graph file's table have the file's own line") {
  const std::string text =
      json("{'noderef':1,\n'types':[\n{'key':'v.A'},\n{'key':'v.B',}\n],\n'root':1,\n'nodes':[]}");
  CHECK_ERROR("line 4, column 13: JSON allows no trailing comma", loads(text));
  CHECK_ERROR("line 4, column 13: JSON allows no trailing comma", load_schema_text(text));
}

TEST_CASE("schema-diff says whom a change to a field breaks") {
  const std::string i32 = "'type':'i32'";
  CHECK(field_changes(i32, i32 + ",'doc':'New.'").empty());
  CHECK(field_changes(i32, "'type':'i64?'") ==
        "[C] v.T.x: was i32 and is now i64?, which loses nothing");
  CHECK(field_changes(i32, "'type':'i16'") == "[FC] v.T.x: was i32 and is now i16");
  CHECK(field_changes(i32, i32 + ",'default':1") == "[] v.T.x: has a new default");
  CHECK(field_changes(i32 + ",'default':1", i32) == "[C] v.T.x: no longer has a default");
  CHECK(field_changes(i32 + ",'default':1", i32 + ",'default':2,'ignored':true") ==
        "[C] v.T.x: changed in ignored, binds or defines\n[] v.T.x: has a new default");
  const std::string fewer = "[F] v.T.x: allows fewer values, so loading may refuse saved ones";
  const std::string more = "[] v.T.x: allows more values";
  CHECK(field_changes(i32, i32 + ",'min':0") == fewer);
  CHECK(field_changes(i32 + ",'choices':[1,2]", i32 + ",'choices':[2,3]") == fewer);
  CHECK(field_changes(i32 + ",'choices':[1,2]", i32 + ",'choices':[3,2,1]") == more);
  CHECK(field_changes("'type':'i64','max':5", "'type':'i64','max':{'$int':'9007199254740993'}") ==
        more);
  CHECK(field_changes(i32 + ",'was':'w'", i32) ==
        "[F] v.T.x: no longer lists its former name w, which earlier files have");
}

TEST_CASE("schema-diff says whom a change to a type breaks") {
  const std::string x = "{'name':'x','type':'i32'}";
  const std::string y = "{'name':'y','type':'i32','default':0}";
  const std::string x_then_y = type_with(x + "," + y);
  const std::string y_then_x = type_with(y + "," + x);
  CHECK(changes("", type_with(x)) == "[] v.T: added");
  CHECK(changes(type_with(x), "") == "[FC] v.T: removed");
  CHECK(changes("{'key':'v.A'}", "{'key':'v.B','was':'v.A'}") == "[C] v.B: renamed from v.A");
  CHECK(changes("{'key':'v.A'}", "{'key':'v.A','abstract':true}") == "[FC] v.A: is now abstract");
  CHECK(changes(type_with(x), x_then_y) == "[C] v.T.y: added, with a default");
  CHECK(changes(type_with(y), y_then_x) == "[FC] v.T.x: is new and required");
  CHECK(changes(x_then_y, y_then_x) == "[C] v.T: its fields are in another order");
  CHECK(changes(type_with(x), type_with("", "'retired':['x'],")) == "[C] v.T.x: retired");
  CHECK(changes(type_with("", "'retired':['x'],"), type_with("")) ==
        "[F] v.T.x: no longer lists this retired field, which earlier files have");
  CHECK(changes(type_with(x), type_with("{'name':'z','type':'i32','was':'x'}")) ==
        "[C] v.T.z: renamed from x");
  const std::string child = ",{'key':'v.U','parent':'v.T'}";
  CHECK(changes(type_with(x) + child, type_with("") + child) == "[FC] v.T.x: is gone");
  CHECK(changes(type_with("") + child, type_with("") + ",{'key':'v.U'}") ==
        "[FC] v.U: its parent was v.T and is now Node");
}
