#include "peer.h"

#include "noderef/noderef.h"

namespace {

using namespace noderef;

struct Expr {
  NR_NODE(Expr, "bench.Expr", Node, "An expression.", .abstract = true);
};

struct Int {
  NR_NODE(Int, "bench.Int", Expr, "A leaf.");
  int64_t NR_FIELD(value, "Its number.") = required;
};

struct Add {
  NR_NODE(Add, "bench.Add", Expr, "A sum.");
  Ref<Expr> NR_FIELD(a, "The left operand.") = required;
  Ref<Expr> NR_FIELD(b, "The right operand.") = required;
};

Any tree;

Ref<Expr> build(int64_t begin, int64_t end) {
  if (end - begin == 1) return make<Int>({.value = begin});
  const int64_t middle = (begin + end) / 2;
  return make<Add>({.a = build(begin, middle), .b = build(middle, end)});
}

}  // namespace

void peer_register() { register_types<Expr, Int, Add>(); }
void peer_build(int64_t leaves) { tree = build(0, leaves); }
void peer_free() { tree = nullptr; }
uint64_t peer_hash() { return structural_hash(tree); }

int64_t peer_walk() {
  int64_t count = 0;
  walk(tree, [&](const Ref<Node>&) { ++count; });
  return count;
}
