// Uses the registry before main and after it, and exits with nodes and callbacks still alive.
#include <cstdlib>
#include <thread>

#include "noderef/noderef.h"

using namespace noderef;

struct Link {
  NR_NODE(Link, "lifetime.Link", Node, "Part of a chain.");
  Optional<Link> NR_FIELD(next, "The rest.") = nullptr;
};

namespace {

Ref<Link> use_everything() {
  load_plugin(BUILD_DIR "/libfirst.so");
  const Handle negate = c_callback("int(int)", Function::make([](int x) { return -x; }));
  const Ref<Link> chain = make<Link>({.next = make<Link>()});
  const bool right = c_function_at(negate.get()->pointer, "int(int)")(3).as<int>() == -3 &&
                     Function::find("first.runs")().as<int>() == 1 && plugins().contains("first") &&
                     equal(loads(dumps(chain)), chain);
  if (!right) std::_Exit(EXIT_FAILURE);
  return chain;
}

// Registered first, so it runs after every destructor below.
const int exit_handler = std::atexit([] { use_everything(); });
const Ref<Link> global_node = use_everything();
const Handle global_callback = c_callback("void(void)", Function::make([node = global_node] {}));
thread_local const Ref<Link> thread_node = use_everything();

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test.
int main() {
  register_function("lifetime.kept", "", {}, [node = thread_node] { return node; });
  std::thread([] { equal(thread_node, global_node); }).join();
  return exit_handler;
}
