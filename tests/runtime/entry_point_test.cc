// Every C entry point refuses a null pointer, a malformed value and an object of the wrong kind in
// each of its arguments.
#include <unistd.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <set>
#include <tuple>

#include "noderef/native.h"
#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

class Prober {
 public:
  // Calls the function with each argument spoilt in turn, and then with all as they are given.
  // Those at the `free` positions may be anything.
  template <class... Params>
  void probe(const char* name, const std::set<size_t>& free, nr_error* (*function)(Params...),
             std::type_identity_t<Params>... args) {
    size_t position = 0;
    const auto spoil = [&](auto& arg) {
      const auto given = arg;
      for (const auto bad : spoilt(given)) {
        arg = bad;
        if (!free.contains(position)) expect(name, position, function(args...), true);
      }
      arg = given;
      ++position;
    };
    (spoil(args), ...);
    expect(name, position, function(args...), false);
  }

  // Places for owned results.
  nr_any* any() { return values_.emplace_back().out(); }
  nr_string* text() { return texts_.emplace_back().out(); }
  template <class Layout>
  Layout** object() {
    return reinterpret_cast<Layout**>(&objects_.emplace_back(nullptr));
  }

  std::set<std::string> probed;

 private:
  void expect(const char* name, size_t position, nr_error* error, bool fails) {
    probed.insert(name);
    INFO(name << ", argument " << position << ": " << nr_error_message(error));
    CHECK((error != nullptr) == fails);
    nr_error_free(error);
  }

  template <class T>
  std::vector<T> spoilt(T) const {
    if constexpr (std::is_same_v<T, nr_any>) {
      const uint64_t bytes = wrong_kind_.raw().as.bits;
      return {nr_absent(),
              {99, {2}},
              nr_any_of(NR_OBJECT, 0),
              nr_any_of(NR_STRING, bytes),
              nr_any_of(NR_STRING, 0xFF)};
    } else if constexpr (std::is_same_v<T, const nr_array*> || std::is_same_v<T, const nr_map*> ||
                         std::is_same_v<T, const nr_function*> ||
                         std::is_same_v<T, const nr_handle*> ||
                         std::is_same_v<T, const nr_object*>) {
      return {nullptr, reinterpret_cast<T>(wrong_kind_.raw().as.object)};
    } else if constexpr (std::is_pointer_v<T>) {
      return {nullptr};
    } else {
      return {};
    }
  }

  Any wrong_kind_ = Bytes("\xff is not text");
  std::deque<Any> values_;
  std::deque<String> texts_;
  std::deque<Object> objects_;
};

#define PROBE_BUT(free, function, ...) p.probe(#function, free, function, __VA_ARGS__)
#define PROBE(function, ...) PROBE_BUT({}, function, __VA_ARGS__)

nr_error* do_nothing(void*) { return nullptr; }

void probe_values(Prober& p) {
  nr_any borrowed;
  nr_dtype dtype;
  nr_device device;
  const nr_entry entry = {nr_int(1), nr_int(2)};
  const nr_entry* found = nullptr;
  const Array<int64_t> array = {1};
  const Map<Any, Any> map;
  const nr_tensor_desc tensor = {sizeof tensor, dtypes::int8.raw(), 0, nullptr, "x", 1, nullptr, {},
                                 false};
  PROBE(nr_abi_check, NR_ABI_VERSION);
  PROBE_BUT((std::set<size_t>{1, 2}), nr_handle_make, "kind", nullptr, nullptr,
            p.object<nr_handle>());
  PROBE(nr_string_make, "some text", 9, p.text());
  PROBE(nr_bytes_make, "x", 1, p.object<nr_bytes>());
  PROBE(nr_base64_encode, "x", 1, p.text());
  PROBE(nr_base64_decode, "AAAA", 4, p.object<nr_bytes>());
  PROBE(nr_dtype_parse, "bool", 4, &dtype);
  PROBE(nr_dtype_text, dtype, p.text());
  PROBE(nr_device_parse, "cpu", 3, &device);
  PROBE(nr_device_text, device, p.text());
  PROBE(nr_array_get, array.get(), 0, &borrowed);
  PROBE(nr_array_make, NR_STORE_ANYS, &entry, 2, NR_BORROW, p.object<nr_array>());
  PROBE(nr_map_make, &entry, 1, NR_BORROW, p.object<nr_map>());
  PROBE(nr_map_find, map.get(), nr_int(1), &found);
  PROBE(nr_tensor_make, &tensor, p.object<nr_tensor>());
  PROBE_BUT((std::set<size_t>{1, 2}), nr_tensor_view, &tensor, nullptr, nullptr,
            p.object<nr_tensor>());
}

