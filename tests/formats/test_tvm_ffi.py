import json
import threading
from math import inf, nan
from typing import Any

import pytest

import noderef as nr


@nr.node("b.Expr", abstract=True)
class Expr(nr.Node): ...


@nr.node("b.IntImm")
class IntImm(Expr):
    dtype: nr.DType
    value: int


@nr.node("b.Var", variable=True)
class Var(Expr):
    name: str = nr.field(ignored=True, was="name_hint")
    dtype: nr.DType = nr.field(default="int32")


@nr.node("b.Add")
class Add(Expr):
    a: Expr
    b: Expr


@nr.node("b.Let")
class Let(Expr):
    var: Var = nr.field(binds=True)
    value: Expr
    body: Expr


@nr.node("b.Call")
class Call(Expr):
    op: str
    args: list[Expr]
    attrs: nr.Object


@nr.node("b.Conv2DAttrs")
class Conv2DAttrs(nr.Node):
    strides: list[Expr]
    padding: list[Expr]
    dilation: list[Expr]
    groups: nr.i32 = nr.field(min=1)
    channels: Expr | None
    kernel_size: list[Expr] | None
    data_layout: str
    kernel_layout: str
    out_layout: str
    auto_scheduler_rewritten_layout: str
    out_dtype: nr.DType


@nr.node("b.Kinds")
class Kinds(nr.Node):
    flag: bool
    count: int
    rate: float
    dtype: nr.DType
    device: nr.Device
    limit: int | None
    text: str
    data: bytes
    items: list[int]
    table: dict[str, object]
    child: "Kinds | None"


def file(*nodes, root=None):
    rows = [{"type": key, "data": data} for key, data in nodes]
    return json.dumps({"root_index": len(rows) - 1 if root is None else root, "nodes": rows})


def same(left, right):
    return list(nr.diff(left, right, exact=True, map_free_vars=True, same_sharing=True)) == []


@pytest.mark.parametrize("name", ["add_tree", "model", "nonfinite_floats"])
def test_corpus_files_are_written_back_to_the_byte(corpus, name):
    text = (corpus / "tvm-ffi" / f"{name}.json").read_text("utf-8").strip()
    assert nr.dumps(nr.loads(text), "tvm-ffi") == text


def test_every_built_in_kind_of_the_corpus_has_its_value(corpus):
    x = Var("x")
    expected = {
        "none": None,
        "bool": [True, False],
        "int": [0, -1, 2**63 - 1, -(2**63)],
        "float": [0.0, -0.0, 0.1, 1e300],
        "small_str": "abc",
        "str": 'a longer "string"\n\0 é 😀',
        "small_bytes": b"\xff\0",
        "bytes": bytes(range(32)),
        "dtype": [nr.DType("int32"), nr.DType("float16x4"), nr.DType("bool")],
        "device": nr.Device("cuda:1"),
        "shape": [1, 3, 224, 224],
        "array": [[], [1, [2]]],
        "list": [1, "a"],
        "map": {1: "one", x: 2},
        "dict": {"k": 1},
        "let": Let(x, IntImm("int32", 1), Add(x, x)),
    }
    assert same(nr.load(corpus / "tvm-ffi/builtin_mix.json"), expected)


def test_both_directions_against_the_real_package():
    ffi = pytest.importorskip("tvm_ffi", reason="apache-tvm-ffi is not installed")
    from tvm_ffi.dataclasses import py_class
    from tvm_ffi.serialization import from_json_graph_str, to_json_graph_str

    @py_class("b.Kinds")
    class Theirs(ffi.Object):
        flag: bool
        count: int
        rate: float
        dtype: ffi.dtype
        device: ffi.Device
        limit: int | None
        text: str
        data: bytes
        items: ffi.Array[int]
        table: ffi.Map[str, Any]
        child: ffi.Object | None

    def graph(make, dtype, device):
        floats = [nan, inf, -inf, -0.0, 1.0, 0.1, 2.0**53, 1e17, 1.7976931348623157e308]
        text = 'é😀/"\\\0\b\x7f NaN'
        leaf = make(False, -(2**63), nan, dtype(""), device("cpu"), None, "", b"", [], {}, None)
        table = {"floats": floats, "leaf": leaf, "one": 1, "yes": True, "t": dtype("int8x4")}
        bool_type, data = dtype("bool"), bytes(range(256))
        return make(True, 3, 2.0, bool_type, device("cuda:1"), 3, text, data, [3, 4], table, leaf)

    ours, theirs = graph(Kinds, nr.DType, nr.Device), graph(Theirs, ffi.dtype, ffi.device)
    assert same(nr.loads(to_json_graph_str(theirs, {"tvm_version": "0.22", "x": [nan]})), ours)
    back = from_json_graph_str(nr.dumps(ours, "tvm-ffi"))
    assert (back.count, back.limit, back.child.limit, back.text) == (3, 3, None, ours.text)
    assert back.child.same_as(back.table["leaf"])
    assert same(nr.loads(to_json_graph_str(back)), ours)


