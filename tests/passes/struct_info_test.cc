// The constructors, checks, print forms and functors of struct info and affine types.
#include "infos.h"
#include "noderef/ir/affine_type.h"

using namespace infos;

TEST_CASE_METHOD(WithIr, "struct infos are built by TVM's constructors and print as they read") {
  const Array<PrimExpr> dims{add(mul(n, 4), 1), 64};
  const Any matrix = call("relax.TensorStructInfo", dims, "float32");
  CHECK(print(matrix) == "Tensor((n * 4 + 1, 64), float32)");
  CHECK(get_path(matrix, ".ndim").as<int>() == 2);
  CHECK(get_path(matrix, ".shape.values[1].dtype").as<DataType>() == dtypes::int64);
  CHECK(print(call("relax.TensorStructInfo")) == "Tensor()");
  CHECK(print(call("relax.TensorStructInfo", nullptr, "int8", 3)) == "Tensor(ndim=3, int8)");
  CHECK(print(call("relax.ShapeStructInfo", Array<PrimExpr>{n})) == "Shape((n,))");
  CHECK(print(call("relax.ShapeStructInfo", nullptr, 2)) == "Shape(ndim=2)");
  CHECK(print(call("relax.PrimStructInfoFromValue", n)) == "Prim(n, int64)");
  CHECK(print(call("relax.PrimStructInfoFromDtype", "bool")) == "Prim(bool)");
  const Any any = call("relax.ObjectStructInfo");
  CHECK(print(call("relax.TupleStructInfo", Array<Any>{any, any})) == "Tuple(Object, Object)");
  CHECK(print(call("relax.FuncStructInfo", Array<Any>{any}, any)) == "Callable((Object,), Object)");
  CHECK(print(call("relax.FuncStructInfoOpaqueFunc")) == "Callable(..., Object, impure)");
  CHECK(print(on_mesh(tensor({8}), "S[0],R")) ==
        "DTensor(Tensor((8,), float32), DeviceMesh((2, 1), [0, 1]), Placement(S[0], R))");
  CHECK(print(call("ir.ExprStructInfo", ShapeExpr::of({n, 2}))) == "Shape((n, 2))");
  CHECK(print(call("ir.ExprStructInfo", shape_var("s", 3))) == "Shape(ndim=3)");

  const Any mesh = call("relax.distributed.DeviceMesh", Array<int64_t>{2, 2}, Array<Any>(),
                        make<Range>({.min = 4, .extent = 4}));
  CHECK(print(mesh) == "DeviceMesh((2, 2), [4, 5, 6, 7])");
}

TEST_CASE_METHOD(WithIr, "struct info constructors refuse what cannot be") {
  const Array<PrimExpr> dims{n, 2};
  CHECK_ERROR("leave ndim -1", call("relax.TensorStructInfo", dims, "float32", 2));
  CHECK_ERROR("leave ndim -1", call("relax.ShapeStructInfo", dims, 2));
  CHECK_ERROR("ndim", call("relax.ShapeStructInfo", nullptr, -2));
  CHECK_ERROR("dimension 0, i, must be int64", tensor({tir::var("i")}));
  CHECK_ERROR("must be int64", tensor({1.5}));
  CHECK_ERROR("a shape must be", tensor_of_shape(make<Op>({.name = "add"})));
  CHECK_ERROR("a shape must be",
              tensor_of_shape(make<relax::Var>({.vid = make<Id>({.name_hint = "s"})})));
  CHECK_ERROR("not both",
              call("relax.FuncStructInfoOpaqueFunc", object(), make<EnvFunc>({.name = "f"})));
  CHECK_ERROR("the mesh has 2 axes", on_mesh(tensor(dims), "R"));
  CHECK_ERROR("axis 2 is sharded", on_mesh(tensor(dims), "R, S[2]"));
  CHECK_ERROR("axis 0 is sharded", on_mesh(make<TensorStructInfo>(), "S[0] R"));
  for (const char* text : {"S", "S[]", "S[1x]", "S[1", "X", "S[99999999999]"}) {
    CHECK_ERROR("column", call("relax.distributed.PlacementFromText", text));
  }
  CHECK_ERROR("3 devices do not fill",
              call("relax.distributed.DeviceMesh", Array<int64_t>{2, 2}, Array<int64_t>{0, 1, 2}));
  CHECK_ERROR("may hold up to", call("relax.distributed.DeviceMesh", Array<int64_t>{1LL << 40},
                                     Array<Any>(), make<Range>({.min = 0, .extent = 1LL << 40})));
}

