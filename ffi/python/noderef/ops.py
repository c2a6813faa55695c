"""Programs as lists of operations, in the style of Paddle and MLIR, and a builder to edit them."""

from __future__ import annotations

import noderef as nr
from noderef.ir import (
    ArrayAttribute,
    Attribute,
    BoolAttribute,
    BuiltinType,
    Complex64Attribute,
    Complex128Attribute,
    DataTypeAttribute,
    Definition,
    DenseTensorType,
    DialectAttribute,
    DialectType,
    DoubleAttribute,
    FloatAttribute,
    IndexAttribute,
    Int32Attribute,
    Int64Attribute,
    IntArrayAttribute,
    LayoutAttribute,
    Operation,
    PlaceAttribute,
    PointerAttribute,
    Product,
    Program,
    Region,
    StrAttribute,
    SymbolicDim,
    TensorNameAttribute,
    TypeAttribute,
    Value,
    VectorType,
)
from noderef.ir import OpsBlock as Block
from noderef.ir import OpsType as Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any, TypeVar

    from typing_extensions import dataclass_transform

    A = TypeVar("A", bound=Attribute)
    D = TypeVar("D", bound=type[Definition])
else:

    def dataclass_transform(**_):
        return lambda decorator: decorator


# `StrAttribute.get("x")` is `StrAttribute("x")`, under the name that it has in C++.
for _uniqued in (Attribute, Type):
    setattr(_uniqued, "get", classmethod(nr.make))  # noqa: B010
setattr(StrAttribute, "__lt__", lambda self, other: self.less(other))  # noqa: B010

DYNAMIC = -(2**63)
"""The value of a symbolic dimension whose size is not known."""


class _InBuilder:
    """An id, with the builder that gave it out."""

    __slots__ = ("_handle", "builder", "id")

    def __init__(self, builder: Builder, id: int) -> None:
        self.builder = builder
        self.id = id
        self._handle: Any = builder.handle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _InBuilder) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)


class Op(_InBuilder):
    """An op in a builder. `op[name]` gets and sets an attribute as a plain value."""

    __slots__ = ()

    @property
    def name(self) -> str:
        name: str = self._handle.name(self.id)
        return name

    @property
    def operands(self) -> list[Value | None]:
        return list(self._handle.operands(self.id))

    @property
    def results(self) -> list[Value]:
        return list(self._handle.results(self.id))

    @property
    def attributes(self) -> dict[str, Attribute]:
        return dict(self._handle.attributes(self.id))

    @property
    def fields(self) -> Any:
        """The attributes of a registered op, as a node of the class that defines it."""
        return self._handle.fields(self.id)

    @property
    def regions(self) -> list[list[OpenBlock]]:
        regions = self._handle.regions(self.id)
        return [[OpenBlock(self.builder, block) for block in region] for region in regions]

    @property
    def parent(self) -> OpenBlock:
        return OpenBlock(self.builder, self._handle.parent_block(self.id))

    def result(self, index: int = 0) -> Value:
        value: Value = self._handle.result(self.id, index)
        return value

    def attribute(self, name: str, kind: type[A] = Attribute) -> A:  # type: ignore[assignment]
        """An attribute or its default, which must exist and be a `kind`."""
        attribute: A = self._handle.attribute(self.id, name, nr.type_key(kind))
        return attribute

    def set_attribute(self, name: str, value: object) -> None:
        """Takes an attribute or a plain value. None removes it."""
        self._handle.set_attribute(self.id, name, value)

    def __getitem__(self, name: str) -> Any:
        return self.attribute(name).data()

    __setitem__ = set_attribute

    def __delitem__(self, name: str) -> None:
        self.attribute(name)
        self.set_attribute(name, None)

    def __contains__(self, name: str) -> bool:
        return name in self._handle.attributes(self.id)

    def set_operand(self, index: int, value: Value | None) -> None:
        self._handle.set_operand(self.id, index, value)

    def add_block(self, region: int = 0) -> OpenBlock:
        return OpenBlock(self.builder, self._handle.add_block(self.id, region))

    def erase(self) -> None:
        """It is an error if a result is in use."""
        self._handle.erase(self.id)

    def replace(self, values: Sequence[Value]) -> None:
        """Makes the users of each result use one of `values` instead, and erases the op."""
        self._handle.replace(self.id, values)

    def operation(self) -> Operation:
        """The op as it stands, as a verified node."""
        operation: Operation = self._handle.operation(self.id)
        return operation

    def __repr__(self) -> str:
        try:
            return f"<op {self.name}>"
        except nr.Error as error:
            return f"<op: {error}>"


