// The libFuzzer targets, one for each parser. NODEREF_FUZZ_TARGET chooses one.
#include <cstdlib>
#include <map>

#include "invariants.h"
#include "noderef/ir/load.h"
#include "noderef/native.h"
#include "noderef/noderef.h"

namespace fuzz {
namespace {

using namespace noderef;

// Loading tells formats apart by their keys, so these targets differ mostly in their seeds.
void own_form(const std::string& text) {
  Any value;
  if (!attempt([&] { value = loads(text, NR_KEEP_UNKNOWN); })) return;
  if (text.starts_with(R"({"noderef":)")) check(nr_json_check(text.data(), text.size()));
  check_value(value);
}

void import(const std::string& text, const char* writable_format) {
  Any value;
  if (!attempt([&] { value = loads(text); })) return;
  check_value(value);
  if (writable_format != nullptr) check_round_trip(value, writable_format);
}

// Types stay registered, so each run gives the seeds' prefix `fuzz.` a number of its own.
void schema(const std::string& input) {
  static size_t runs = 0;
  const std::string prefix = "run" + std::to_string(runs++) + ".";
  std::string text = input;
  for (size_t at = 0; (at = text.find("fuzz.", at)) != std::string::npos;)
    text.replace(at, std::string_view("fuzz.").size(), prefix);
  if (!attempt([&] { load_schema_text(text); })) return;

  std::vector<const nr_type*> types;
  for (size_t at = 0; (at = text.find(prefix, at)) != std::string::npos; ++at) {
    const nr_type* type = nullptr;
    check(nr_type_lookup(text.substr(at, text.find('"', at) - at).c_str(), &type));
    if (type != nullptr) types.push_back(type);
  }
  String written;
  check(nr_schema_dumps(types.data(), types.size(), written.out()));
  load_schema_text(written);  // The same schema again is no conflict.
  nr_array* changes = nullptr;
  const std::string_view now = written;
  if (succeeded(nr_schema_diff(text.data(), text.size(), now.data(), now.size(), &changes)))
    nr_release(&changes->header);
  Any node;
  if (!types.empty() && attempt([&] { node = make(types.back()); })) check_value(node);
}

void dtype(const std::string& text) {
  DataType dtype;
  if (attempt([&] { dtype = DataType::parse(text); }))
    require(DataType::parse(dtype.str()) == dtype, "a dtype's text reads back");
  Device device;
  if (attempt([&] { device = Device::parse(text); }))
    require(Device::parse(device.str()) == device, "a device's text reads back");
  const nr_spec* spec = nullptr;
  if (!succeeded(nr_spec_parse(text.c_str(), &spec))) return;
  const nr_spec* again = nullptr;
  check(nr_spec_parse(spec->text, &again));
  require(again == spec, "a spec's text reads back");
}

const Any& golden_value() {
  static const Any value = load(GOLDEN_DIR "/v1.graph.json");
  return value;
}

void path(const std::string& text) {
  attempt([&] { print_brief(get_path(golden_value(), text.c_str())); });
  attempt([&] { shorten_path(text.c_str()); });
}

// Neither is ever called.
void prototype(const std::string& text) {
  attempt([&] { c_function_at(reinterpret_cast<const void*>(&std::abort), text.c_str()); });
  attempt([&] { c_callback(text.c_str(), Function::make([] {})); });
}

using Target = void (*)(const std::string&);

Target start() {
  const std::map<std::string_view, Target> targets = {
      {"graph", own_form},
      {"tree", own_form},
      {"tvm", [](const std::string& text) { import(text, nullptr); }},
      {"paddle", [](const std::string& text) { import(text, "paddle"); }},
      {"tvm-ffi", [](const std::string& text) { import(text, "tvm-ffi"); }},
      {"schema", schema},
      {"dtype", dtype},
      {"path", path},
      {"prototype", prototype}};
  const char* name = std::getenv("NODEREF_FUZZ_TARGET");
  require(name != nullptr && targets.contains(name), "NODEREF_FUZZ_TARGET names a target");
  check(nr_ir_load());
  load_schema(GOLDEN_DIR "/v1.schema.json");
  load_schema_text(R"({"types": [{"key": "c.Point", "fields": [
      {"name": "x", "type": "f32"}, {"name": "on", "type": "bool"}, {"name": "n", "type": "i64"}]},
      {"key": "c.Line", "fields": [{"name": "from", "type": "c.Point"}]}]})");
  golden_value();
  return targets.at(name);
}

}  // namespace
}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const fuzz::Target target = fuzz::start();
  const int64_t live = nr_live_objects();
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const noderef::Error& error) {
    fuzz::require(false, "what was accepted works", error.what());
  }
  fuzz::require(nr_live_objects() == live, "no object leaks");
  return 0;
}
