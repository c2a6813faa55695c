#include "noderef/noderef.h"
#include "side.h"

namespace bench {
namespace {

using noderef::Any, noderef::Array, noderef::DataType, noderef::Function, noderef::Map,
    noderef::Node, noderef::Optional, noderef::Ref, noderef::String;
using noderef::check, noderef::make, noderef::required;

struct Expr {
  NR_NODE(Expr, "b.Expr", Node, "", .abstract = true);
};

struct IntImm {
  NR_NODE(IntImm, "b.IntImm", Expr, "");
  DataType NR_FIELD(dtype, "") = required;
  int64_t NR_FIELD(value, "") = required;
};

struct Var {
  NR_NODE(Var, "b.Var", Expr, "", .variable = true);
  String NR_FIELD(name, "", .ignored = true) = required;
  DataType NR_FIELD(dtype, "") = required;
};

struct Add {
  NR_NODE(Add, "b.Add", Expr, "");
  Ref<Expr> NR_FIELD(a, "") = required;
  Ref<Expr> NR_FIELD(b, "") = required;
};

struct Conv2DAttrs {
  NR_NODE(Conv2DAttrs, "b.Conv2DAttrs", Node, "");
  Array<Expr> NR_FIELD(strides, "") = {};
  Array<Expr> NR_FIELD(padding, "") = {};
  Array<Expr> NR_FIELD(dilation, "") = {};
  int32_t NR_FIELD(groups, "", .min = 1) = 1;
  Optional<Expr> NR_FIELD(channels, "") = nullptr;
  Optional<Array<Expr>> NR_FIELD(kernel_size, "") = nullptr;
  String NR_FIELD(data_layout, "") = "NCHW";
  String NR_FIELD(kernel_layout, "") = "OIHW";
  String NR_FIELD(out_layout, "") = "";
  String NR_FIELD(auto_scheduler_rewritten_layout, "") = "";
  DataType NR_FIELD(out_dtype, "") = {};
};

struct Call {
  NR_NODE(Call, "b.Call", Expr, "");
  String NR_FIELD(op, "") = required;
  Array<Expr> NR_FIELD(args, "") = required;
  Ref<Node> NR_FIELD(attrs, "") = required;
};

struct Func {
  NR_NODE(Func, "b.Function", Expr, "");
  Array<Var> NR_FIELD(params, "", .binds = true) = required;
  Array<Expr> NR_FIELD(results, "") = required;
};

[[gnu::always_inline]] inline Ref<Expr> integer(int64_t value) {
  return make<IntImm>({.dtype = noderef::dtypes::int32, .value = value});
}

Ref<Expr> subtree(size_t first, size_t leaves) {
  if (leaves == 1) return integer(static_cast<int64_t>(first));
  return make<Add>(
      {.a = subtree(first, leaves / 2), .b = subtree(first + leaves / 2, leaves - leaves / 2)});
}

Array<Expr> integers(size_t count, int64_t value) {
  std::vector<Ref<Expr>> items;
  while (items.size() < count) items.push_back(integer(value));
  return items;
}

Loop map_loop(size_t size) {
  std::vector<Map<String, int64_t>::Entry> entries;
  std::vector<String> keys;
  for (const std::string& key : map_keys(size)) {
    entries.push_back({key, static_cast<int64_t>(keys.size())});
    keys.emplace_back(key);
  }
  return [map = Map<String, int64_t>(entries), keys](size_t count) {
    for (size_t i = 0, key = 0; i < count; ++i, key = next_key(key, keys.size())) {
      expect(map.at(keys[key]) == static_cast<int64_t>(key), "map");
    }
  };
}

class Ours final : public Side {
 public:
  Ours() {
    noderef::register_types<IntImm, Var, Add, Conv2DAttrs, Call, Func>();
    noderef::register_function("bench.add_two_ints", "", {"a", "b"},
                               [](int64_t a, int64_t b) { return a + b; });
    noderef::register_function("bench.fail", "", {}, [] {
      throw noderef::Error(NR_ERROR_VALUE, "the value is out of range");
    });
  }

  Held tree(size_t leaves) override { return hold<Any>(subtree(0, leaves)); }

  Held model(size_t calls) override {
    std::vector<Ref<Var>> params;
    std::vector<Ref<Expr>> results;
    const auto param = [&](const char* prefix, size_t number) {
      return params.emplace_back(
          make<Var>({.name = prefix + std::to_string(number), .dtype = noderef::dtypes::float32}));
    };
    const String op = "nn.conv2d";
    for (size_t i = 0; i < calls; ++i) {
      if (i % kChainLength == 0) results.emplace_back(param("x", i));
      const Ref<Node> attrs = make<Conv2DAttrs>({.strides = integers(2, 1),
                                                 .padding = integers(4, 0),
                                                 .dilation = integers(2, 1),
                                                 .channels = integer(16),
                                                 .kernel_size = integers(2, 3),
                                                 .out_dtype = noderef::dtypes::float32});
      results.back() =
          make<Call>({.op = op, .args = {results.back(), param("w", i)}, .attrs = attrs});
    }
    return hold<Any>(make<Func>({.params = params, .results = results}));
  }