TEST_CASE_METHOD(WithIr, "struct info checks hold on every way in") {
  const Info matrix = tensor({n, 7});
  const char* wrong_rank = "ndim is 3, but that of the shape is 2";
  CHECK_ERROR(wrong_rank,
              make("relax.TensorStructInfo", {{"shape", get(matrix, "shape")}, {"ndim", 3}}));
  CHECK_ERROR(wrong_rank, replace(matrix, {{"ndim", 3}}));
  CHECK_ERROR("ndim is 2, but that of the shape is 1",
              rewrite<ShapeExpr>(matrix, [&](const auto&) { return ShapeExpr::of({n}); }));
  CHECK_ERROR("must be int64", substitute(matrix, Map<Any, Any>{{n, tir::var("i")}}));
  CHECK_ERROR("that of the value is int64", replace(prim(n), {{"dtype", "int32"}}));
  CHECK_ERROR("has no params",
              replace(function({}, object()), {{"derive_func", make<EnvFunc>({.name = "f"})}}));
  CHECK(equal(loads(dumps(matrix)), matrix, NR_MAP_FREE_VARS));
}

TEST_CASE_METHOD(WithIr, "affine types are built by name and print their fields") {
  const auto constant = [](DataType dtype, auto value) {
    return make<relay::Constant>({.data = Tensor(dtype, {}, std::vector{value})});
  };
  const Any one = call("ir.TensorAffineType", constant(dtypes::float32, 0.5F),
                       constant(dtypes::int32, 3), "int8", -1);
  const std::string text = "TensorAffineType(Constant(0.5), Constant(3), int8, -1)";
  CHECK(print(one) == text);
  const Any both = call("ir.TupleAffineType", Array<Any>{one});
  CHECK(print(both) == "TupleAffineType([" + text + "])");
  CHECK_ERROR("TensorAffineType", call("ir.TupleAffineType", Array<Any>{both}));

  if (const std::string path = test::corpus_file("tvm/affine_types.json"); !path.empty()) {
    const auto types = load(path).as<TupleAffineType>()->types;
    CHECK(types[0].same_as(types[2]));
    CHECK(equal(types[0], one));
  }
}

TEST_CASE_METHOD(WithIr, "a struct info functor forwards arguments and names a missing case") {
  struct Rank : StructInfoFunctor<int(const StructInfo&, int)> {
    int visit(const TensorStructInfo& info, int extra) override { return info.ndim + extra; }
  } rank;
  CHECK(rank(tensor({n, m}), 10) == 12);
  CHECK_ERROR("no case for relax.TupleStructInfo", rank(tuple({}), 0));
}

TEST_CASE_METHOD(WithIr, "a struct info visitor reaches shapes and values, and no device") {
  struct Trace : StructInfoVisitor {
    void visit_leaf(const RelayExpr& shape) override { text += print(ref(shape)) + ";"; }
    void visit_leaf(const PrimExpr& value) override { text += print(ref(value)) + ";"; }
    std::string text;
  } trace;
  trace(function({prim(n), ShapeStructInfo::of({m, 2})},
                 tuple({on_mesh(tensor({k}), "S[0], R"), object()})));
  CHECK(trace.text == "n;m;2;shape(k,);");
}

TEST_CASE_METHOD(WithIr, "a struct info mutator keeps spans and derives ranks and dtypes") {
  struct Change : StructInfoMutator {
    Ref<RelayExpr> visit_leaf(const RelayExpr&) override { return ShapeExpr::of({1, 2, 3}); }
    Ref<PrimExpr> visit_leaf(const PrimExpr&) override { return 5; }
  } change;
  const Ref<Span> span = make<Span>({.line = 7});
  const Info spread = replace(on_mesh(tensor({n}), "S[0], R"), {{"span", span}});
  const Info all = tuple({replace(prim(n), {{"span", span}}), ShapeStructInfo::of({n}), spread,
                          make<FuncStructInfo>({.ret = tensor({m})})});
  CHECK(StructInfoMutator()(all).same_as(all));

  const Info changed = change(all);
  CHECK(equal(changed,
              tuple({prim(5), ShapeStructInfo::of({5}), on_mesh(tensor({1, 2, 3}), "S[0], R"),
                     make<FuncStructInfo>({.ret = tensor({1, 2, 3})})})));
  CHECK(get_path(changed, ".fields[0].span.line").as<int>() == 7);
  CHECK(get_path(changed, ".fields[2].span.line").as<int>() == 7);
}
