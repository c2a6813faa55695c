import abc
import enum
import functools
import gc
import inspect
from typing import Any, ClassVar, Generic, Literal, Optional, TypeVar

import pytest
from dialect import Box, Expr, Int

import noderef as nr


class Color(enum.Enum):
    RED = "r"
    GREEN = "g"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5


@nr.node("declare.Kinds")
class Kinds(nr.Node):
    limit: ClassVar[int] = 3
    flag: bool = False
    small: nr.u8 = 0
    real: float = 0
    data: bytes = b""
    maybe: Optional[int] = None  # noqa: UP045
    rows: list[list[int]] = []  # noqa: RUF012
    pair: tuple[int, int] = (0, 0)
    table: dict[str, Expr | None] = {}  # noqa: RUF012
    mode: Literal["a", "b", None] = None
    color: Color = Color.RED
    levels: list[Level] = ()
    by_color: dict[Color, Level | None] | None = None
    next: "Kinds | None" = None


def test_annotations_become_specs():
    assert [field.type for field in nr.fields(Kinds)][:10] == [
        *("bool", "u8", "f64", "Bytes", "i64?", "Array<Array<i64>>", "Array<i64>"),
        *("Map<str,py.Expr?>", "str?", "Enum<declare.Color:RED,GREEN>"),
    ]
    assert Kinds.limit == 3 and Kinds(next=Kinds(real=2)).next.real == 2.0


@pytest.mark.parametrize(
    "fields",
    [{"small": 256}, {"pair": [1]}, {"mode": "c"}, {"color": Level.LOW}, {"table": {"a": 1}}],
)
def test_annotations_are_enforced(fields):
    with pytest.raises(nr.Error, match=next(iter(fields))):
        Kinds(**fields)


def test_enums_come_back_as_members():
    made = Kinds(color=Color.GREEN, levels=[Level.HIGH, 1], by_color={Color.RED: Level.LOW})
    loaded = nr.loads(nr.dumps(made))
    assert loaded.color is Color.GREEN and loaded.levels[1] is Level.LOW
    assert loaded.by_color == {Color.RED: Level.LOW} and Kinds().by_color is None
    assert Int(Level.HIGH).value == 5


@pytest.mark.parametrize("dialect", ["first", "second", "second"])
def test_types_may_name_later_ones(dialect):
    is_new = f"{dialect}.Block" not in nr.type_keys()

    @nr.node(f"{dialect}.Block")
    class Block(nr.Node):
        statements: list["Statement"]

    @nr.node(f"{dialect}.LabelledBlock")
    class LabelledBlock(Block):
        label: str

    if is_new:
        with pytest.raises(NameError, match="field 'statements'.*Statement"):
            Block([])

    @nr.node(f"{dialect}.more.Stmt")
    class Statement(nr.Node):
        body: Block | None = None

    assert nr.fields(Block)[0].type == f"Array<{dialect}.more.Stmt>"
    assert LabelledBlock([Statement(Block([]))], "top").statements[0].body == Block([])


def test_a_verifier_guards_every_way_in():
    @nr.node("declare.Range")
    class Range(nr.Node):
        low: Int
        high: int

        def __verify__(self):
            if self.low.value > self.high:
                raise ValueError("low is above high")

    @nr.node("declare.Strided", verify=lambda self: self.step != 0)
    class Strided(Range):
        step: int = 1

    good = Range(Int(1), 77)
    for bad in (
        lambda: Range(Int(2), 1),
        lambda: Strided(Int(2), 1),
        lambda: nr.replace(good, high=0),
        lambda: nr.rewrite(good, lambda _: Int(99), of=Int),
        lambda: nr.loads(nr.dumps(good).replace("77", "0")),
    ):
        with pytest.raises(ValueError, match="low is above high") as caught:
            bad()
    assert "declare.Range" in caught.value.__notes__[0]
    with pytest.raises(ValueError, match="returned False"):
        Strided(Int(1), 2, 0)


def test_methods_super_and_mixins():
    class Doubles:
        @functools.cached_property
        def double(self):
            return self.size() * 2

    @nr.node("declare.Shape")
    class Shape(nr.Node, abc.ABC):
        def size(self):
            return 1

    @nr.node("declare.Square")
    class Square(Doubles, Shape, Generic[TypeVar("T")]):
        side: int

        @property
        def area(self):
            return self.side**2 * super().size()

        @classmethod
        def unit(cls):
            return cls(1)

    square = Square(3)
    assert (square.area, square.double, Square.unit().side) == (9, 2, 1)
    assert Box(square).value is square and isinstance(Box(Square(4)).value, Doubles)
    gc.collect()


