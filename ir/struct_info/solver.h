// Computes a function that is defined by recursion on a graph, without recursing and once per key.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

namespace noderef::ir {

template <class Key, class Value, class Hash = std::hash<Key>>
class Solver {
 public:
  // `step(key)` returns the key's value, or nothing after `values_of` returned nothing. It then
  // runs once more, when those values are known.
  template <class Step>
  const Value& solve(const Key& root, Step step) {
    pending_.assign(1, root);
    while (!pending_.empty()) {
      const Key key = pending_.back();
      if (known_.contains(key)) {
        pending_.pop_back();
      } else if (std::optional<Value> value = step(key)) {
        known_.emplace(key, *std::move(value));
      }
    }
    return known_.at(root);
  }

  // Missing values are solved from left to right.
  std::optional<std::vector<Value>> values_of(const std::vector<Key>& keys) {
    const size_t waiting = pending_.size();
    for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
      if (!known_.contains(*key)) pending_.push_back(*key);
    }
    if (pending_.size() != waiting) return std::nullopt;
    std::vector<Value> values;
    values.reserve(keys.size());
    for (const Key& key : keys) values.push_back(known_.at(key));
    return values;
  }

 private:
  std::unordered_map<Key, Value, Hash> known_;
  std::vector<Key> pending_;
};

}  // namespace noderef::ir
