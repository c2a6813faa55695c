// The importer on files that TVM wrote.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "noderef/ir/attrs.h"
#include "setup.h"

using namespace noderef;
using nlohmann::json;
using test::WithIr;

namespace {

constexpr uint32_t kAsFiles = NR_EXACT | NR_FREE_VARS_BY_NAME;

// Every TVM file of a supported version.
std::vector<std::string> corpus_files() {
  std::vector<std::string> paths;
  for (const char* name : {"tvm", "tvm-public"}) {
    const std::string folder = test::corpus_file(name);
    if (folder.empty()) continue;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".json" && entry.path().stem() != "fixture_type_var") {
        paths.push_back(entry.path());
      }
    }
  }
  return paths;
}

std::string decode(const std::string& base64) {
  nr_bytes* bytes = nullptr;
  check(nr_base64_decode(base64.data(), base64.size(), &bytes));
  return std::string(Bytes(adopt, bytes).view());
}

// Reads a TVM file by itself, and finds each thing that it holds in the imported value.
class Audit {
 public:
  Audit(const json& file, const Any& imported) : file_(file) {
    pending_.emplace_back(file["root"].get<size_t>(), imported);
    while (!pending_.empty()) {
      const auto [index, value] = std::move(pending_.back());
      pending_.pop_back();
      at_ = index;
      visit(file["nodes"][index], value);
    }
  }

  std::vector<std::string> losses;
  std::set<size_t> rows;
  std::set<size_t> tensors;

 private:
  void expect(bool holds, const std::string& what) {
    if (!holds) losses.push_back("node " + std::to_string(at_) + ": " + what);
  }

  static std::string repr_of(const json& row) {
    if (row.contains("repr_b64")) return decode(row["repr_b64"]).substr(8);
    return row.value("repr_str", "");
  }

  void visit(const json& row, const Any& value) {
    const std::string key = row["type_key"];
    const bool is_first = rows.insert(at_).second;
    if (key.empty()) {
      expect(value.is_none(), "null");
    } else if (key == "runtime.String") {
      expect(value.as<String>() == repr_of(row), "text");
    } else if (key == "runtime.BoxInt") {
      const int64_t number = value.as<ir::IntImm>()->value;
      expect(std::to_string(number) == repr_of(row), "boxed int");
    } else if (key == "runtime.ShapeTuple") {
      expect(bytes_of(value.as<Array<int64_t>>()) == decode(repr_of(row)).substr(8), "shape");
    } else if (key == "Array") {
      visit_array(row.value("data", json::array()), value.as<Array<Any>>());
    } else if (key == "Map") {
      visit_map(row, value.as<Map<Any, Any>>());
    } else {
      const Ref<Node> node = value.as<Node>();
      expect(objects_.try_emplace(at_, node.raw()).first->second == node.raw(), "sharing");
      if ((node.type()->flags & NR_TYPE_VARIABLE) != 0) {
        expect(variables_.try_emplace(node.raw(), at_).first->second == at_, "identity");
      }
      if (is_first) visit_node(row, node);
    }
  }

  template <class Integers>
  static std::string bytes_of(const Integers& integers) {
    std::string bytes;
    for (const int64_t number : integers) bytes.append(reinterpret_cast<const char*>(&number), 8);
    return bytes;
  }

  void visit_array(const json& data, const Array<Any>& array) {
    expect(array.size() == data.size(), "array size");
    for (size_t i = 0; i < data.size(); ++i) pending_.emplace_back(data[i], array[i]);
  }

  void visit_map(const json& row, const Map<Any, Any>& map) {
    const json data = row.value("data", json::array());
    size_t next = 0;
    for (const auto& [key, value] : map) {
      if (row.contains("keys")) {
        expect(key.as<String>() == row["keys"].at(next).get<std::string>(), "map key");
      } else {
        pending_.emplace_back(data.at(next++), key);
      }
      pending_.emplace_back(data.at(next++), value);
    }
    expect(next == data.size(), "map size");
  }

  void visit_node(const json& row, const Ref<Node>& node) {
    expect(node.type_key() == row["type_key"].get<std::string>(), "type key");
    if (!row.contains("attrs")) {
      expect(get(node, "name").as<String>() == repr_of(row), "name");
      return;
    }
    for (const auto& [name, text] : row["attrs"].items())
      visit_field(name, text, get(node, name.c_str()));
  }

  void visit_field(const std::string& name, const std::string& text, const Any& value) {
    const bool is_number = !text.empty() && text.find_first_not_of("0123456789") == text.npos;
    const std::string version = file_["attrs"]["tvm_version"];
    if (value.is<bool>()) {
      expect(text == (value.as<bool>() ? "1" : "0"), name);
    } else if (value.kind() == NR_INT || (name == "lanes" && std::stoi(version.substr(2)) < 16)) {
      expect(text == std::to_string(value.as<ir::IntImm>()->value), name);
    } else if (value.kind() == NR_FLOAT) {
      const double ours = value.as<double>();
      const double theirs = std::strtod(text.c_str(), nullptr);
      expect(std::isnan(theirs) ? std::isnan(ours)
                                : ours == theirs && std::signbit(ours) == std::signbit(theirs),
             name);
    } else if (value.is<DataType>()) {
      expect(value.as<DataType>().str() == (text.empty() ? "void" : text), name);
    } else if (value.is<Tensor>()) {
      visit_tensor(std::stoul(text), value.as<Tensor>());
    } else if (is_number) {
      pending_.emplace_back(std::stoul(text), value);
    } else {
      expect(value.as<String>() == text, name);
    }
  }