CELL = """
import enum
import noderef as nr

class Sign(enum.Enum):
    PLUS = 1

@nr.node("cell.Base")
class Base(nr.Node):
    def version(self):
        return VERSION

@nr.node("cell.Leaf")
class Leaf(Base):
    value: int
    sign: Sign = Sign.PLUS
    def version(self):
        return super().version()
    def __verify__(self):
        assert self.value != VERSION
"""


def test_a_cell_can_run_again():
    cell = {"__name__": "__main__"}
    exec(CELL.replace("VERSION", "1") + "    def dropped(self): ...", cell)
    old = cell["Leaf"](5)
    exec(CELL.replace("VERSION", "2"), cell)
    assert isinstance(old, cell["Leaf"]) and old == cell["Leaf"](5)
    assert old.version() == 2 and old.sign is cell["Sign"].PLUS and not hasattr(old, "dropped")
    assert cell["Leaf"](1).value == 1
    with pytest.raises(AssertionError):
        cell["Leaf"](2)
    with pytest.raises(ValueError, match="field 'value' is i64 there and str here.*restart"):
        exec(CELL.replace("value: int", "value: str"), cell)
    assert cell["Leaf"](7).value == 7


def test_awkward_field_names():
    names = ["lambda", "type", "self", "fields", "class", "__class__", "lambda_", "größe"]
    source = type("Awkward", (nr.Node,), {"__annotations__": dict.fromkeys(names, int)})
    awkward = nr.node("declare.Awkward")(source)
    made = awkward(**{name: index for index, name in enumerate(names)})
    assert (getattr(made, "lambda"), made.lambda__, made.class_, made.größe) == (0, 0, 4, 7)
    assert nr.replace(made, class_=9, self=8).self == 8 and made.__class__ is awkward
    assert "class_" in inspect.signature(awkward).parameters


def test_coercion_and_print_forms():
    @nr.node("declare.Literal")
    class Number(nr.Node):
        value: int

        @classmethod
        def __coerce__(cls, value):
            return cls(value) if isinstance(value, int) else None

        def __form__(self):
            return [self.value]

    @nr.node("declare.Sum")
    class Sum(nr.Node):
        a: Number
        b: Number

        def __form__(self):
            return ["(", self.a, " + ", self.b, ")"]

    assert str(Sum(1, 2)) == "(1 + 2)" and "declare.Sum" in nr.to_text(Sum(1, 2), plain=True)
    with pytest.raises(TypeError, match="field 'a'"):
        Sum("1", 2)


@pytest.mark.parametrize(
    ("bases", "members", "text"),
    [
        ((nr.Node,), {"__annotations__": {"x": set[int]}}, "field 'x': a field cannot be"),
        ((nr.Node,), {"__annotations__": {"x": int | str}}, "union"),
        ((nr.Node,), {"__annotations__": {"x": int}, "x": "one"}, "'x'"),
        ((nr.Node,), {"__annotations__": {"x": Any}, "x": {1}}, "field 'x'.*set"),
        ((nr.Node,), {"x": nr.field()}, "needs an annotation"),
        ((nr.Node,), {"__init__": lambda self: None}, "cannot define __init__"),
        ((Box,), {"value": 5}, "cannot override the field 'value'"),
        ((type("Mixin", (), {"value": 5}), Box), {}, "cannot override"),
        ((Int, Box), {}, "one parent"),
        ((type("Plain", (nr.Node,), {"__annotations__": {"x": int}}),), {}, "needs @node too"),
    ],
)
def test_bad_declarations(bases, members, text):
    with pytest.raises(TypeError, match=text):
        nr.node("declare.Bad")(type("Bad", bases, members))
    assert "declare.Bad" not in nr.type_keys()


def test_a_subclass_needs_a_key_of_its_own():
    with pytest.raises(TypeError, match="its parent's key"):
        nr.node("py.Int")(type("Copied", (Int,), {}))


def test_a_subclass_needs_the_decorator():
    class Forgotten(Int):
        pass

    with pytest.raises(TypeError, match="declare it with"):
        Forgotten(1)
