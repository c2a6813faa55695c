#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

// Runs `body(index)` on 8 threads, and counts those for which it was false or threw.
template <class Body>
int failures_on_threads(Body body) {
  std::atomic<int> failures = 0;
  std::vector<std::thread> threads;
  for (int index = 0; index < 8; ++index) {
    threads.emplace_back([&, index] {
      bool passed = false;
      nr_error_free(guard([&] { passed = body(index); }));
      failures += passed ? 0 : 1;
    });
  }
  for (std::thread& thread : threads) thread.join();
  return failures;
}

void declare_empty(const std::string& key) {
  load_schema_text(R"({"types": [{"key": ")" + key + R"("}]})");
}

}  // namespace

TEST_CASE("threads register, look up, call and fail at once", "[threads]") {
  CHECK(failures_on_threads([](int index) {
          for (int i = 0; i < 200; ++i) {
            const std::string name = "thread" + std::to_string(index) + ".T" + std::to_string(i);
            declare_empty(name);
            declare_empty("contended.T" + std::to_string(i));
            register_function(name.c_str(), "", {}, [name] { throw Error(NR_ERROR_VALUE, name); });
            if (make(name.c_str()).type_key() != name) return false;
            if (error_of([&] { Function::find(name.c_str())(); }) != "value: " + name) return false;
          }
          return true;
        }) == 0);
}

TEST_CASE("threads make and drop one uniqued value", "[threads]") {
  const LiveCount live;
  CHECK(failures_on_threads([](int) {
          for (int i = 0; i < 20'000; ++i) {
            if (!make<Symbol>({.value = i % 2}).same_as(make<Symbol>({.value = i % 2})))
              return false;
          }
          return true;
        }) == 0);
  CHECK(live.growth() == 0);
}

TEST_CASE("threads share one graph, and free each other's nodes, also after exit", "[threads]") {
  const LiveCount live;
  {
    const Ref<Var> x = var("x");
    Ref<Expr> body = x;
    for (int i = 0; i < 5000; ++i) body = add(body, number(i));
    const Ref<Expr> shared = lambda(x, body);
    const String text = dumps(shared);
    std::mutex mutex;
    Any handed_over;
    for (int round = 0; round < 2; ++round) {
      CHECK(failures_on_threads([&](int) {
              for (int i = 0; i < 5; ++i) {
                Any mine = loads(text);
                if (structural_hash(mine) != structural_hash(shared) || dumps(shared) != text)
                  return false;
                const std::lock_guard lock(mutex);
                std::swap(mine, handed_over);
              }
              return true;
            }) == 0);
    }
    CHECK(equal(handed_over, shared));
  }
  CHECK(live.growth() == 0);
}

TEST_CASE("a child forked while another thread registers can use the runtime") {
  register_function("fork.twice", "", {}, [](int value) { return 2 * value; });
  std::atomic<bool> stop = false;
  std::thread registrar([&] {
    for (int i = 0; !stop; ++i) {
      declare_empty("fork.T" + std::to_string(i % 2000));
      make<Symbol>({.value = 1});
    }
  });
  int failures = 0;
  for (int i = 0; i < 20; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      _exit(error_of([] {
              declare_empty("fork.InChild");
              make<Symbol>({.value = 1});
              make("test.Int", {{"value", Function::find("fork.twice")(2)}});
            }) == "no error"
                ? 0
                : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    failures += status != 0 ? 1 : 0;
  }
  stop = true;
  registrar.join();
  CHECK(failures == 0);
}