  void visit_tensor(size_t index, const Tensor& tensor) {
    tensors.insert(index);
    const std::string blob = decode(file_["b64ndarrays"][index]);
    const std::string shape = bytes_of(tensor.shape());
    const DataType dtype = tensor.dtype() == dtypes::boolean ? DataType{1, 1, 1} : tensor.dtype();
    expect(static_cast<size_t>(blob[24]) == tensor.shape().size(), "tensor rank");
    expect(std::memcmp(&blob[28], &dtype, 4) == 0, "tensor dtype");
    expect(blob.substr(32, shape.size()) == shape, "tensor shape");
    expect(blob.substr(40 + shape.size()) == tensor.bytes(), "tensor bytes");
  }

  const json& file_;
  std::vector<std::pair<size_t, Any>> pending_;
  std::map<size_t, const nr_object*> objects_;
  std::map<const nr_object*, size_t> variables_;
  size_t at_ = 0;
};

Array<Node> collect_all(const Any& root, const char* key) {
  nr_array* found = nullptr;
  check(nr_collect(root.raw(), find_type(key), 0, &found));
  return {adopt, found};
}

}  // namespace

TEST_CASE_METHOD(WithIr, "Importing loses nothing, nor does the graph form after it") {
  for (const std::string& path : corpus_files()) {
    INFO(path);
    const json file = json::parse(std::ifstream(path));
    const Any imported = load(path);
    const String saved = dumps(imported);
    const Any reloaded = loads(saved);
    CHECK(equal(imported, reloaded, kAsFiles));
    CHECK((dumps(reloaded) == saved));
    for (const Any& value : {imported, reloaded}) {
      Audit audit(file, value);
      CAPTURE(audit.losses);
      CHECK(audit.losses.empty());
      audit.rows.insert(0);
      CHECK(audit.rows.size() == file["nodes"].size());
      CHECK(audit.tensors.size() == file.value("b64ndarrays", json::array()).size());
    }
  }
}

TEST_CASE_METHOD(WithIr, "Two loads are equal, and modules are closed") {
  for (const std::string& path : corpus_files()) {
    INFO(path);
    const Any first = load(path);
    const Any second = load(path);
    CHECK(equal(first, second, NR_MAP_FREE_VARS));
    if (!first.is<Node>() || first.as<Node>().type_key() != "IRModule") continue;
    CHECK(equal(first, second));
    CHECK(equal(first, second, NR_EXACT | NR_SAME_SHARING));
    CHECK(structural_hash(first) == structural_hash(second));
    CHECK(test::error_of([&] { check(nr_check_scopes(first.raw())); }) == "no error");

    Any merged;
    check(nr_merge_equal(first.raw(), 0, merged.out()));
    CHECK(equal(merged, second));
    CHECK(collect_all(merged, "tir.Buffer").size() == collect_all(first, "tir.Buffer").size());
  }
}

TEST_CASE_METHOD(WithIr, "The corpus gives its known answers") {
  const std::string folder = test::corpus_file("tvm/");
  if (folder.empty()) return;
  const Any resnet = load(folder + "relay_resnet18.json");
  CHECK(equal(resnet, load(folder + "relay_resnet18_renamed.json")));
  CHECK_FALSE(equal(resnet, load(folder + "relay_resnet18_renamed.json"), NR_EXACT));
  const auto differences = diff(resnet, load(folder + "relay_resnet18_one_epsilon.json"));
  REQUIRE(differences.size() == 1);
  CHECK(differences[0]->left.as<double>() == 2e-05);
  CHECK(differences[0]->right.as<double>() == 0.001);

  const std::string text = print(resnet);
  const auto lines = static_cast<size_t>(std::ranges::count(text, '\n'));
  const size_t calls = collect_all(resnet, "relay.Call").size();
  CHECK(lines >= calls);
  CHECK(lines < 2 * calls);

  const Any affine = get_path(load(folder + "affine_types.json"), "types");
  CHECK(get_path(affine, "[0]").as<Node>().same_as(get_path(affine, "[2]").as<Node>()));
  CHECK(print(get_path(affine, "[0]")) == "TensorAffineType(Constant(0.5), Constant(3), int8, -1)");
  CHECK_ERROR("\"0.6.0\"", load(test::corpus_file("tvm-public/fixture_type_var.json")));
}

TEST_CASE_METHOD(WithIr, "The 16 attrs have TVM's defaults") {
  const std::string path = test::corpus_file("tvm/attrs_defaults.json");
  if (path.empty()) return;
  const auto all = load(path).as<Array<Node>>();
  CHECK(all.size() == 16);
  const std::set<std::string> given = {"pad_width", "units", "pool_size", "scale_h", "scale_w"};
  for (const Ref<Node>& attrs : all) {
    std::vector<Keyword> fields;
    for (const nr_field* field : std::span(attrs.type()->fields, attrs.type()->field_count)) {
      if (given.contains(field->name)) fields.emplace_back(field->name, get(attrs, field->name));
    }
    INFO(print(attrs));
    CHECK(equal(make(attrs.type(), fields), attrs));
  }
}

TEST_CASE_METHOD(WithIr, "Loads from two buffers of one shape differ") {
  const std::string path = test::corpus_file("tvm/relax_mlp_legalized.json");
  if (path.empty()) return;
  json file = json::parse(std::ifstream(path));
  file["root"] = file["nodes"].size();
  file["nodes"].push_back({{"type_key", "Array"}, {"data", {1564, 1566}}});
  const auto pair = loads(file.dump()).as<Array<Node>>();
  CHECK(pair[0].type_key() == "tir.BufferLoad");
  CHECK(pair[1].type_key() == "tir.BufferLoad");
  CHECK_FALSE(equal(pair[0], pair[1]));
}
