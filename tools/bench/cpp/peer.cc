// The same work in tvm-ffi, by the fastest documented route for each row.
#include <tvm/ffi/container/array.h>
#include <tvm/ffi/container/map.h>
#include <tvm/ffi/dtype.h>
#include <tvm/ffi/extra/dataclass.h>
#include <tvm/ffi/extra/serialization.h>
#include <tvm/ffi/extra/structural_equal.h>
#include <tvm/ffi/extra/structural_hash.h>
#include <tvm/ffi/reflection/creator.h>
#include <tvm/ffi/reflection/registry.h>

#include <filesystem>
#include <fstream>

#include "side.h"

namespace bench {
namespace {

namespace ffi = tvm::ffi;
namespace reflection = tvm::ffi::reflection;
using ffi::Any, ffi::Array, ffi::Object, ffi::ObjectRef, ffi::String;

constexpr DLDataType kInt32 = {kDLInt, 32, 1};
constexpr DLDataType kFloat32 = {kDLFloat, 32, 1};

struct ExprObj : Object {
  static constexpr TVMFFISEqHashKind _type_s_eq_hash_kind = kTVMFFISEqHashKindTreeNode;
  static constexpr uint32_t _type_child_slots = 8;
  TVM_FFI_DECLARE_OBJECT_INFO("b.Expr", ExprObj, Object);
};

struct Expr : ObjectRef {
  TVM_FFI_DEFINE_OBJECT_REF_METHODS_NULLABLE(Expr, ObjectRef, ExprObj);
};

struct IntImmObj : ExprObj {
  DLDataType dtype{};
  int64_t value = 0;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("b.IntImm", IntImmObj, ExprObj);
};

struct VarObj : ExprObj {
  String name;
  DLDataType dtype{};
  static constexpr TVMFFISEqHashKind _type_s_eq_hash_kind = kTVMFFISEqHashKindFreeVar;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("b.Var", VarObj, ExprObj);
};

struct AddObj : ExprObj {
  Expr a;
  Expr b;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("b.Add", AddObj, ExprObj);
};

struct Conv2DAttrsObj : Object {
  Array<Expr> strides;
  Array<Expr> padding;
  Array<Expr> dilation;
  int32_t groups = 1;
  Expr channels;
  Array<Expr> kernel_size;
  String data_layout = "NCHW";
  String kernel_layout = "OIHW";
  String out_layout;
  String auto_scheduler_rewritten_layout;
  DLDataType out_dtype = kFloat32;
  static constexpr TVMFFISEqHashKind _type_s_eq_hash_kind = kTVMFFISEqHashKindTreeNode;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("b.Conv2DAttrs", Conv2DAttrsObj, Object);
};

struct CallObj : ExprObj {
  String op;
  Array<Expr> args;
  ObjectRef attrs;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("b.Call", CallObj, ExprObj);
};

struct FuncObj : ExprObj {
  Array<Expr> params;
  Array<Expr> results;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("b.Function", FuncObj, ExprObj);
};

void register_all() {
  using reflection::AttachFieldFlag, reflection::DefaultValue, reflection::ObjectDef;
  const ObjectDef<ExprObj> base;
  ObjectDef<IntImmObj>().def_ro("dtype", &IntImmObj::dtype).def_ro("value", &IntImmObj::value);
  ObjectDef<VarObj>()
      .def_ro("name", &VarObj::name, AttachFieldFlag::SEqHashIgnore())
      .def_ro("dtype", &VarObj::dtype);
  ObjectDef<AddObj>().def_ro("a", &AddObj::a).def_ro("b", &AddObj::b);
  using Attrs = Conv2DAttrsObj;
  ObjectDef<Attrs>()
      .def_ro("strides", &Attrs::strides, DefaultValue(Array<Expr>()))
      .def_ro("padding", &Attrs::padding, DefaultValue(Array<Expr>()))
      .def_ro("dilation", &Attrs::dilation, DefaultValue(Array<Expr>()))
      .def_ro("groups", &Attrs::groups, DefaultValue(1))
      .def_ro("channels", &Attrs::channels, DefaultValue(nullptr))
      .def_ro("kernel_size", &Attrs::kernel_size, DefaultValue(Array<Expr>()))
      .def_ro("data_layout", &Attrs::data_layout, DefaultValue("NCHW"))
      .def_ro("kernel_layout", &Attrs::kernel_layout, DefaultValue("OIHW"))
      .def_ro("out_layout", &Attrs::out_layout, DefaultValue(""))
      .def_ro("auto_scheduler_rewritten_layout", &Attrs::auto_scheduler_rewritten_layout,
              DefaultValue(""))
      .def_ro("out_dtype", &Attrs::out_dtype, DefaultValue(kFloat32));
  ObjectDef<CallObj>()
      .def_ro("op", &CallObj::op)
      .def_ro("args", &CallObj::args)
      .def_ro("attrs", &CallObj::attrs);
  ObjectDef<FuncObj>()
      .def_ro("params", &FuncObj::params, AttachFieldFlag::SEqHashDefPattern())
      .def_ro("results", &FuncObj::results);
  reflection::GlobalDef()
      .def("bench.add_two_ints", [](int64_t a, int64_t b) { return a + b; })
      .def("bench.fail", [] { TVM_FFI_THROW(ValueError) << "the value is out of range"; });
}

[[gnu::always_inline]] inline Expr integer(int64_t value) {
  auto node = ffi::make_object<IntImmObj>();
  node->dtype = kInt32;
  node->value = value;
  return Expr(std::move(node));
}

[[gnu::always_inline]] inline Expr add(Expr a, Expr b) {
  auto node = ffi::make_object<AddObj>();
  node->a = std::move(a);
  node->b = std::move(b);
  return Expr(std::move(node));
}

Expr subtree(size_t first, size_t leaves) {
  if (leaves == 1) return integer(static_cast<int64_t>(first));
  Expr left = subtree(first, leaves / 2);
  return add(std::move(left), subtree(first + leaves / 2, leaves - leaves / 2));
}

Array<Expr> integers(size_t count, int64_t value) {
  std::vector<Expr> items;
  while (items.size() < count) items.push_back(integer(value));
  return items;
}

Loop map_loop(size_t size) {
  ffi::Map<String, int64_t> map;
  std::vector<String> keys;
  for (const std::string& key : map_keys(size)) {
    map.Set(key, static_cast<int64_t>(keys.size()));
    keys.emplace_back(key);
  }
  return [map, keys](size_t count) {
    for (size_t i = 0, key = 0; i < count; ++i, key = next_key(key, keys.size())) {
      expect(map.at(keys[key]) == static_cast<int64_t>(key), "map");
    }
  };
}

class Peer final : public Side {
 public:
  Peer() { register_all(); }

