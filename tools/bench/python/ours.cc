// Our side of the Python rows. The two peers define the same functions.
#include "noderef/noderef.h"

namespace {

using namespace noderef;

struct Expr {
  NR_NODE(Expr, "bench.Expr", Node, "", .abstract = true);
};

struct Leaf {
  NR_NODE(Leaf, "bench.Leaf", Expr, "");
  int64_t NR_FIELD(value, "") = required;
  String NR_FIELD(name, "") = required;
};

struct Add {
  NR_NODE(Add, "bench.Add", Expr, "");
  Ref<Expr> NR_FIELD(a, "") = required;
  Ref<Expr> NR_FIELD(b, "") = required;
};

}  // namespace

NR_PLUGIN("bench") {
  register_types<Expr, Leaf, Add>();
  register_function("bench.nop", "", {}, [] {});
  register_function("bench.add", "", {}, [](int64_t a, int64_t b) { return a + b; });
  register_function("bench.value_of", "", {}, [](const Leaf& leaf) { return leaf.value; });
  register_function("bench.count", "", {},
                    [](const Array<int64_t>& items) { return items.size(); });
  register_function("bench.fail", "", {}, [] { throw Error(NR_ERROR_VALUE, "refused"); });
  register_function("bench.repeat", "", {}, [](const Function& callback, int64_t times) {
    int64_t sum = 0;
    for (int64_t turn = 0; turn < times; ++turn) sum += callback(turn & 127).as<int64_t>();
    return sum;
  });
}
