import copy
import inspect
import pydoc
from collections.abc import Mapping, Sequence

import pytest
from dialect import Add, Box, Conv, Expr, Int, Let, Var

import noderef as nr

pytestmark = pytest.mark.usefixtures("no_leaks")


def test_construction_by_position_keyword_and_key():
    one, two = Int(1), Int(value=2)
    assert Add(one, b=two) == nr.make("py.Add", a=one, b=two) == nr.make(Add, one, two)
    assert Add(**{"".join(["a"]): one, "b": two}).a is one
    assert nr.node_class("py.Add") is Add is nr.types.py.Add
    assert nr.type_key(Add) == nr.type_key(Add(one, two)) == "py.Add"
    assert isinstance(one, Expr) and not isinstance(one, Add)


@pytest.mark.parametrize(
    ("make", "kind", "text"),
    [
        (lambda: Conv(stride=[1]), TypeError, "Did you mean 'strides'"),
        (lambda: Conv([1], strides=[1]), TypeError, "two values"),
        (lambda: Int(1, 2), TypeError, "1 fields"),
        (lambda: Int(), TypeError, "required"),
        (lambda: Expr(), TypeError, "abstract"),
        (lambda: nr.Node(), TypeError, "abstract"),
        (lambda: nr.Object(), TypeError, "cannot be constructed"),
        (lambda: nr.Function(), TypeError, "cannot be constructed"),
        (lambda: Add("x", Int(1)), TypeError, "field 'a'"),
        (lambda: Conv(groups=0), ValueError, "groups"),
        (lambda: Conv(groups=2**32 + 7), OverflowError, "groups"),
        (lambda: Int(2**64), OverflowError, "field 'value'"),
        (lambda: Int(-(2**63) - 1), OverflowError, "field 'value'"),
        (lambda: Box([1, {2}]), TypeError, "item 1: noderef cannot hold a Python set"),
        (lambda: Box("\ud800"), ValueError, "UTF-8"),
        (lambda: nr.make("py.Ad"), KeyError, "py.Add"),
        (lambda: nr.make("Array"), TypeError, "not a declared node type"),
        (lambda: nr.make("Node", a=1), TypeError, "Node"),
        (lambda: nr.make(3), TypeError, "type key"),
        (lambda: nr.replace(Conv(), groups=0), ValueError, "groups"),
        (lambda: nr.replace(Conv(), strides=[3], group=2), TypeError, "groups"),
        (lambda: nr.replace([1], a=1), TypeError, "one node"),
    ],
)
def test_errors_are_native_and_built_in(make, kind, text):
    with pytest.raises(kind, match=text) as caught:
        make()
    assert isinstance(caught.value, nr.Error)


def test_an_error_has_a_path():
    with pytest.raises(TypeError) as caught:
        Conv(strides=[1, "x"])
    assert caught.value.path == ".strides[1]"


def test_nodes_cannot_change():
    one = Int(1)
    for name in ("value", "other", "__class__"):
        with pytest.raises(AttributeError, match="replace"):
            setattr(one, name, Add)
    with pytest.raises(TypeError):
        object.__new__(Add)
    assert copy.copy(one) is copy.deepcopy(one) is nr.replace(one, value=1) is one
    assert nr.replace(one, value=2) == one.__replace__(value=2) == Int(2)


def test_one_wrapper_a_node():
    items = [Int(index) for index in range(20_000)]
    box = Box(items)
    kept = items[::7]
    del items
    assert all(a is b for a, b in zip(kept, box.value[::7], strict=True))
    assert [item.value for item in box.value] == list(range(20_000))


def test_a_child_outlives_its_parent():
    child = Add(Add(Int(1), Int(2)), Int(3)).a
    others = [Add(Int(0), Int(0)) for _ in range(1000)]
    assert child == Add(Int(1), Int(2)) != others[0]


def test_equality_and_hash_are_structural():
    x, y = Var("x"), Var("y")
    assert {Let(x, Int(1), x): "found"}[Let(y, Int(1), y)] == "found"
    assert x != Var("x") and Int(1) != 1 and Int(1) != Box(1)


def test_match():
    match Add(Int(0), Var("x")):
        case Add(Int(0), b=Var(name)):
            assert name == "x"
        case _:
            pytest.fail("no match")
    match Box([1, {"k": 2}]):
        case Box([first, {"k": second}]):
            assert (first, second) == (1, 2)
        case _:
            pytest.fail("no match")


