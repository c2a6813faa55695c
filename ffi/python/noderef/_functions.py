"""The function registry, and plain C."""

from __future__ import annotations

import os

from noderef import _core, errors
from noderef._classes import refresh_methods
from noderef._core import Function, Handle
from noderef._scalars import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from noderef._files import Path

    F = TypeVar("F", bound=Callable[..., Any])

# For each name that Python registered, the module and the name of what it registered.
_definitions: dict[str, tuple[object, object]] = {}


def function_names() -> list[str]:
    """Every registered name, sorted."""
    return list(_core.function_names())


def register(name: str, *, replace: bool = False) -> Callable[[F], F]:
    """A decorator that lets every language call a function by name, with its keywords and doc.

    Arguments are checked against the annotations that a field could have. A name that is taken is
    an error, unless `replace` is set or the same `def` is being run again.
    """

    if not isinstance(name, str):
        raise errors.TypeError('register needs a name: @register("demo.f")')

    def decorate(function: F) -> F:
        from noderef._parameters import declare_function

        qualified = getattr(function, "__qualname__", "<lambda>")
        # Every lambda has the same name, so that does not make one a new version of another.
        identity = id(function) if qualified.endswith("<lambda>") else qualified
        definition = (getattr(function, "__module__", None), identity)
        declared = function if isinstance(function, Function) else declare_function(name, function)
        _core.register_function(name, declared, replace or _definitions.get(name) == definition)
        _definitions[name] = definition
        refresh_methods()
        return function

    return decorate


def c_function(library: Path | Pointer | None, prototype: str) -> Function:
    """Binds a C symbol by its prototype: `c_function("libm.so.6", "double cos(double)")`.

    None stands for the libraries that are already loaded, and a Pointer is the function's address.
    """
    if isinstance(library, Pointer):
        return _core.c_function_at(library, prototype)
    return _core.c_function(os.fsencode(library or ""), prototype)


def c_callback(prototype: str, function: Callable[..., object]) -> Handle:
    """A C function pointer, such as "int(void*, void*)", that is valid while the result lives."""
    return _core.c_callback(prototype, function)


def handle_kind(handle: Handle) -> str:
    """What a handle is. Functions named KIND.name are its methods."""
    return _core.describe_handle(handle)[0]


def address_of(handle: Handle) -> Pointer:
    """What a handle points to. For a C callback, that is the C function."""
    return _core.describe_handle(handle)[1]