  Held tree(size_t leaves) override { return hold<Any>(subtree(0, leaves)); }

  Held model(size_t calls) override {
    std::vector<Expr> params;
    std::vector<Expr> results;
    const auto param = [&](const char* prefix, size_t number) {
      auto variable = ffi::make_object<VarObj>();
      variable->name = prefix + std::to_string(number);
      variable->dtype = kFloat32;
      return params.emplace_back(std::move(variable));
    };
    const String op = "nn.conv2d";
    for (size_t i = 0; i < calls; ++i) {
      if (i % kChainLength == 0) results.push_back(param("x", i));
      auto attrs = ffi::make_object<Conv2DAttrsObj>();
      attrs->strides = integers(2, 1);
      attrs->padding = integers(4, 0);
      attrs->dilation = integers(2, 1);
      attrs->channels = integer(16);
      attrs->kernel_size = integers(2, 3);
      auto call = ffi::make_object<CallObj>();
      call->op = op;
      call->args = {results.back(), param("w", i)};
      call->attrs = ObjectRef(std::move(attrs));
      results.back() = Expr(std::move(call));
    }
    auto function = ffi::make_object<FuncObj>();
    function->params = params;
    function->results = results;
    return hold<Any>(Expr(std::move(function)));
  }

  bool equal(const Held& a, const Held& b) override {
    return ffi::StructuralEqual::Equal(held<Any>(a), held<Any>(b));
  }
  uint64_t hash(const Held& graph) override { return ffi::StructuralHash::Hash(held<Any>(graph)); }
  Held rewrite(const Held& graph) override { return hold(ffi::DeepCopy(held<Any>(graph))); }
  Held print(const Held& graph) override { return hold(ffi::ReprPrint(held<Any>(graph))); }
  Held save(const Held& graph) override {
    return hold(ffi::json::Stringify(ffi::ToJSONGraph(held<Any>(graph))));
  }
  Held load(const Held& text) override {
    return hold(ffi::FromJSONGraph(ffi::json::Parse(held<String>(text))));
  }

  Held load_file(const std::string& path) override {
    std::string text(std::filesystem::file_size(path), '\0');
    std::ifstream(path).read(text.data(), static_cast<std::streamsize>(text.size()));
    return load(hold(String(std::move(text))));
  }

  std::string_view view(const Held& text) override {
    return {held<String>(text).data(), held<String>(text).size()};
  }