def test_introspection():
    assert repr(Add(Int(1), Int(2))) == "py.Add(a=py.Int(value=1), b=py.Int(value=2))"
    assert list(inspect.signature(Conv).parameters) == [field.name for field in nr.fields(Conv)]
    assert inspect.signature(Conv).parameters["groups"].default == 1
    assert {"a", "b"} <= set(dir(Add(Int(1), Int(2))))
    page = pydoc.render_doc(Add)
    assert "The sum of two expressions." in page and "The left side." in page
    groups = nr.fields("py.Conv")[1]
    assert (groups.type, groups.default, groups.min, groups.max) == ("i32", 1, 1, None)
    assert nr.fields(Add)[0].default is nr.MISSING
    assert "py.Add" in nr.type_keys() and "Add" in dir(nr.types.py)
    assert "class Map" in pydoc.render_doc(nr, renderer=pydoc.plaintext)


def test_arrays():
    array = Box(range(5)).value
    assert isinstance(array, Sequence) and isinstance(array, nr.Array)
    assert array == [0, 1, 2, 3, 4] and array == (0, 1, 2, 3, 4) and array != [0]
    assert (array[-1], array[1::2], next(reversed(array))) == (4, [1, 3], 4)
    assert (3 in array, array.index(2), array.count(9)) == (True, 2, 0)
    assert array[:1] + [7] == [0, 7] and [7] + array[:1] == [7, 0]  # noqa: RUF005
    assert hash(array) == hash((0, 1, 2, 3, 4))
    assert hash(nr.Array([float("nan"), [1]])) == hash(nr.Array([float("nan"), [1]]))
    for index in (5, -6, 2**70):
        with pytest.raises(IndexError):
            array[index]


def test_maps():
    mapping = Box({"b": 1, Int(2): [3], (4, 5): None}).value
    assert isinstance(mapping, Mapping) and len(mapping) == 3
    assert mapping["b"] == 1 and mapping[Int(2)] == [3] and mapping[4, 5] is None
    assert list(mapping)[:2] == ["b", Int(2)] and list(mapping.values()) == [1, [3], None]
    assert "a" not in mapping and mapping.get("a", 7) == 7
    assert nr.Map({"a": 1, "b": 2}) == {"b": 2, "a": 1} == dict(nr.Map([("a", 1), ("b", 2)]))
    assert nr.Map({"a": 1}) != {"a": 2} and {nr.Map({"a": 1})} == {nr.Map({"a": 1})}
    assert nr.Map({"a": 1, "b": 2}) | {"b": 3} == {"a": 1, "b": 3}
    assert len(nr.Map([(1, 0), (1.0, 0), (True, 0)])) == 3
    with pytest.raises(KeyError, match="no key 'a'"):
        mapping["a"]


def test_a_list_that_contains_itself_is_refused():
    loop = []
    loop.append({"again": loop})
    with pytest.raises(ValueError, match="100 deep"):
        Box(loop)


def test_a_list_that_changes_while_it_is_read_is_refused():
    class Clears(dict):
        def __iter__(self):
            items.clear()
            return super().__iter__()

        def keys(self):
            return list(self)

    items = [Int(1), Clears(), Int(2)]
    with pytest.raises(RuntimeError, match="changed"):
        Box(items)


def test_dtypes_and_devices():
    dtype = Conv(dtype="int8x4").dtype
    assert dtype == "int8x4" and (dtype.bits, dtype.lanes) == (8, 4)
    assert Box(dtype).value is dtype and Box(dtype) != Box("int8x4")
    assert Box(nr.Device("cuda:1")).value == "cuda:1"
    assert type(Box(nr.Pointer(16)).value) is nr.Pointer
    with pytest.raises(ValueError, match="not a dtype"):
        nr.DType("real")


def test_methods_come_from_registered_functions(plugin):
    point = nr.make("native.Point", 1, 2)
    assert (point.scaled().y, point.scaled(factor=3).y) == (4, 6)
    nr.register("native.Point.total")(lambda point: point.x + point.y)
    assert point.total() == 3


def test_handles_have_methods(plugin):
    counter = nr.function("native.counter")()
    assert (counter.add(2), counter.add(amount=3)) == (2, 5)
    assert nr.handle_kind(counter) == "native.Counter" and dir(counter) == ["add"]
    assert Box(counter).value is counter and not hasattr(counter, "subtract")
