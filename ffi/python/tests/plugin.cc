// What the Python tests need from C++.
#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "noderef/noderef.h"

namespace {

using namespace noderef;

struct Point {
  NR_NODE(Point, "native.Point", Node, "A point.");
  int32_t NR_FIELD(x, "Across.") = 0;
  int32_t NR_FIELD(y, "Down.") = 0;
};

struct Counter {
  static constexpr const char* nr_handle_kind = "native.Counter";
  int64_t total = 0;
};

Any kept;
std::atomic<bool> signalled;

void register_values() {
  register_types<Point>();
  register_function("native.Point.scaled", "The point, further out.", {"self", {"factor", 2}},
                    [](const Point& point, int32_t factor) {
                      return make<Point>({.x = point.x * factor, .y = point.y * factor});
                    });
  register_function("native.add", "Adds two ints.", {"a", {"lambda", 1}},
                    [](int64_t a, int64_t b) { return a + b; });
  register_function("native.echo", "", {"value"}, [](const Any& value) { return value; });
  register_function("native.throw", "", {}, [] { throw std::runtime_error("from C++"); });
  register_function("native.data", "", {"tensor"}, [](const Tensor& tensor) {
    return reinterpret_cast<int64_t>(reinterpret_cast<const nr_tensor*>(tensor.raw())->data);
  });
  register_function("native.counter", "", {}, [] { return Handle::make<Counter>(); });
  register_function("native.Counter.add", "", {"self", "amount"},
                    [](const Handle& self, int64_t by) { return self.as<Counter>().total += by; });
}

void register_calls() {
  register_function("native.call", "", {"f", "value"},
                    [](const Function& f, const Any& value) { return f(value); });
  register_function("native.message", "", {"f"}, [](const Function& f) -> String {
    try {
      f();
    } catch (const Error& error) {
      return std::string(nr_error_kind_name(error.kind())) + " " + error.what();
    }
    return "";
  });
  register_function("native.keep", "", {"value"}, [](const Any& value) { kept = value; });
  // Keeps the interpreter lock while it waits.
  register_function("native.drop_on_thread", "", {},
                    [] { std::thread([] { kept = Any(); }).join(); });
  register_function("native.call_at_exit", "", {"f"}, [](const Function& f) {
    kept = f;
    std::atexit([] { nr_error_free(guard([] { kept.as<Function>()(); })); });
  });
  register_function(
      "native.call_on_thread", "", {"f"},
      [](const Function& f) {
        Any result;
        nr_error* error = nullptr;
        std::thread([&] { error = guard([&] { result = f(); }); }).join();
        check(error);
        return result;
      },
      NR_FUNCTION_BLOCKING);
  register_function("native.signal", "", {}, [] { signalled = true; });
  register_function(
      "native.wait", "", {},
      [] {
        while (!signalled.exchange(false))
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
      },
      NR_FUNCTION_BLOCKING);
}

}  // namespace

NR_PLUGIN("native") {
  register_values();
  register_calls();
}