void probe_types(Prober& p) {
  const nr_spec* spec = nullptr;
  const nr_type* type = nullptr;
  const nr_field* field = nullptr;
  nr_attribute_table* table = nullptr;
  const char* const deferred = "probe.Deferred";
  const Function hook = Function::make([](const Any&) {});
  nr_type_desc desc{};
  desc.size = sizeof desc;
  desc.key = "probe.Empty";
  PROBE(nr_spec_parse, "str", &spec);
  PROBE(nr_convert, spec, View(String("text")).raw(), p.any());
  PROBE_BUT({1}, nr_type_register, &desc, &type);
  PROBE_BUT({1}, nr_type_expect, &desc, &type);
  PROBE_BUT(
      {3}, nr_type_defer, &deferred, 1,
      [](void*, const char* key) {
        nr_type_desc provided{};
        provided.size = sizeof provided;
        provided.key = key;
        return nr_type_register(&provided, nullptr);
      },
      nullptr);
  PROBE_BUT({2}, nr_type_set_hook, type, NR_HOOK_VERIFY, hook.get());
  PROBE(nr_attribute_table_open, "probe", &table);
  PROBE(nr_attribute_set, table, type, nr_int(1), false);
  PROBE(nr_type_find, "test.Int", &type);
  PROBE(nr_type_lookup, "test.Int", &type);
  PROBE(nr_type_keys, p.object<nr_array>());
  PROBE(nr_type_field, type, "value", &field);

  nr_any borrowed;
  const nr_keyword keyword = {"value", nr_int(100)};
  const Ref<Expr> node = number(100);
  PROBE(nr_make, type, &keyword, 1, p.object<nr_object>());
  PROBE(nr_make_by_key, "test.Int", &keyword, 1, p.object<nr_object>());
  PROBE(nr_make_positional, type, &keyword.value, 1, NR_BORROW, p.object<nr_object>());
  PROBE(nr_replace, node.raw(), &keyword, 1, p.object<nr_object>());
  PROBE(nr_get, node.raw(), "value", &borrowed);
  PROBE(nr_get_at, node.raw(), 0, &borrowed);
}

void probe_functions(Prober& p) {
  const Function function = Function::make([](int64_t a) { return a; });
  const nr_function* found = nullptr;
  const nr_keyword keyword = {"arg0", nr_int(1)};
  nr_function_desc desc{};
  desc.size = sizeof desc;
  desc.body = function.get()->body;
  PROBE(nr_function_make, &desc, p.object<nr_function>());
  PROBE(nr_call, function.get(), &keyword.value, 1, p.any());
  PROBE_BUT({1}, nr_call_with, function.get(), nullptr, 0, &keyword, 1, p.any());
  PROBE(nr_function_register, "test.Int.probe", function.get(), false);
  PROBE(nr_function_find, "test.Int.probe", &found);
  PROBE(nr_function_names, p.object<nr_array>());
  PROBE(nr_method_find, type_of<Int>(), "probe", &found);
  PROBE(nr_method_names, type_of<Int>(), p.object<nr_array>());

  static const nr_plugin plugin = {sizeof plugin, NR_ABI_VERSION, "probe",
                                   [] { return do_nothing(nullptr); }, nullptr};
  PROBE(nr_plugin_activate, &plugin);
  PROBE(nr_plugin_list, p.object<nr_map>());
  PROBE_BUT({2}, nr_register_together, "probe", do_nothing, nullptr);
  PROBE_BUT({0}, nr_c_function, "", "int abs(int)", p.object<nr_function>());
  PROBE(nr_c_function_at, &desc, "int(int)", p.object<nr_function>());
  nr_handle** callback = p.object<nr_handle>();
  PROBE(nr_c_callback, "long(long)", function.get(), callback);
  PROBE(nr_c_callback_take_error, *callback);
}

void probe_graphs(Prober& p) {
  const Any node = number(100);
  const nr_any root = node.raw();
  const Map<Any, Any> nothing;
  nr_any borrowed;
  bool same = false;
  uint64_t hash = 0;
  PROBE(nr_equal, root, root, 0, &same);
  PROBE(nr_hash, root, 0, &hash);
  PROBE(nr_diff, root, root, 0, 1, p.object<nr_array>());
  PROBE(nr_path_get, root, "value", &borrowed);
  PROBE(nr_path_shorten, "value", p.text());
  const nr_visit_fn visit = [](void* prober, const nr_object*, const nr_walker* walker,
                               nr_walk_action*) {
    Prober& p = *static_cast<Prober*>(prober);
    return guard([&] { PROBE(nr_walker_path, walker, p.text()); });
  };
  const nr_rewrite_fn keep = [](void*, const nr_object*, const nr_object*, nr_any*) {
    return do_nothing(nullptr);
  };
  PROBE_BUT((std::set<size_t>{1, 4}), nr_walk, root, nullptr, 0, visit, &p);
  PROBE_BUT({1}, nr_collect, root, nullptr, 0, p.object<nr_array>());
  PROBE_BUT((std::set<size_t>{1, 3}), nr_rewrite, root, nullptr, keep, nullptr, p.any());
  PROBE_BUT((std::set<size_t>{0, 2}), nr_visit_foreign, root.as.object,
            [](void*, const nr_object*) {}, nullptr);
  PROBE(nr_substitute, root, nothing.get(), p.any());
  PROBE(nr_free_variables, root, p.object<nr_array>());
  PROBE(nr_check_scopes, root);
  PROBE(nr_freshen_variables, root, p.any());
  PROBE(nr_merge_equal, root, 0, p.any());
  PROBE(nr_print, root, 0, 0, p.text());
}

