#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "support.h"

namespace {

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

// JSON with single quotes, which is easier to read here.
std::string file_with(const std::string& ops, const std::string& arguments = "'args':[]") {
  return replaced(
      "{'base_code':{'magic':'pir','trainable':false,'version':2},'program':{'regions':"
      "[{'#':'region_0','blocks':[{'#':'block_0'," +
          arguments + ",'ops':[" + ops + "]}]}]}}",
      "'", "\"");
}

std::string file_with_attribute(const std::string& attribute) {
  return file_with("{'#':'1.full','A':[{'AT':" + attribute + ",'N':'value'}],'I':[],'O':[]}");
}

void check_round_trip(const std::string& text) {
  const Any program = loads(text);
  check_scopes(program);
  for (const char* form : {"graph", "tree"}) {
    const Any again = loads(dumps(program, form));
    CHECK(structural_hash(again) == structural_hash(program));
    CHECK(dumps(again, "paddle").str() == text);
  }
}

size_t count_ops(const Any& program, const char* name) {
  return Builder(program.as<Program>()).find(name).size();
}

}  // namespace

OPS_TEST("files that Paddle wrote come back byte for byte") {
  for (const char* name : {"floats_and_dtypes", "loop_with_gradient", "partial_gradients",
                           "sharded", "training_step"}) {
    INFO(name);
    check_round_trip(read_file(path_in("OPS_DATA") + "/" + name + ".json"));
  }
}

OPS_TEST("published models come back byte for byte") {
  for (const std::string name : {"ifelse", "ppocr_cls", "slanet", "thresholded_relu"}) {
    INFO(name);
    const std::string path = test::corpus_file("paddle/" + name + ".json");
    if (!path.empty()) check_round_trip(read_file(path));
  }
}

OPS_TEST("the rarer attribute tags come back") {
  for (const char* attribute : {
           "{'#':'0.a_index','D':-9223372036854775808}",
           "{'#':'0.a_f32','VD':'NaN'}",
           "{'#':'0.a_f32','VD':'-INF'}",
           "{'#':'0.a_f32','D':0.10000000149011612}",
           R"({'#':'0.a_str','D':'é😀\n\u0000\\/'})",
           "{'#':'0.a_tensorname','D':'w'}",
           "{'#':'0.a_c64','D':[1.0,-0.0]}",
           "{'#':'0.a_type','D':{'#':'0.t_vec','D':[{'#':'NULL'},{'#':'0.t_index'}]}}",
           "{'#':'0.a_type','D':{'#':'0.t_dtensor','D':[{'#':'0.t_f16'},[-1],'NHWC',[[0,2]],8]}}",
           "{'#':'0.a_array','D':[{'#':'0.a_array','D':[]},{'#':'NULL'}]}",
           "{'#':'1.a_layout','D':'Undefined(AnyLayout)'}",
           "{'#':'1.a_place','D':[9,1,'npu']}",
           "{'#':'1.a_scalar','D':['float32',1.0]}",
           "{'#':'1.a_scalar','D':['bool',true]}",
           "{'#':'1.a_scalar','D':['uint64',18446744073709551615]}",
           "{'#':'1.a_scalar','D':['complex128',1.0,2.5]}",
       }) {
    INFO(attribute);
    check_round_trip(file_with_attribute(attribute));
  }
}

OPS_TEST("keyword arguments, null values and older parameters come back") {
  const std::string result = "{'%':1,'TT':{'#':'0.t_f32'}}";
  check_round_trip(file_with("", "'args':[],'kwargs':[]"));
  check_round_trip(file_with(
      "{'#':'3.mine','A':[],'I':[{'%':-3},{'%':0},{'%':-1}],'O':[{'%':0,'TT':{'#':'NULL'}}," +
          result + "]}",
      "'args':[{'#':-1,'TT':{'#':'0.t_i8'}}],'kwargs':[{'#':-2,'TT':{'#':'0.t_i8'},'key':'z'},"
      "{'#':-3,'TT':{'#':'0.t_i8'},'key':'a'}]"));
  const std::string bare = file_with("{'#':'p','A':[0,1,1,'w'],'O':" + result + "}");
  check_round_trip(bare);
  check_round_trip(replaced(bare, "false", "true"));
  check_round_trip(file_with(
      "{'#':'p','A':[1,0,1,'w'],'DA':[{'AT':{'#':'0.a_i32','D':0},'N':'op_role'}],'O':" + result +
      ",'OA':[1,0,1],'QA':[{'AT':{'#':'0.a_str','D':'/net/'},'N':'struct_name'}]}"));
}

OPS_TEST("a file that another tool rewrote gives the same program") {
  const std::string clean = file_with_attribute(
      "{'#':'0.a_array','D':[{'#':'0.a_f32','D':1.0},{'#':'1.a_scalar','D':['float64',1.0]}]}");
  std::string messy = replaced(clean, R"("I":[],"O":[])", R"("O":[],"I":[])");
  messy = "\xEF\xBB\xBF" + replaced(replaced(messy, "1.0", "1"), ",", ",\r\n    ") + "\r\n";
  CHECK(dumps(loads(messy), "paddle").str() == clean);
}