class OpenBlock(_InBuilder):
    """A block in a builder."""

    __slots__ = ()

    @property
    def ops(self) -> list[Op]:
        return [Op(self.builder, op) for op in self._handle.ops(self.id)]

    @property
    def arguments(self) -> list[Value]:
        return list(self._handle.arguments(self.id))

    @property
    def parent(self) -> Op | None:
        return self.builder._op(self._handle.parent_op(self.id))

    def add_argument(self, type: Type | str) -> Value:
        value: Value = self._handle.add_argument(self.id, type)
        return value


class Builder:
    """A mutable copy of a program, with use lists, that freezes into a new program.

    A call that fails changes nothing. `handle` is what registered functions take as the builder.
    """

    def __init__(self, program: Program | None = None) -> None:
        self.handle: Any = nr.function("ops.Builder")(program)

    def _op(self, id: int | None) -> Op | None:
        return None if id is None else Op(self, id)

    @property
    def block(self) -> OpenBlock:
        """The program's top block."""
        return OpenBlock(self, self.handle.top_block())

    def find(self, name: str | None = None) -> list[Op]:
        """Every op, or those of one name, nested ones included, in program order."""
        return [Op(self, op) for op in self.handle.find(name)]

    def __contains__(self, op: Op) -> bool:
        return bool(self.handle.contains(op.id))

    def insert_before(self, op: Op) -> None:
        self.handle.insert_before(op.id)

    def insert_after(self, op: Op) -> None:
        self.handle.insert_after(op.id)

    def insert_at_start(self, block: OpenBlock) -> None:
        self.handle.insert_at_start(block.id)

    def insert_at_end(self, block: OpenBlock) -> None:
        self.handle.insert_at_end(block.id)

    def build(
        self,
        op: str | Definition,
        operands: Sequence[Value | None] = (),
        attributes: Mapping[str, object] | None = None,
        result_types: Sequence[Type | str] = (),
        regions: int | None = None,
    ) -> Op:
        """Makes an op at the insertion point, from its name or from a node of its definition.

        Each region starts with one empty block.
        """
        if not isinstance(op, str):
            attributes = {**nr.function("ops.attributes_of")(op), **(attributes or {})}
            op = nr.type_key(op)
        return Op(self, self.handle.build(op, operands, attributes or {}, result_types, regions))

    def insert(self, operation: Operation) -> Op:
        """Puts an op that was made elsewhere at the insertion point."""
        return Op(self, self.handle.insert(operation))

    def move(self, op: Op) -> None:
        """Moves an op to the insertion point."""
        self.handle.move(op.id)

    def defining_op(self, value: Value) -> Op | None:
        """None for a block's argument."""
        return self._op(self.handle.defining_op(value))

    def uses(self, value: Value) -> list[tuple[Op, int]]:
        """Each op that has the value as an operand, with the operand's index."""
        return [(Op(self, use.op), use.index) for use in self.handle.uses(value)]

    def use_count(self, value: Value) -> int:
        return int(self.handle.use_count(value))

    def replace_all_uses(
        self, value: Value, replacement: Value, where: Callable[[Op, int], object] | None = None
    ) -> None:
        """With `where`, only the uses for which `where(op, index)` is true."""
        accepts = None if where is None else lambda use: bool(where(Op(self, use.op), use.index))
        self.handle.replace_all_uses(value, replacement, accepts)

    def set_type(self, value: Value, type: Type | str) -> Value:
        """Returns a new value that takes the place of the old one everywhere."""
        retyped: Value = self.handle.set_type(value, type)
        return retyped

    def snapshot(self) -> Program:
        """The program as it stands, verified."""
        program: Program = self.handle.snapshot()
        return program

    def freeze(self) -> Program:
        """The same, and ends the builder, unless it fails."""
        program: Program = self.handle.freeze()
        return program


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(nr.field,))
def define(
    name: str,
    *,
    operands: int | None = None,
    results: int | None = None,
    regions: int | None = 0,
    extra_attributes: bool = False,
) -> Callable[[D], D]:
    """A class decorator that registers an op, whose attributes are the class's annotations.

    The class derives from Definition. A count of None allows any number. A method
    `verify_op(self, operation)` raises, or returns False, to refuse an op.
    """

    def decorate(source: D) -> D:
        if not issubclass(source, Definition):
            raise nr.errors.TypeError(f"the class of the op {name} must derive from ops.Definition")
        is_ours = _defining_modules.get(name) == source.__module__
        if not is_ours and name in nr.type_keys():
            raise nr.errors.ConflictError(f"{name} is already registered")
        python = nr.node(name)(source)
        verifier = _run_verifier if hasattr(python, "verify_op") else None
        nr.function("ops.define")(
            name, operands, results, regions, extra_attributes, verifier, True
        )
        _defining_modules[name] = source.__module__
        return python

    return decorate


