// The C++ side of each Rust row, as a plugin. Each loop returns a sum for the driver to check.
#include "noderef/ir/attrs.h"
#include "noderef/noderef.h"

namespace {

using noderef::Array;
using noderef::Function;
using noderef::make;
using noderef::Node;
using noderef::Ref;
using noderef::required;
using noderef::ir::Conv2DAttrs;

struct Leaf {
  NR_NODE(Leaf, "bench.Leaf", Node, "");
  int64_t NR_FIELD(value, "") = required;
};

struct Pair {
  NR_NODE(Pair, "bench.Pair", Node, "");
  Ref<Node> NR_FIELD(a, "") = required;
  Ref<Node> NR_FIELD(b, "") = required;
};

template <class Step>
int64_t sum(int64_t count, Step step) {
  int64_t total = 0;
  for (int64_t i = 0; i < count; ++i) total += step(i);
  return total;
}

template <class Callable>
void row(const char* name, Callable callable) {
  noderef::register_function(name, "", {}, callable);
}

}  // namespace

NR_PLUGIN("rust_peer") {
  noderef::register_types<Leaf, Pair>();
  row("bench.add", [](int64_t a, int64_t b) { return a + b; });
  row("bench.value", [](const Leaf& leaf) { return leaf.value; });

  row("peer.read", [](const Array<Leaf>& leaves, int64_t rounds) {
    return sum(rounds, [&](int64_t) {
      int64_t total = 0;
      for (const Ref<Leaf>& leaf : leaves) total += leaf->value;
      asm volatile("" ::: "memory");  // As Rust's black_box: the next round must read again.
      return total;
    });
  });
  row("peer.call", [](const Function& add, int64_t count) {
    return sum(count, [&](int64_t i) { return add(i, 1).as<int64_t>(); });
  });
  row("peer.call_with_node", [](const Function& value, const Ref<Leaf>& leaf, int64_t count) {
    return sum(count, [&](int64_t) { return value(leaf).as<int64_t>(); });
  });
  row("peer.leaf", [](int64_t count) {
    return sum(count, [](int64_t i) { return make<Leaf>({.value = i})->value; });
  });
  row("peer.pair", [](const Ref<Node>& leaf, int64_t count) {
    return sum(count,
               [&](int64_t) { return make<Pair>({.a = leaf, .b = leaf})->a.raw() == leaf.raw(); });
  });
  row("peer.conv", [](int64_t count) {
    return sum(count, [](int64_t) {
      return make<Conv2DAttrs>({.strides = {2, 2},
                                .padding = {1, 1},
                                .groups = 4,
                                .kernel_size = Array<noderef::ir::PrimExpr>{3, 3},
                                .data_layout = "NHWC"})
          ->groups;
    });
  });
  row("peer.conv_by_name", [](int64_t count) {
    return sum(count, [](int64_t) {
      const Ref<Node> conv = make("relay.attrs.Conv2DAttrs", {{"strides", {2, 2}},
                                                              {"padding", {1, 1}},
                                                              {"groups", 4},
                                                              {"kernel_size", {3, 3}},
                                                              {"data_layout", "NHWC"}});
      return noderef::downcast<Conv2DAttrs>(conv)->groups;
    });
  });
  row("peer.walk", [](const Ref<Node>& root) {
    int64_t total = 0;
    noderef::walk<Leaf>(root, [&](const Ref<Leaf>& leaf) { total += leaf->value; });
    return total;
  });
}