def test_enums_tensors_and_tiny_floats_come_back(tmp_path):
    fields = [
        {"name": "one", "type": "Enum<b.Mode:up,down=5>"},
        {"name": "many", "type": "Array<Enum<b.Mode:up,down=5>?>"},
        {"name": "more", "type": "any"},
    ]
    (tmp_path / "s.json").write_text(json.dumps({"types": [{"key": "b.Modes", "fields": fields}]}))
    nr.load_schema(tmp_path / "s.json")
    names = nr.Array(["up", None, "down"])
    tensor = nr.Tensor.frombytes(b"\1\2", "int8", [2, 1])
    value = nr.make("b.Modes", one="down", many=names, more=[names, tensor, 5e-324])
    text = nr.dumps(value, "tvm-ffi")
    assert '"one":5' in text
    assert same(nr.loads(text), value)


def test_nodes_may_stand_in_any_order_and_fields_may_be_old_or_left_out():
    var = nr.loads(file(("b.Var", {"name_hint": 1}), ("ffi.String", "x"), root=0))
    assert same(var, Var("x"))


ONE = ("b.IntImm", {"dtype": "int32", "value": 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            file(ONE, ("b.Add", {"a": 0, "b": 1})),
            "node 1 (b.Add), field 'b': it refers to node 1, ",
        ),
        (
            file(("ffi.Array", [1]), ("ffi.List", [0])),
            "node 0: it refers to node 1, which makes a c",
        ),
        (file(ONE, ("b.Add", {"a": 0, "b": 2})), "field 'b': it refers to node 2, but there are 2"),
        (file(("ffi.Array", [-1])), "node 0: it refers to node -1"),
        (file(ONE, root=1), "root_index: it refers to node 1"),
        (
            file(("int", 1), ("b.Add", {"a": 0, "b": 0})),
            "node 1: b.Add, field 'a': expected b.Expr",
        ),
        (file(ONE, ("b.Add", {"a": 0})), "field 'b': it is required"),
        (file(("b.IntImm", {**ONE[1], "span": 0})), "node 0: b.IntImm has no field 'span'"),
        (file(("b.Ad", {})), "node 0: no type is called 'b.Ad'. Did you mean 'b.Add'?"),
        (
            file(("b.IntImm", {"value": 2**63})),
            "field 'value': 9223372036854775808 is out of range",
        ),
        (file(("b.IntImm", {"value": 1.5})), "field 'value': expected an int, got 1.5"),
        (file(("b.IntImm", {"value": True})), "expected an int, got true"),
        (file(("float", "1")), 'expected a float, got the string "1"'),
        (file(("b.Add", "name")), "the data of b.Add must be an object of its fields"),
        (file(("ffi.Array", [[0]])), "node 0: its data nests deeper"),
        (file(("Device", [1])), "a device is a type and an id"),
        (file(("ffi.Tensor", "AAAA")), "the tensor's data ends early"),
        (file(ONE, ("ffi.Map", [0])), "the map's last key has no value"),
        (file(ONE, ONE, ("ffi.Map", [0, 0, 1, 0])), "two of the map's keys are equal"),
        (file(("float", nan), ("int", 1)).replace("1}", "1,}"), "JSON allows no trailing comma"),
        (file(("float", nan), ("int", 1))[:-3], "is the file truncated?"),
    ],
)
def test_a_bad_file_is_an_error_that_names_the_node(text, message):
    live = nr.live_objects()
    with pytest.raises(nr.Error) as caught:
        nr.loads(text)
    assert message in str(caught.value)
    assert nr.live_objects() <= live


def test_a_value_that_the_format_cannot_hold_is_refused_with_its_path():
    with pytest.raises(nr.Error, match=r"at \[1\].attrs: a Function cannot be saved"):
        nr.dumps([0, Call("f", [], print)], "tvm-ffi")
    with pytest.raises(nr.Error, match=r"at \[0\]: 9223372036854775808 does not fit"):
        nr.dumps([2**63], "tvm-ffi")


def test_depth_and_sharing_need_no_stack_and_no_repetition():
    value = IntImm("int32", 1)
    for _ in range(100_000):
        value = Add(value, value)
    loaded = []
    usual_size = threading.stack_size(256 * 1024)
    thread = threading.Thread(target=lambda: loaded.append(nr.loads(nr.dumps(value, "tvm-ffi"))))
    thread.start()
    thread.join()
    threading.stack_size(usual_size)
    assert nr.equal(loaded[0], value)