OPS_TEST("a malformed file is an error that names the op") {
  const auto load_attribute = [](const char* json) { loads(file_with_attribute(json)); };
  CHECK_ERROR("op 0 in block 0 ('1.full'): attribute 'value': unknown attribute tag '0.a_odd'",
              load_attribute("{'#':'0.a_odd','D':1}"));
  CHECK_ERROR("range", load_attribute("{'#':'0.a_i32','D':4294967303}"));
  CHECK_ERROR("range", load_attribute("{'#':'0.a_f32','D':1e300}"));
  CHECK_ERROR("must be an integer, not 1.5", load_attribute("{'#':'0.a_i64','D':1.5}"));
  CHECK_ERROR("a NaN or an infinity", load_attribute("{'#':'0.a_f32','D':null}"));
  CHECK_ERROR("unknown dtype", load_attribute("{'#':'1.a_dtype','D':'float33'}"));
  CHECK_ERROR("unknown type tag '0.t_f33'", load_attribute("{'#':'0.a_type','D':{'#':'0.t_f33'}}"));
  CHECK_ERROR("twice", load_attribute("{'#':'0.a_i32','D':1,'D':2}"));
  CHECK_ERROR("has no \"D\"", load_attribute("{'#':'0.a_i32'}"));

  const std::string define = "{'#':'1.data','A':[],'I':[],'O':[{'%':1,'TT':{'#':'0.t_f32'}}]}";
  const std::string use = "{'#':'1.relu','A':[],'I':[{'%':1}],'O':[]}";
  const std::string nested =
      "{'#':'1.if','A':[],'I':[],'O':[],'regions':[{'#':'r','blocks':"
      "[{'#':'b','args':[],'ops':[" +
      define + "]}]}]}";
  const std::string use_outside = file_with(nested + "," + use);
  const std::string define_twice = file_with(define + "," + define);
  CHECK_ERROR("('1.relu'): operand 0 is the value 1, which is not defined", loads(file_with(use)));
  CHECK_ERROR("op 1 in block 0 ('1.relu'): operand 0 is the value 1, which is defined in a block",
              loads(use_outside));
  CHECK_ERROR("the value 1 is defined twice", loads(define_twice));
  CHECK_ERROR("unknown key 'X'", loads(file_with("{'#':'1.relu','A':[],'I':[],'O':[],'X':1}")));
  CHECK_ERROR("format:", loads(file_with(define).substr(0, 150)));

  std::string deep;
  for (int i = 0; i < 100000; ++i) deep += "{'#':'0.a_array','D':[";
  for (int i = 0; i < 100000; ++i) deep += "]}";
  CHECK_ERROR("format:", load_attribute(deep.c_str()));
}

OPS_TEST("what the format cannot hold is refused") {
  const Builder builder;
  builder.build("t.op", {}, {{"address", PointerAttribute::get(nullptr)}});
  CHECK_ERROR("op 0 in block 0 (t.op): attribute 'address': a Paddle file cannot hold",
              dumps(builder.freeze(), "paddle"));
  CHECK_ERROR("holds an ops.Program", dumps(f32(), "paddle"));
}

OPS_TEST("the text form shows ops, types and regions") {
  const Builder builder;
  const Ref<Type> tensor = DenseTensorType::get(f32(), {-1, 8});
  const Ref<Value> x = builder.result(builder.build("pd_op.data", {}, {{"name", "x"}}, {tensor}));
  const OpId loop = builder.build("pd_op.while", {x, nullptr}, {}, {tensor}, uint16_t{1});
  const BlockId body = builder.regions(loop)[0][0];
  builder.insert_at_end(body);
  builder.build("cf.yield", {builder.add_argument(body, tensor)});
  CHECK(print(builder.freeze()) == R"(program {
  %0 = data() {name = "x"} : tensor<?x8xf32>
  %1 = while(%0, none) : tensor<?x8xf32> (%2: tensor<?x8xf32>) {
    cf.yield(%2)
  }
})");
}

OPS_TEST("the example folds identity scales, and its result verifies") {
  const auto fold = [](const std::string& input) {
    const std::string output =
        std::filesystem::temp_directory_path() / ("folded-" + std::to_string(getpid()) + ".json");
    const std::string command =
        "'" + path_in("OPS_FOLD_EXAMPLE") + "' '" + input + "' '" + output + "'";
    REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
    const Any folded = load(output);
    std::filesystem::remove(output);
    verify(folded.as<Program>());
    check_scopes(folded);
    return folded;
  };
  // Its scales add 1, so they must stay.
  const std::string loop = path_in("OPS_DATA") + "/loop_with_gradient.json";
  CHECK(count_ops(fold(loop), "pd_op.scale") == count_ops(load(loop), "pd_op.scale"));

  // With no bias, they go.
  const Builder builder(load(loop).as<Program>());
  for (const OpId scale : builder.find("pd_op.scale")) {
    builder.set_attribute(scale, "bias", FloatAttribute::get(0));
  }
  const std::string unbiased =
      std::filesystem::temp_directory_path() / ("unbiased-" + std::to_string(getpid()) + ".json");
  save(builder.freeze(), unbiased, "paddle");
  CHECK(count_ops(fold(unbiased), "pd_op.scale") < count_ops(load(unbiased), "pd_op.scale"));
  std::filesystem::remove(unbiased);

  const std::string branches = test::corpus_file("paddle/ifelse.json");
  if (branches.empty()) return;
  // Three of its six scales are by 1, and one of those is in a branch.
  const Any folded = fold(branches);
  CHECK(count_ops(folded, "pd_op.scale") == 3);
  CHECK(count_ops(folded, "pd_op.full") == count_ops(load(branches), "pd_op.full") - 3);
}
