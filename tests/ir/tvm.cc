// The importer on small files: drift between versions, forks, and bad input.
#include <fstream>
#include <sstream>

#include "noderef/ir/attrs.h"
#include "setup.h"

using namespace noderef;
using namespace noderef::ir;
using test::tvm_file;
using test::WithIr;

namespace {

Any read(const std::string& nodes, const std::string& version = "0.19.0",
         const std::string& tensors = "") {
  return loads(tvm_file(nodes, version, tensors));
}

std::string int_imm(const std::string& value, const std::string& dtype = "int32") {
  return "{'type_key':'IntImm','attrs':{'dtype':'" + dtype + "','span':'0','value':'" + value +
         "'}}";
}

std::string string_node(const std::string& text) {
  return "{'type_key':'runtime.String','repr_str':'" + text + "'}";
}

// A quoted base64 tensor of two elements.
std::string tensor_text(uint8_t code, uint8_t bits, const std::string& data) {
  const uint64_t head[] = {0xDD5E40F096B4A13F,
                           0,
                           1,
                           1 | uint64_t{code} << 32U | uint64_t{bits} << 40U | uint64_t{1} << 48U,
                           2,
                           data.size()};
  const std::string bytes = std::string(reinterpret_cast<const char*>(head), sizeof head) + data;
  String text;
  check(nr_base64_encode(bytes.data(), bytes.size(), text.out()));
  return "'" + text.str() + "'";
}

const char* const kConstant = "{'type_key':'relay.Constant','attrs':{'data':'0'}}";

// The code block of docs/tvm.md that follows `marker`.
std::string documented(const std::string& marker) {
  const char* path = std::getenv("NODEREF_TVM_DOC");
  std::stringstream stream;
  stream << std::ifstream(path != nullptr ? path : "docs/tvm.md").rdbuf();
  const std::string page = stream.str();
  REQUIRE(page.find(marker) != std::string::npos);
  const size_t start = page.find('\n', page.find("```", page.find(marker))) + 1;
  return page.substr(start, page.find("\n```", start) - start);
}

}  // namespace

TEST_CASE_METHOD(WithIr, "Versions outside the range get advice") {
  CHECK_ERROR("TVM \"0.7.dev1\", but the supported versions are 0.8 to 0.19",
              read("{'type_key':'Op','global_key':'add'}", "0.7.dev1"));
  CHECK_ERROR("0.21 changed the format", read("{'type_key':'ffi.Array'}", "0.21.0"));
  CHECK(equal(read(int_imm("4"), "0.20.dev0"), Ref<IntImm>(4)));
  CHECK(equal(loads(R"({"nodes":[{"type_key":"Array"}],"root":0})"), Array<Any>()));
}

TEST_CASE_METHOD(WithIr, "Layouts are read as text or as references") {
  const std::string start = "{'type_key':'relay.attrs.GlobalPool2DAttrs','attrs':{'layout':";
  const auto expected = make<GlobalPool2DAttrs>({.layout = "NHWC"});
  CHECK(equal(read(start + "'NHWC'}}", "0.8.dev0"), expected));
  CHECK(equal(read(start + "'2'}}," + string_node("NHWC")), expected));
  CHECK_ERROR("node 2 is not a string", read(start + "'2'}}," + int_imm("1")));
  const Any inline_text =
      read("{'type_key':'relay.attrs.CompilerAttrs','attrs':{'compiler':'2'}}," + string_node("x"));
  CHECK(get_path(inline_text, "compiler").as<String>() == "2");
}

TEST_CASE_METHOD(WithIr, "Lanes are read as the dtype says") {
  const auto lanes = [](const std::string& dtype, const std::string& text, const char* version) {
    const Any node = read("{'type_key':'tir.Broadcast','attrs':{'dtype':'" + dtype + "','lanes':'" +
                              text + "','value':'2'}}," + int_imm("7") + "," + int_imm("8"),
                          version);
    return get_path(node, "lanes.value").as<int>();
  };
  CHECK(lanes("int32x3", "3", "0.15.0") == 3);
  CHECK(lanes("int32x8", "3", "0.16.0") == 8);
  CHECK(lanes("int32x3", "3", "0.16.dev0") == 3);
  CHECK(lanes("int32x8", "3", "0.16.dev0") == 8);
  CHECK_ERROR("neither as a number nor as a reference", lanes("int32x4", "3", "0.16.dev0"));
}

TEST_CASE_METHOD(WithIr, "A score threshold of 0.8 is a number only if it cannot be a reference") {
  const auto threshold = [](const std::string& text, const char* version) {
    return get_path(read("{'type_key':'relay.attrs.GetValidCountsAttrs','attrs':{"
                         "'score_threshold':'" +
                             text + "'}}",
                         version),
                    "score_threshold");
  };
  CHECK(threshold("0.25", "0.8.dev0").as<FloatImm>()->value == 0.25);
  CHECK(threshold("0", "0.8.0").is_none());
  CHECK_ERROR("may be a number or null", threshold("0", "0.8.dev0"));
}

