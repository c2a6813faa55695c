// Packed functions as C function pointers.
#include <atomic>
#include <thread>

#include "kernels.h"

using namespace noderef;

namespace {

constexpr const char* kSort =
    "void qsort(void* base, size_t count, size_t size, int (*compare)(in int*, in int*))";

Function failing(const char* message) {
  return Function::make([message](int) -> int { throw Error(NR_ERROR_INDEX, message); });
}

template <class Pointer>
Pointer pointer_of(const Handle& callback) {
  return reinterpret_cast<Pointer>(callback.get()->pointer);
}

}  // namespace

TEST_CASE("qsort takes a function or a callback") {
  std::vector<int> items{3, -1, 2};
  void* const base = items.data();
  libc(kSort)(base, 3, 4, Function::make([](int a, int b) { return a - b; }));
  CHECK(items == std::vector{-1, 2, 3});

  const Handle descending =
      c_callback("int(const void*, const void*)", Function::make([](void* a, void* b) {
                   return *static_cast<int*>(b) - *static_cast<int*>(a);
                 }));
  libc(kSort)(base, 3, 4, descending);
  CHECK(items == std::vector{3, 2, -1});

  CHECK_ERROR("expected a callback",
              libc(kSort)(base, 3, 4, c_callback("int (*)(int)", failing(""))));
  CHECK_ERROR("expected a function", libc(kSort)(base, 3, 4, "abs"));
}

TEST_CASE("a failing callback fails the call around it, and leaks nothing") {
  const Function sort = libc(kSort);
  const int64_t live = live_objects();
  std::vector<int> items{5, 4, 3, 2, 1};
  void* const base = items.data();
  int calls = 0;
  const auto refuse = [&](int, int) -> int {
    ++calls;
    throw Error(NR_ERROR_INDEX, "no order");
  };
  CHECK(test::error_of([&] { sort(base, 5, 4, Function::make(refuse)); }) == "index: no order");
  CHECK(calls == 1);
  CHECK_ERROR("the result of the callback",
              sort(base, 5, 4, Function::make([](int, int) { return int64_t{1} << 40; })));
  sort(base, 5, 4, Function::make([](int a, int b) { return a - b; }));
  CHECK(items == std::vector{1, 2, 3, 4, 5});
  CHECK(live_objects() == live);
}

TEST_CASE("a callback's error is never lost") {
  const Handle stored = c_callback("int(int)", failing("stored"));
  kernel("void store_callback(int (*)(int))")(stored);
  const Function run_stored = kernel("int run_stored(int)");
  CHECK_ERROR("index: stored", run_stored(1));
  check_callback(stored);

  CHECK(pointer_of<int (*)(int)>(stored)(1) == 0);
  CHECK_ERROR("index: stored", check_callback(stored));
  check_callback(stored);

  CHECK_ERROR("elsewhere", kernel("void on_thread(void (*)(void))")(
                               Function::make([] { throw std::runtime_error("elsewhere"); })));

  const auto recover = [&](int) {
    return test::error_of([&] { run_stored(1); }) == "index: stored" ? 1 : 0;
  };
  CHECK(kernel("int64_t via_i32(int (*)(int), int)")(Function::make(recover), 0).as<int>() == 1);
}

TEST_CASE("a callback gets structs, text and arrays as values") {
  register_types<Point>();
  const Function map = kernel(
      "native.Point map_point(native.Point (*)(native.Point, const native.Point*, const char*, "
      "const int items[n], int n), native.Point)");
  const auto callback = [](const Point& p, const Point& same, const String& text,
                           const Array<int64_t>& items, int) {
    CHECK(text == "text");
    CHECK(print(items) == "[7, 8]");
    return make<Point>({.x = p.x + same.x, .y = -p.y});
  };
  CHECK(equal(map(Function::make(callback), make<Point>({.x = 1, .y = 2})),
              make<Point>({.x = 2, .y = -2})));
  CHECK_ERROR("returned string", c_callback("const char*(void)", failing("")));
  CHECK_ERROR("variadic", c_callback("int(int, ..., int)", failing("")));
}

TEST_CASE("a callback lives as long as its handle, and until it returns") {
  const int64_t live = live_objects();
  Any holder = c_callback("float(float)", Function::make([&holder](float x) {
                            holder = nullptr;
                            return x * 2;
                          }));
  const auto twice = pointer_of<float (*)(float)>(holder.as<Handle>());
  CHECK(twice(1.5F) == 3);
  CHECK(live_objects() == live);
}

TEST_CASE("threads bind, call and fail at once, and each sees its own error") {
  const Function via = kernel("int64_t via_i32(int (*)(int), int)");
  const Handle shared = c_callback("int(int)", Function::make([](int id) -> int {
                                     throw Error(NR_ERROR_VALUE, std::to_string(id));
                                   }));
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads(8);
  for (int id = 0; id < 8; ++id) {
    threads[id] = std::thread([&, id] {
      for (int i = 0; i < 100; ++i) {
        wrong += test::error_of([&] { via(shared, id); }) != "value: " + std::to_string(id);
        const Handle own = c_callback("int(int)", Function::make([id](int x) { return x + id; }));
        wrong += c_function_at(own.get()->pointer, "int(int)")(i).as<int>() != i + id;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == 0);
}
