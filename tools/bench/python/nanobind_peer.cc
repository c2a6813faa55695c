// nanobind's side of the Python rows.
#include <nanobind/nanobind.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Ints = std::vector<int64_t>;

struct Expr {
  virtual ~Expr() = default;
};

struct Leaf : Expr {
  Leaf(int64_t value, std::string name) : value(value), name(std::move(name)) {}
  int64_t value;
  std::string name;
};

struct Add : Expr {
  Add(std::shared_ptr<Expr> a, std::shared_ptr<Expr> b) : a(std::move(a)), b(std::move(b)) {}
  std::shared_ptr<Expr> a, b;
};

struct Conv {
  Ints strides, padding, dilation;
  int groups;
  std::string data_layout;
  std::string kernel_layout = "OIHW", out_layout = "", rewritten_layout = "";
  std::shared_ptr<Expr> channels = nullptr;
  Ints kernel_size = {};
  uint32_t out_dtype = 0;
};

}  // namespace

NB_MODULE(nanobind_peer, module) {
  const nb::class_<Expr> expr(module, "Expr");
  nb::class_<Leaf, Expr>(module, "Leaf")
      .def(nb::init<int64_t, std::string>())
      .def_ro("value", &Leaf::value)
      .def_ro("name", &Leaf::name);
  nb::class_<Add, Expr>(module, "Add")
      .def(nb::init<std::shared_ptr<Expr>, std::shared_ptr<Expr>>())
      .def_ro("a", &Add::a)
      .def_ro("b", &Add::b);
  nb::class_<Conv>(module, "Conv")
      .def(nb::init<Ints, Ints, Ints, int, std::string>(), "strides"_a, "padding"_a, "dilation"_a,
           "groups"_a, "data_layout"_a)
      .def_ro("groups", &Conv::groups);
  // A child that Python made would keep its Python object.
  module.def("with_native_b", [](std::shared_ptr<Expr> a, int64_t b) {
    return Add(std::move(a), std::make_shared<Leaf>(b, ""));
  });
  module.def("nop", [] {});
  module.def("add", [](int64_t a, int64_t b) { return a + b; });
  module.def("value_of", [](const Leaf& leaf) { return leaf.value; });
  module.def("count", [](const Ints& items) { return items.size(); });
  module.def("fail", [] { throw nb::value_error("refused"); });
  module.def("repeat", [](const nb::callable& callback, int64_t times) {
    int64_t sum = 0;
    for (int64_t turn = 0; turn < times; ++turn) sum += nb::cast<int64_t>(callback(turn & 127));
    return sum;
  });
}