TEST_CASE_METHOD(WithIr, "Early builds of 0.8 lack fields that every release has") {
  const Any loop = read(
      "{'type_key':'tir.For','attrs':{'loop_var':'2','min':'4','extent':'4',"
      "'for_type':'3','device_api':'0','body':'0'}},"
      "{'type_key':'tir.Var','attrs':{'dtype':'int32','name':'3'}}," +
          string_node("i") + "," + int_imm("2"),
      "0.8.dev0");
  CHECK(print(loop) == "for i in unrolled(2, extent=2) {\n  none\n}");
  const Any resize =
      read("{'type_key':'relay.attrs.ResizeAttrs','attrs':{'layout':'NCHW'}}", "0.8.dev0");
  CHECK(get_path(resize, "bicubic_alpha").is_none());
}

TEST_CASE_METHOD(WithIr, "Three types share the key of PadAttrs") {
  const auto key = [](const std::string& extra, const std::string& item) {
    const Any node = read("{'type_key':'relay.attrs.PadAttrs','attrs':{'pad_width':'2'" + extra +
                          "}},{'type_key':'Array','data':[3]}," + item);
    return std::string(node.as<Node>().type_key());
  };
  CHECK(key("", "{'type_key':'Array'}") == "relay.attrs.PadAttrs");
  CHECK(key("", int_imm("1")) == "relax.attrs.PadAttrs");
  CHECK(key(",'pad_value':'1.5'", "{'type_key':'Array'}") == "relay.attrs.PadValueAttrs");
}

TEST_CASE_METHOD(WithIr, "Old literals that overflow are widened") {
  CHECK(read(int_imm("200", "int8"), "0.8.0").as<IntImm>()->value == 200);
  CHECK(read(int_imm("9223372036854775807"), "0.8.0").as<PrimExpr>()->dtype == dtypes::int64);
  CHECK_ERROR("does not fit dtype int32", read(int_imm("9223372036854775807")));
}

TEST_CASE_METHOD(WithIr, "Boxes, raw control bytes and binary strings are kept") {
  const Any values = read(
      "{'type_key':'Array','data':[2,3,4,5,6,0]},{'type_key':'runtime.BoxInt','repr_str':'-3'},"
      "{'type_key':'runtime.BoxBool','repr_str':'true'},"
      "{'type_key':'runtime.BoxFloat','repr_str':'0.5'},\n" +
      string_node("a\\\\\x01\\'\x1f") +
      ",\n{'type_key':'runtime.String','repr_b64':'AQAAAAAAAAD/'}");
  CHECK(equal(values, Array<Any>{-3, true, 0.5, "a\\\x01\"\x1f", Bytes("\xff"), nullptr}));
}

TEST_CASE_METHOD(WithIr, "TVM's own dtypes become DLPack's") {
  const auto dtype = [](const std::string& text) {
    const Any type = read("{'type_key':'PrimType','attrs':{'dtype':'" + text + "'}}");
    return get_path(type, "dtype").as<DataType>().str();
  };
  CHECK(dtype("") == "void");
  CHECK(dtype("uint1x4") == "boolx4");
  CHECK(dtype("e4m3_float8x2") == "float8_e4m3fnx2");
  CHECK(dtype("int32xvscalex4") == "int32xvscalex4");
  CHECK_ERROR("custom dtype", dtype("custom[posit]16"));
  const auto of_tensor = [](uint8_t code, uint8_t bits) {
    const Any constant = read(kConstant, "0.19.0", tensor_text(code, bits, "\1\1"));
    return get_path(constant, "data").as<Tensor>().dtype().str();
  };
  CHECK(of_tensor(1, 1) == "bool");
  CHECK(of_tensor(6, 8) == "float8_e4m3fn");
  CHECK(of_tensor(7, 8) == "float8_e5m2");
}

TEST_CASE_METHOD(WithIr, "Buffers that lowered TIR never declares are bound by their function") {
  const std::string file = tvm_file(
      "{'type_key':'tir.PrimFunc','attrs':{'params':'2','buffer_map':'0','ret_type':'0','body':'4'}"
      "},"
      "{'type_key':'Array','data':[3]},"
      "{'type_key':'tir.Var','attrs':{'dtype':'handle','name':'6'}},"
      "{'type_key':'tir.BufferStore','attrs':{'buffer':'5','value':'7','indices':'0'}},"
      "{'type_key':'tir.Buffer','attrs':{'data':'3','dtype':'int32','shape':'0','strides':'0',"
      "'elem_offset':'7','data_alignment':'64','buffer_type':'1','name':'6','offset_factor':'1'}}"
      "," +
      string_node("A") + "," + int_imm("0"));
  CHECK(equal(loads(file), loads(file)));
  CHECK_NOTHROW(check(nr_check_scopes(loads(file).raw())));
}

