// What each of the two runtimes supplies to the benchmark. Both declare the same types, with the
// keys "b.Add" and so on, and build the same graphs from distinct nodes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

// A graph or a text, of the runtime that made it.
using Held = std::shared_ptr<void>;

// Does an operation this many times.
using Loop = std::function<void(size_t)>;

inline constexpr size_t kChainLength = 500;
inline constexpr size_t kArrayLength = 1000;

class Side {
 public:
  virtual ~Side() = default;

  // A balanced tree of Add nodes over this many IntImm leaves.
  virtual Held tree(size_t leaves) = 0;
  // Chains of convolutions, each with its own weight and attrs, under one function.
  virtual Held model(size_t calls) = 0;

  virtual bool equal(const Held& a, const Held& b) = 0;
  virtual uint64_t hash(const Held& graph) = 0;
  virtual Held rewrite(const Held& graph) = 0;
  virtual Held print(const Held& graph) = 0;
  virtual Held save(const Held& graph) = 0;
  virtual Held load(const Held& text) = 0;
  virtual Held load_file(const std::string& path) = 0;
  virtual std::string_view view(const Held& text) = 0;

  // By the name of the row.
  virtual std::map<std::string, Loop> loops() = 0;
};

std::unique_ptr<Side> make_ours();
std::unique_ptr<Side> make_peer();

template <class T>
Held hold(T value) {
  return std::make_shared<T>(std::move(value));
}

template <class T>
const T& held(const Held& value) {
  return *static_cast<const T*>(value.get());
}

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("wrong result: ") + what);
}

// Keeps the compiler from hoisting or dropping work on the value.
template <class T>
void escape(T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

// Keys of 13 bytes and more, in an order that is not that of their insertion.
inline std::vector<std::string> map_keys(size_t count) {
  std::vector<std::string> keys;
  keys.reserve(count);
  for (size_t i = 0; i < count; ++i) keys.push_back("layer.weight" + std::to_string(i));
  return keys;
}

inline size_t next_key(size_t index, size_t count) {
  const size_t next = index + (count > 8 ? 7919 : 3);
  return next < count ? next : next - count;
}

}  // namespace bench
