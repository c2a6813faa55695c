// Catch2, in either major version, and the checks that every suite shares.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <pthread.h>

#include <cstdlib>
#include <string>

#include "noderef/noderef.h"

namespace test {

// "KIND: MESSAGE" of the error that `body` throws, or "no error".
template <class Body>
std::string error_of(Body body) {
  try {
    body();
  } catch (const noderef::Error& error) {
    return std::string(nr_error_kind_name(error.kind())) + ": " + error.what();
  }
  return "no error";
}

// The path of a corpus file, or "" after a visible warning if there is no corpus.
inline std::string corpus_file(const std::string& name) {
  const char* root = std::getenv("NODEREF_CORPUS");
  if (root != nullptr && *root != '\0') return std::string(root) + "/" + name;
  WARN("SKIPPED: set NODEREF_CORPUS to test " + name);
  return "";
}

// Set by tests/sanitizers/check, whose libraries are many times slower and have far larger frames.
inline bool is_sanitized() { return std::getenv("NODEREF_SANITIZED") != nullptr; }

// The size of a test that is about bulk.
inline int bulk(int size) { return is_sanitized() ? size / 100 : size; }

// Runs `body` on a 256 KiB stack, and throws what it throws.
template <class Body>
void on_small_stack(Body body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  const size_t kibibytes = is_sanitized() ? 8192 : 256;
  pthread_attr_setstacksize(&attributes, kibibytes * 1024);
  const auto run = [](void* context) -> void* {
    return noderef::guard(*static_cast<Body*>(context));
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, run, &body) == 0);
  void* error = nullptr;
  pthread_join(thread, &error);
  pthread_attr_destroy(&attributes);
  noderef::check(static_cast<nr_error*>(error));
}

}  // namespace test

// Checks that the statement fails with an error whose "KIND: MESSAGE" contains `text`.
#define CHECK_ERROR(text, ...)                                           \
  do {                                                                   \
    const std::string error_text = test::error_of([&] { __VA_ARGS__; }); \
    INFO(error_text);                                                    \
    CHECK(error_text.find(text) != std::string::npos);                   \
  } while (false)