TEST_CASE_METHOD(WithIr, "Unknown keys and fields are listed together") {
  const std::string nodes =
      "{'type_key':'Array','data':[2,3,4]},{'type_key':'x.One','attrs':{'a':'4'}},"
      "{'type_key':'x.Two'},{'type_key':'relay.attrs.BiasAddAttrs','attrs':{'bank':'1','tile':'2'}"
      "}";
  for (const char* part : {"type \"x.One\" with \"a\" (node 2)", "type \"x.Two\" (node 3)",
                           "\"bank\", \"tile\" of relay.attrs.BiasAddAttrs (node 4)", "--schema"}) {
    CHECK_ERROR(part, read(nodes));
  }
}

TEST_CASE_METHOD(WithIr, "The manual's fork imports with the manual's schema") {
  const std::string file = documented("`fork.json`");
  CHECK_ERROR("--schema", loads(file));
  load_schema_text(documented("`fork.schema.json`"));
  CHECK(print(loads(file), NR_PRINT_ONE_LINE) == documented("It then reads"));
}

TEST_CASE_METHOD(WithIr, "Bad files get an error with the node's number, and leak nothing") {
  const std::string tuple = "{'type_key':'relay.Tuple','attrs':{'fields':";
  const std::pair<std::string, std::string> cases[] = {
      {"{'type_key':'Array','data':[1]}", "node 1 (Array): the reference to node 1 closes a cycle"},
      {tuple + "'2'}},{'type_key':'Array','data':[1]}", "node 2 (Array): the reference to node 1"},
      {tuple + "'9'}}", "node 1 (relay.Tuple), field 'fields': it refers to node 9"},
      {tuple + "'-1'}}", "expected the number of a node"},
      {tuple + "2}}", "node 1: \"fields\" must be a string"},
      {tuple + "'0'}}", "fields"},
      {tuple + "'2'}},{'type_key':'Array','data':[3]}," + string_node("long enough"), "node 1"},
      {tuple + "'2','fields':'2'}},{'type_key':'Array'}", "twice"},
      {"{'type_key':'relay.Tuple'}", "fields"},
      {"{'type_key':'Array','data':[2]}", "node 1: \"data\" refers to node 2"},
      {"{'type_key':'Array','items':[0]}", "node 1: unknown member \"items\""},
      {"{'type_key':'Array','attrs':{'a':'1'}}", "node 1 (Array): this type has no \"attrs\""},
      {"{'data':[0]}", "node 1: \"type_key\" is missing"},
      {"{'type_key':'Map','data':[0]}", "do not pair up"},
      {"{'type_key':'Map','keys':['a','a'],'data':[0,0]}", "two of its keys are equal"},
      {"{'type_key':'PrimExpr','attrs':{'dtype':'int32'}}", "abstract"},
      {"{'type_key':'IntImm','attrs':{'value':'1'}}", "field 'dtype' is missing"},
      {int_imm("1.5"), "node 1 (IntImm), field 'value': expected an integer, got \"1.5\""},
      {int_imm("99999999999999999999", "int64"), "overflow: node 1"},
      {int_imm("1", "int33z"), "node 1 (IntImm), field 'dtype'"},
      {"{'type_key':'relay.attrs.BiasAddAttrs','attrs':{'axis':'4294967303'}}", "overflow: node 1"},
      {"{'type_key':'relay.attrs.Conv2DAttrs','attrs':{'groups':'0'}}",
       "node 1 (relay.attrs.Conv2DAttrs), field 'groups': "},
      {"{'type_key':'runtime.String','repr_b64':'AgAAAAAAAAD/'}", "should end with 2 bytes"},
      {"{'type_key':'runtime.ShapeTuple','repr_str':'/////////38='}", "ends early"},
      {kConstant, "node 1 (relay.Constant), field 'data': it refers to tensor \"0\""},
  };
  for (const auto& [nodes, message] : cases) {
    const std::string file = tvm_file(nodes);
    INFO(file);
    CHECK_ERROR(message, loads(file));
    const int64_t live = live_objects();
    CHECK_THROWS(loads(file));
    CHECK(live_objects() == live);
  }
  CHECK_ERROR("node 1", read(kConstant, "0.19.0", tensor_text(2, 32, "short")));
  const std::string whole = tvm_file(int_imm("1"));
  for (size_t size = 0; size < whole.size(); ++size) {
    CHECK_ERROR("format:", loads(whole.substr(0, size)));
  }
}

TEST_CASE_METHOD(WithIr, "Deep and much-shared files import on a small stack") {
  const int levels = test::bulk(200000);
  std::string nodes;
  for (int i = 2; i <= levels + 1; ++i) {
    const std::string next = std::to_string(i);
    nodes += "{'type_key':'tir.Add','attrs':{'dtype':'int32','a':'";
    nodes.append(next).append("','b':'").append(next).append("'}},");
  }
  const std::string file = tvm_file(nodes + int_imm("1"));
  int depth = 0;
  test::on_small_stack([&] {
    const Ref<PrimExpr> root = loads(file).as<PrimExpr>();
    for (const auto* sum = root.get_if<tir::Add>(); sum != nullptr && sum->a.same_as(sum->b);
         sum = sum->a.get_if<tir::Add>()) {
      ++depth;
    }
  });
  CHECK(depth == levels);
}