# A module may define its own op again, as when a notebook cell runs twice.
_defining_modules: dict[str, str] = {}


def _run_verifier(fields: Any, operation: Operation) -> None:
    if fields.verify_op(operation) is False:
        raise nr.errors.ValueError("verify_op returned False")


def names() -> list[str]:
    """The sorted names of the registered ops."""
    return list(nr.function("ops.names")())


def describe(name: str) -> dict[str, Any]:
    """A registered op's doc, origin, counts and attributes."""
    info = dict(nr.function("ops.describe")(name))
    return {**info, "attributes": [dict(attribute) for attribute in info["attributes"]]}


def verify(program: Program) -> None:
    """Checks every op again, against the ops that are registered by now."""
    nr.function("ops.verify")(program)


def is_dynamic(dim: Op) -> bool:
    """Whether a shape.SymbolicDim op has no known value."""
    return bool(nr.function("shape.is_dynamic")(dim.builder.handle, dim.id))


def merge(dim: Op, other: Op) -> bool:
    """Gives `dim` what is known of `other`, or returns False and changes nothing."""
    return bool(nr.function("shape.merge")(dim.builder.handle, dim.id, other.id))


class SymbolicDimManager:
    """A symbol table with equality classes and product equalities, kept in a builder's program."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.handle: Any = nr.function("shape.SymbolicDimManager")(builder.handle)

    def symbols(self) -> list[str]:
        return list(self.handle.symbols())

    def lookup(self, name: str) -> Op | None:
        return self.builder._op(self.handle.lookup(name))

    def new_symbol(self, name: str | None = None, non_zero: bool = False) -> str:
        """With no name, the first free one of S0, S1 and so on."""
        return str(self.handle.new_symbol(name, non_zero))

    def constant(self, value: int) -> str:
        return str(self.handle.constant(value))

    def symbols_for(self, type: DenseTensorType) -> list[str]:
        """A new symbol for each dynamic dimension, and a constant for each other one."""
        return list(self.handle.symbols_for(type))

    def root(self, name: str) -> str:
        """The first of the symbols that are equal to this one."""
        return str(self.handle.root(name))

    def make_equal(self, left: str, right: str) -> bool:
        """Returns False, and changes nothing, if they cannot be equal."""
        return bool(self.handle.make_equal(left, right))

    def make_products_equal(self, left: Product, right: Product) -> bool:
        """Returns False, and changes nothing, if they cannot be equal."""
        return bool(self.handle.make_products_equal(left, right))

    def is_equal(self, left: str, right: str) -> bool:
        """False means only that it was not shown."""
        return bool(self.handle.is_equal(left, right))

    def are_products_equal(self, left: Product, right: Product) -> bool:
        """False means only that it was not shown."""
        return bool(self.handle.are_products_equal(left, right))

    def simplify(self, product: Product) -> Product:
        """Replaces symbols by their roots, and folds known values into the factor."""
        simplified: Product = self.handle.simplify(product)
        return simplified

    def simplify_pair(self, left: Product, right: Product) -> tuple[Product, Product]:
        """Also cancels the common factor, and the shared symbols that are known not to be zero."""
        first, second = self.handle.simplify_pair(left, right)
        return first, second


__all__ = [
    "DYNAMIC", "ArrayAttribute", "Attribute", "Block", "BoolAttribute", "Builder", "BuiltinType",
    "Complex64Attribute", "Complex128Attribute", "DataTypeAttribute", "Definition",
    "DenseTensorType", "DialectAttribute", "DialectType", "DoubleAttribute", "FloatAttribute",
    "IndexAttribute", "Int32Attribute", "Int64Attribute", "IntArrayAttribute", "LayoutAttribute",
    "Op", "OpenBlock", "Operation", "PlaceAttribute", "PointerAttribute", "Product", "Program",
    "Region", "StrAttribute", "SymbolicDim", "SymbolicDimManager", "TensorNameAttribute", "Type",
    "TypeAttribute", "Value", "VectorType", "define", "describe", "is_dynamic", "merge", "names",
    "verify",
]  # fmt: skip