void probe_files(Prober& p) {
  const std::string path = "entry_points." + std::to_string(getpid()) + ".json";
  const std::string_view schema = R"({"types": []})";
  const nr_type* type = type_of<Int>();
  static const char* const key = "probe_format";
  const nr_format_desc format = {
      sizeof format,
      "probe",
      &key,
      1,
      [](const char*, size_t, uint32_t, nr_any*) { return do_nothing(nullptr); },
      nullptr};
  PROBE_BUT({1}, nr_dumps, nr_int(1), "graph", p.text());
  PROBE_BUT({1}, nr_save, nr_int(1), "graph", path.c_str());
  PROBE(nr_loads, "1", 1, 0, p.any());
  PROBE(nr_load, path.c_str(), 0, p.any());
  PROBE_BUT({2}, nr_schema_loads, schema.data(), schema.size(), "");
  PROBE(nr_schema_load, path.c_str());
  PROBE(nr_schema_dumps, &type, 1, p.text());
  PROBE(nr_schema_diff, schema.data(), schema.size(), schema.data(), schema.size(),
        p.object<nr_array>());
  PROBE(nr_format_register, &format);
  PROBE(nr_format_names, p.object<nr_array>());
  PROBE(nr_json_check, "1", 1);
  std::filesystem::remove(path);
}

// The functions that the C headers declare as returning an error.
std::set<std::string> declared_entry_points() {
  constexpr std::string_view kStart = "NR_API nr_error* ";
  std::set<std::string> names;
  for (const auto& header : std::filesystem::directory_iterator(C_HEADERS)) {
    std::ifstream lines(header.path());
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(kStart) && header.path().filename() != "error.h")
        names.insert(line.substr(kStart.size(), line.find('(') - kStart.size()));
    }
  }
  return names;
}

}  // namespace

TEST_CASE("every entry point refuses each bad argument") {
  Prober p;
  probe_values(p);
  probe_types(p);
  probe_functions(p);
  probe_graphs(p);
  probe_files(p);

  // These cannot be called twice with the same arguments, or need a library.
  nr_object* node = nullptr;
  CHECK_ERROR("null", check(nr_node_seal(type_of<Int>(), nullptr, &node)));
  CHECK_ERROR("null",
              check(nr_node_seal(type_of<Int>(), nr_node_allocate(type_of<Int>()), nullptr)));
  CHECK_ERROR("plugin", check(nr_plugin_load(nullptr)));
  p.probed.insert({"nr_node_seal", "nr_plugin_load"});
  CHECK(p.probed == declared_entry_points());
}

TEST_CASE("functions that return no error accept null") {
  const char* const candidates[] = {nullptr};
  CHECK(nr_suggest("name", candidates, 1) == nullptr);
  CHECK(nr_suggest(nullptr, nullptr, 1) == nullptr);
  CHECK(nr_map_find_text(nullptr, "a", 1) == nullptr);
  CHECK(nr_function_lookup(nullptr) == nullptr);
  CHECK(nr_attribute_get(nullptr, type_of<Int>()) == nullptr);
  CHECK(nr_node_allocate(nullptr) == nullptr);
  CHECK(nr_type_hook(nullptr, NR_HOOK_PRINT) == nullptr);
  CHECK(nr_type_hook(type_of<Int>(), NR_HOOK_COUNT) == nullptr);
  CHECK_FALSE(nr_fits(nullptr, nr_none()));
  CHECK(nr_error_at(nullptr, nullptr, nullptr) == nullptr);
  CHECK(nr_error_copy(nullptr) == nullptr);
  CHECK(nr_error_payload(nullptr, nullptr) == nullptr);
  CHECK((std::string(nr_error_message(nullptr)) + nr_error_path(nullptr)).empty());
  nr_retain(nullptr);
  nr_release(nullptr);
  nr_destroy(nullptr);
  nr_string_release({});
  nr_form_set_style(nullptr, 0, 0);
  nr_form_text(nullptr, nullptr, 1);
  nr_form_value(nullptr, nr_none(), 0);
  nr_form_value_in_place(nullptr, nr_none());
  nr_form_fields(nullptr, nullptr, nullptr);
  nr_form_name(nullptr, nullptr, nullptr, nullptr, 1);
  nr_form_break(nullptr, 0);
}
