"""Pickle and copy. A graph travels in graph form, so its depth and its sharing cost nothing."""

from __future__ import annotations

import sys

from noderef import _core, errors
from noderef._classes import STAND_IN, VARIABLE, finish_declarations
from noderef._core import Function, Map, Node, Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each key that @node declared, the module that another process can import to get the type.
declaring_modules: dict[str, str] = {}

KEEP_UNKNOWN = 1  # nr_load_flags


def restore(text: bytes, modules: dict[str, str], flags: int, variables: tuple[Node, ...]) -> Any:
    for key, module in modules.items():
        if module not in sys.modules and not _core.has_type(key):
            __import__(module)
    finish_declarations()
    root, *loaded = _core.loads(text, flags)
    return _core.substitute(root, Map(zip(loaded, variables, strict=True))) if loaded else root


def _reduce(self: Object) -> tuple[object, ...]:
    """A free variable is pickled as an object of its own. Pickle's memo then keeps it one variable
    in all the graphs of one pickle, as it would any other object that compares by identity."""
    types = [_core.describe_type(index) for index in _core.types_in(self)]
    modules = {key: declaring_modules[key] for key, *_ in types if key in declaring_modules}
    flags = KEEP_UNKNOWN if any(flags & STAND_IN for *_, flags, _ in types) else 0
    variables: tuple[Node, ...] = ()
    if any(flags & VARIABLE for *_, flags, _ in types):
        variables = tuple(free for free in _core.free_variables(self) if free is not self)
    try:
        text = _core.dumps_to_bytes([self, *variables], "graph")
    except errors.Error:
        _core.dumps_to_bytes(self, "graph")  # Raises with a path that starts at `self`.
        raise
    return restore, (text, modules, flags, variables)


def _reduce_function(self: Function) -> tuple[object, ...]:
    name = _core.describe_function(self)[0]
    if name not in _core.function_names() or _core.function(name) is not self:
        raise errors.TypeError("only a registered function can be pickled, by its name")
    return _core.function, (name,)


def complete_classes() -> None:
    # An immutable value is its own copy. That also keeps a variable the same variable.
    for name, member in {
        "__reduce__": _reduce,
        "__copy__": lambda self: self,
        "__deepcopy__": lambda self, memo: self,
    }.items():
        setattr(Object, name, member)
    Function.__reduce__ = _reduce_function  # type: ignore[method-assign, assignment]
