"""Builds a class for each type from its field table."""

from __future__ import annotations

import sys
from keyword import iskeyword

from noderef import _core, errors
from noderef._core import Function, Node, Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    import inspect
    from collections.abc import Callable, Sequence
    from typing import Any

    from noderef._core import FieldRow

# nr_field_flags and nr_type_flags.
IGNORED, BINDS, DEFINES, HAS_DEFAULT = 1, 2, 4, 8
ABSTRACT, VARIABLE, UNIQUED, SCOPE, STAND_IN = 1, 2, 4, 8, 16


class _Missing:
    def __repr__(self) -> str:
        return "MISSING"


MISSING: Any = _Missing()
"""The default of a field that is required."""


class Field:
    """A field of a type, or a parameter of a function. `type` is a spec, such as "Array<i32>"."""

    __module__ = "noderef"

    def __init__(self, row: FieldRow) -> None:
        self.name, self.type, self.doc, flags, default, self.min, self.max = row[:7]
        self.choices, self.min_size, max_size, self.was = row[7:]
        self.default = default if flags & HAS_DEFAULT else MISSING
        self.max_size = max_size or None
        self.ignored = bool(flags & IGNORED)
        self.binds = bool(flags & BINDS)
        self.defines = bool(flags & DEFINES)

    def __repr__(self) -> str:
        default = "" if self.default is MISSING else f" = {self.default!r}"
        return f"<field {self.name}: {self.type}{default}>"


# The classes of registered node types, by key.
_classes: dict[str, type[Node]] = {}

# Classes from @node whose type is not registered yet, by key.
waiting: dict[str, type[Node]] = {}

# For those that name something that was not defined, what tries again or raises NameError.
postponed: dict[str, Callable[[], None]] = {}


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def python_names(names: Sequence[str]) -> tuple[str, ...]:
    """Renames what Python reserves: `lambda` is `lambda_`, and `__dict__` is `dict`."""
    taken = set(names)
    result = []
    for name in names:
        if iskeyword(name) or _is_special(name):
            name = name.strip("_")
            while name in taken or iskeyword(name) or not name.isidentifier():
                name = name + "_" if name.isidentifier() else "f" + name
            taken.add(name)
        result.append(sys.intern(name))
    return tuple(result)


def signature_of(fields: Sequence[Field], variadic: bool = False) -> inspect.Signature:
    from inspect import Parameter, Signature

    parameters = []
    optional = keyword_only = False
    for name, field in zip(python_names([field.name for field in fields]), fields, strict=True):
        # A signature cannot say that a positional parameter is required after an optional one.
        keyword_only |= optional and field.default is MISSING
        optional |= field.default is not MISSING
        kind = Parameter.KEYWORD_ONLY if keyword_only else Parameter.POSITIONAL_OR_KEYWORD
        default = Parameter.empty if field.default is MISSING else field.default
        parameters.append(Parameter(name, kind, default=default, annotation=field.type))
    if variadic and not keyword_only:
        name = "args"
        while any(parameter.name == name for parameter in parameters):
            name += "_"
        parameters.append(Parameter(name, Parameter.VAR_POSITIONAL))
    return Signature(parameters)


def _add_methods(python: type[Node], key: str, function_names: Sequence[str]) -> None:
    fields = getattr(python, "__match_args__", ())
    for full_name in function_names:
        owner, _, name = full_name.rpartition(".")
        if owner != key or name in fields:
            continue
        # What a class statement defined comes first.
        if name not in vars(python) or isinstance(vars(python)[name], Function):
            setattr(python, name + "_" * iskeyword(name), _core.function(full_name))


def refresh_methods() -> None:
    """Makes each function that is registered as KEY.name a method."""
    for name in _core.function_names():
        key = name.rpartition(".")[0]
        if key in _classes:
            _add_methods(_classes[key], key, [name])


def _literal_methods(key: str) -> dict[str, object]:
    def value(self: Any) -> Any:
        return self.value

    def equals(self: Any, other: object) -> object:
        return self.value == other if isinstance(other, int) else Object.__eq__(self, other)

    if key == "IntImm":
        return {
            "__index__": value,
            "__eq__": equals,
            "__ne__": object.__ne__,
            "__hash__": lambda self: hash(self.value),
        }
    return {"__float__": value} if key == "FloatImm" else {}


def make_class(index: int) -> None:
    """The extension calls this when it first meets a type."""
    key, doc, _, flags, parent_index = _core.describe_type(index)
    parent = _core.class_at(parent_index)
    is_registered = not flags & STAND_IN
    python: type[Node]
    if is_registered and key in waiting:
        python = waiting[key]
    else:
        namespace = {"__slots__": (), "__module__": "noderef.types", "__qualname__": key}
        members = {**namespace, "__doc__": doc or None, **_literal_methods(key)}
        python = type(key.rpartition(".")[2], (parent,), members)

    field_names = _core.field_names(index)
    names = python_names(field_names)
    for position in range(len(_core.field_names(parent_index)), len(names)):
        descriptor = _core.field_descriptor(python, index, position)
        for name in (names[position], field_names[position]):
            if name == names[position] or not _is_special(name):
                setattr(python, name, descriptor)
    python.__match_args__ = names  # type: ignore[attr-defined, misc]
    if is_registered:
        _add_methods(python, key, _core.function_names())
    python = _core.bind_class(python, index, names)
    if is_registered:
        _classes[key] = python


def waiting_key(python: type) -> str | None:
    return next((key for key, other in list(waiting.items()) if other is python), None)


def finish_declarations(needed: object = None) -> None:
    """Registers the postponed types that now can be. Only the class or key `needed` may raise."""
    if isinstance(needed, str) and needed not in postponed:
        return
    failure = None
    count = 0
    while count != len(postponed):
        count, failure = len(postponed), None
        for key, finish in list(postponed.items()):
            try:
                finish()
            except NameError as error:
                if needed in (key, waiting.get(key, key)):
                    failure = error
    if failure is not None:
        raise failure


def index_of(subject: Object | type[Object] | str) -> int:
    return _core.type_index(type(subject) if isinstance(subject, Object) else subject)


def type_key(subject: Object | type[Object]) -> str:
    """The key of a node's type, or of a class."""
    if isinstance(subject, str):
        raise errors.TypeError(f"expected a node or a node class, got the string {subject!r}")
    return _core.describe_type(index_of(subject))[0]


def fields(subject: Node | type[Node] | str) -> tuple[Field, ...]:
    """The fields of a node, a class or a type key, inherited ones first."""
    return tuple(map(Field, _core.describe_type_fields(index_of(subject))))


def type_keys() -> list[str]:
    """The key of every registered type, sorted."""
    finish_declarations()
    return list(_core.type_keys())
