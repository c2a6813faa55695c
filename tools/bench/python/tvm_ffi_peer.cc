// tvm-ffi's side of the Python rows.
#include <tvm/ffi/container/array.h>
#include <tvm/ffi/reflection/registry.h>
#include <tvm/ffi/string.h>

namespace {

namespace ffi = tvm::ffi;
using Ints = ffi::Array<int64_t>;

struct Leaf : ffi::Object {
  int64_t value = 0;
  ffi::String name;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("bench.Leaf", Leaf, ffi::Object);
};

struct Add : ffi::Object {
  ffi::ObjectRef a, b;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("bench.Add", Add, ffi::Object);
};

struct Conv : ffi::Object {
  Ints strides, padding, dilation;
  int groups = 1;
  ffi::String data_layout, kernel_layout = "OIHW", out_layout, rewritten_layout;
  ffi::ObjectRef channels, kernel_size;
  DLDataType out_dtype = {};
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("bench.Conv", Conv, ffi::Object);
};

ffi::ObjectRef make_leaf(int64_t value, ffi::String name) {
  auto leaf = ffi::make_object<Leaf>();
  leaf->value = value;
  leaf->name = std::move(name);
  return ffi::ObjectRef(std::move(leaf));
}

ffi::ObjectRef make_add(ffi::ObjectRef a, ffi::ObjectRef b) {
  auto add = ffi::make_object<Add>();
  add->a = std::move(a);
  add->b = std::move(b);
  return ffi::ObjectRef(std::move(add));
}

ffi::ObjectRef make_conv(Ints strides, Ints padding, Ints dilation, int groups,
                         ffi::String layout) {
  auto conv = ffi::make_object<Conv>();
  conv->strides = std::move(strides);
  conv->padding = std::move(padding);
  conv->dilation = std::move(dilation);
  conv->groups = groups;
  conv->data_layout = std::move(layout);
  return ffi::ObjectRef(std::move(conv));
}

int64_t repeat(const ffi::Function& callback, int64_t times) {
  int64_t sum = 0;
  for (int64_t turn = 0; turn < times; ++turn) sum += callback(turn & 127).cast<int64_t>();
  return sum;
}

}  // namespace

TVM_FFI_STATIC_INIT_BLOCK() {
  using ffi::reflection::ObjectDef;
  ObjectDef<Leaf>().def_ro("value", &Leaf::value).def_ro("name", &Leaf::name);
  ObjectDef<Add>().def_ro("a", &Add::a).def_ro("b", &Add::b);
  ObjectDef<Conv>().def_ro("groups", &Conv::groups);
  ffi::reflection::GlobalDef()
      .def("bench.Leaf", make_leaf)
      .def("bench.Add", make_add)
      .def("bench.Conv", make_conv)
      .def("bench.nop", [] {})
      .def("bench.add", [](int64_t a, int64_t b) { return a + b; })
      .def("bench.value_of", [](const Leaf* leaf) { return leaf->value; })
      .def("bench.count", [](const Ints& items) { return items.size(); })
      .def("bench.fail", [] { TVM_FFI_THROW(ValueError) << "refused"; })
      .def("bench.repeat", repeat);
}
