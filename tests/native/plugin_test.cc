// Loading plugins: duplicates, dependencies, and clients whose layout has drifted.
#include <filesystem>
#include <thread>

#include "support/check.h"

using namespace noderef;
namespace fs = std::filesystem;

namespace {

std::string library(const std::string& name) {
  return fs::canonical(BUILD_DIR) / ("lib" + name + ".so");
}
int runs_of(const std::string& name) {
  return Function::find((name + ".runs").c_str())().as<int>();
}

}  // namespace

// Clients that were built when geometry.Box was different.
struct SwappedBox {
  NR_NODE(SwappedBox, "geometry.Box", Node, "");
  double NR_FIELD(height, "", .min = 0) = 1;
  double NR_FIELD(width, "", .min = 0) = required;
};
struct ShorterBox {
  NR_NODE(ShorterBox, "geometry.Box", Node, "");
  double NR_FIELD(height, "", .min = 0) = 1;
};
struct NarrowerBox {
  NR_NODE(NarrowerBox, "geometry.Box", Node, "");
  double NR_FIELD(width, "", .min = 0) = required;
  float NR_FIELD(height, "", .min = 0) = 1;
};

TEST_CASE("a plugin is activated once, however and wherever it is loaded") {
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread([] { load_plugin(library("first")); });
  for (std::thread& thread : threads) thread.join();
  const fs::path before = fs::current_path();
  fs::current_path(BUILD_DIR);
  load_plugin("libfirst.so");
  fs::current_path(before);

  CHECK(runs_of("first") == 1);
  CHECK(plugins().at("first") == library("first"));
  const std::string origin = "first (" + library("first") + ")";
  CHECK(find_type("first.Own")->origin == origin);
  CHECK(Function::find("first.runs").get()->origin == origin);
}

TEST_CASE("a plugin that takes another's name is refused whole") {
  load_plugin(library("first"));
  for (const std::string& part :
       {std::string("conflict"), std::string("first.runs"), library("first"), library("rival")}) {
    CHECK_ERROR(part, load_plugin(library("rival")));
  }
  CHECK_ERROR("key", find_type("rival.Own"));
  CHECK_FALSE(plugins().contains("rival"));
  CHECK(runs_of("first") == 1);

  CHECK_ERROR("another plugin has that name: first (" + library("first"),
              load_plugin(library("namesake")));
}

TEST_CASE("dependencies are activated first") {
  CHECK_ERROR("needs the plugin 'base': load that first", load_plugin(library("by_name")));
  load_plugin(library("by_path"));
  load_plugin(library("by_name"));
  CHECK(runs_of("base") == 1);
  CHECK(runs_of("by_name") == 1);

  load_plugin(library("by_link"));
  CHECK(runs_of("linked") == 1);

  CHECK_ERROR("depends on itself", load_plugin(library("cycle_a")));
  CHECK_FALSE(plugins().contains("cycle_b"));
}

TEST_CASE("what is no plugin for this runtime is an error") {
  CHECK_ERROR("io: cannot load the plugin /no/such.so", load_plugin("/no/such.so"));
  CHECK_ERROR("cannot load the plugin", load_plugin(BUILD_DIR));
  CHECK_ERROR("empty", load_plugin(""));
  CHECK_ERROR("is not a noderef plugin", load_plugin(library("not_a_plugin")));
  CHECK_ERROR("conflict: plugin future", load_plugin(library("future")));
  CHECK_ERROR("needs its size", check(nr_plugin_activate(nullptr)));
}

TEST_CASE("plugins may give their structs one C++ name") {
  load_plugin(library("left"));
  load_plugin(library("right"));
  CHECK(Function::find("left.make")().as<Node>().type_key() == "left.Twin");
  CHECK(get_path(Function::find("right.make")(), "owner").as<String>() == "right");
}

TEST_CASE("a client whose layout has drifted is refused, naming the field") {
  load_plugin(GEOMETRY_PLUGIN);
  CHECK(Function::find("geometry.Box.area")(make("geometry.Box", {{"width", 3}})).as<double>() ==
        3);
  CHECK_ERROR("'height'", make<SwappedBox>({.width = 1}));
  CHECK_ERROR("'width'", make<ShorterBox>());
  CHECK_ERROR("'height'", make<NarrowerBox>({.width = 1}));
}