  bool equal(const Held& a, const Held& b) override {
    return noderef::equal(held<Any>(a), held<Any>(b));
  }
  uint64_t hash(const Held& graph) override { return noderef::structural_hash(held<Any>(graph)); }

  // Replaces every leaf by a new one, so that every node is rebuilt.
  Held rewrite(const Held& graph) override {
    return hold(noderef::rewrite<IntImm>(
        held<Any>(graph), [](const Ref<IntImm>& leaf) { return integer(leaf->value); }));
  }

  Held print(const Held& graph) override {
    String text;
    check(nr_print(held<Any>(graph).raw(), 0, 0, text.out()));
    return hold(std::move(text));
  }

  Held save(const Held& graph) override { return hold(noderef::dumps(held<Any>(graph))); }
  Held load(const Held& text) override { return hold(noderef::loads(held<String>(text))); }
  Held load_file(const std::string& path) override { return hold(noderef::load(path)); }
  std::string_view view(const Held& text) override { return held<String>(text); }

  std::map<std::string, Loop> loops() override {
    std::map<std::string, Loop> loops;
    loops["packed call add(int, int)"] = [add =
                                              Function::find("bench.add_two_ints")](size_t count) {
      const nr_function* function = add.get();
      for (int64_t i = 0; i < static_cast<int64_t>(count); ++i) {
        const nr_any args[] = {nr_int(i), nr_int(1)};
        nr_any result = nr_none();
        expect(function->entry(function, args, 2, &result) == nullptr && result.as.integer == i + 1,
               "call");
      }
    };
    loops["find a function by name"] = [](size_t count) {
      for (size_t i = 0; i < count; ++i)
        expect(nr_function_lookup("bench.add_two_ints") != nullptr, "function");
    };
    loops["find a type by key"] = [](size_t count) {
      const nr_type* type = nullptr;
      for (size_t i = 0; i < count; ++i)
        expect(nr_type_find("b.Conv2DAttrs", &type) == nullptr, "type");
    };
    loops["construct Conv2DAttrs by name, 5 keywords"] = [pair = integers(2, 2),
                                                          channels = integer(64)](size_t count) {
      const nr_any layout = Any("NHWC").raw();
      for (size_t i = 0; i < count; ++i) {
        const nr_keyword fields[] = {{"strides", nr_any_object(pair.raw())},
                                     {"kernel_size", nr_any_object(pair.raw())},
                                     {"channels", nr_any_object(channels.raw())},
                                     {"groups", nr_int(4)},
                                     {"data_layout", layout}};
        nr_object* node = nullptr;
        check(nr_make_by_key("b.Conv2DAttrs", fields, 5, &node));
        expect(Ref<Conv2DAttrs>(noderef::adopt, node)->groups == 4, "construct");
      }
    };
    loops["read a field by name"] = [attrs = make<Conv2DAttrs>({.groups = 4})](size_t count) {
      nr_any value;
      for (size_t i = 0; i < count; ++i)
        expect(nr_get(attrs.raw(), "groups", &value) == nullptr && value.as.integer == 4, "read");
    };
    loops["make and free a leaf"] = [](size_t count) {
      for (size_t i = 0; i < count; ++i) {
        const Ref<Expr> leaf = integer(static_cast<int64_t>(i));
        escape(*leaf);
      }
    };
    loops["iterate an array of nodes, per item"] = [items =
                                                        integers(kArrayLength, 1)](size_t count) {
      for (size_t done = 0; done < count; done += kArrayLength) {
        int64_t sum = 0;
        for (const Ref<Expr>& item : items)
          sum += reinterpret_cast<const IntImm*>(item.get())->value;
        expect(sum == kArrayLength, "iterate");
        escape(items);
      }
    };
    loops["map look-up, 8 entries"] = map_loop(8);
    loops["map look-up, 100,000 entries"] = map_loop(100'000);
    const Function failing = Function::find("bench.fail");
    loops["raise an error, receive it in C"] = [failing](size_t count) {
      nr_any result;
      for (size_t i = 0; i < count; ++i) {
        nr_error* error = nr_call(failing.get(), nullptr, 0, &result);
        expect(nr_error_kind_of(error) == NR_ERROR_VALUE, "error");
        nr_error_free(error);
      }
    };
    loops["raise an error, catch it in C++"] = [failing](size_t count) {
      size_t caught = 0;
      for (size_t i = 0; i < count; ++i) {
        try {
          failing();
        } catch (const noderef::Error&) {
          ++caught;
        }
      }
      expect(caught == count, "catch");
    };
    const Ref<Expr> leaf = integer(1);
    loops["copy and drop a reference"] = [leaf](size_t count) {
      for (size_t i = 0; i < count; ++i) escape(*Ref<Expr>(leaf));
    };
    loops["is-instance"] = [leaf](size_t count) {
      for (size_t i = 0; i < count; ++i) {
        expect(leaf.is<Expr>(), "is-instance");
        escape(leaf);
      }
    };
    loops["make a node from two shared children"] = [leaf, other = integer(2)](size_t count) {
      for (size_t i = 0; i < count; ++i) escape(*make<Add>({.a = leaf, .b = other}));
    };
    return loops;
  }
};

}  // namespace

std::unique_ptr<Side> make_ours() { return std::make_unique<Ours>(); }

}  // namespace bench