  std::map<std::string, Loop> loops() override {
    std::map<std::string, Loop> loops;
    loops["packed call add(int, int)"] = [add = ffi::Function::GetGlobalRequired(
                                              "bench.add_two_ints")](size_t count) {
      void* function = const_cast<ffi::FunctionObj*>(add.as<ffi::FunctionObj>());
      const TVMFFIFunctionCell* cell = TVMFFIFunctionGetCellPtr(function);
      for (int64_t i = 0; i < static_cast<int64_t>(count); ++i) {
        const TVMFFIAny args[] = {ffi::AnyView(i).CopyToTVMFFIAny(),
                                  ffi::AnyView(1).CopyToTVMFFIAny()};
        TVMFFIAny result{};
        expect(cell->safe_call(function, args, 2, &result) == 0 && result.v_int64 == i + 1, "call");
      }
    };
    loops["find a function by name"] = [](size_t count) {
      for (size_t i = 0; i < count; ++i)
        expect(ffi::Function::GetGlobal("bench.add_two_ints").has_value(), "function");
    };
    loops["find a type by key"] = [](size_t count) {
      for (size_t i = 0; i < count; ++i) expect(ffi::TypeKeyToIndex("b.Conv2DAttrs") > 0, "type");
    };
    loops["construct Conv2DAttrs by name, 5 keywords"] =
        [pair = integers(2, 2), channels = integer(64),
         make = ffi::Function::GetGlobalRequired("ffi.MakeObjectFromPackedArgs")](size_t count) {
          for (size_t i = 0; i < count; ++i) {
            const Any node = make("b.Conv2DAttrs", "strides", pair, "kernel_size", pair, "channels",
                                  channels, "groups", 4, "data_layout", "NHWC");
            expect(node.as<Conv2DAttrsObj>()->groups == 4, "construct");
          }
        };
    loops["read a field by name"] = [attrs = ffi::make_object<Conv2DAttrsObj>()](size_t count) {
      for (size_t i = 0; i < count; ++i) {
        expect(reflection::FieldGetter("b.Conv2DAttrs", "groups")(attrs.get()).cast<int64_t>() == 1,
               "read");
      }
    };
    loops["make and free a leaf"] = [](size_t count) {
      for (size_t i = 0; i < count; ++i) escape(*integer(static_cast<int64_t>(i)).get());
    };
    loops["iterate an array of nodes, per item"] = [items =
                                                        integers(kArrayLength, 1)](size_t count) {
      for (size_t done = 0; done < count; done += kArrayLength) {
        int64_t sum = 0;
        for (const Expr& item : items) sum += static_cast<const IntImmObj*>(item.get())->value;
        expect(sum == kArrayLength, "iterate");
        escape(items);
      }
    };
    loops["map look-up, 8 entries"] = map_loop(8);
    loops["map look-up, 100,000 entries"] = map_loop(100'000);
    const ffi::Function failing = ffi::Function::GetGlobalRequired("bench.fail");
    loops["raise an error, receive it in C"] = [failing](size_t count) {
      void* function = const_cast<ffi::FunctionObj*>(failing.as<ffi::FunctionObj>());
      for (size_t i = 0; i < count; ++i) {
        TVMFFIAny result{};
        expect(TVMFFIFunctionCall(function, nullptr, 0, &result) != 0, "error");
        TVMFFIObjectHandle error = nullptr;
        TVMFFIErrorMoveFromRaised(&error);
        TVMFFIObjectDecRef(error);
      }
    };
    loops["raise an error, catch it in C++"] = [failing](size_t count) {
      size_t caught = 0;
      for (size_t i = 0; i < count; ++i) {
        try {
          failing();
        } catch (const ffi::Error&) {
          ++caught;
        }
      }
      expect(caught == count, "catch");
    };
    const ObjectRef leaf = integer(1);
    loops["copy and drop a reference"] = [leaf](size_t count) {
      for (size_t i = 0; i < count; ++i) escape(*ObjectRef(leaf).get());
    };
    loops["is-instance"] = [leaf](size_t count) {
      for (size_t i = 0; i < count; ++i) {
        expect(leaf->IsInstance<ExprObj>(), "is-instance");
        escape(leaf);
      }
    };
    loops["make a node from two shared children"] = [one = integer(1),
                                                     other = integer(2)](size_t count) {
      for (size_t i = 0; i < count; ++i) escape(*add(one, other).get());
    };
    return loops;
  }
};

}  // namespace

std::unique_ptr<Side> make_peer() { return std::make_unique<Peer>(); }

}  // namespace bench
