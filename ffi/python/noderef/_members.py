"""Moves the methods and hooks of a class statement to the class of its type."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from noderef import _core
from noderef._classes import type_key
from noderef._core import Node

# nr_hook.
_VERIFY, _COERCE, _PRINT, _UPGRADE = range(4)

_LAYOUT = ("__dict__", "__weakref__", "__slots__", "__match_args__", "_abc_impl")
_ALWAYS_THERE = ("__doc__", "__module__")

# What the last run of each class statement set, so that the next can remove it.
_members: dict[type, list[str]] = {}
_hooks: dict[type, set[int]] = {}


class Hooks(NamedTuple):
    verify: Callable[[Any], object] | None
    upgrade: Callable[[Any], object] | None


def _functions_in(member: object) -> Iterator[object]:
    for name in ("fget", "fset", "func", "__func__"):
        if inner := inspect.getattr_static(member, name, None) and getattr(member, name):
            yield from _functions_in(inner)
    if inspect.isfunction(member):
        yield from (member, inspect.unwrap(member))


def _redirect_super(members: Iterable[object], source: type, python: type) -> None:
    """`super()` reads the class from a cell that all the methods of a statement share."""
    for member in members:
        for function in _functions_in(member):
            if inspect.isfunction(function) and "__class__" in function.__code__.co_freevars:
                cells = function.__closure__ or ()
                cell = cells[function.__code__.co_freevars.index("__class__")]
                if cell.cell_contents is source:
                    cell.cell_contents = python


def _decoding(raw: Any, decode: Callable[[Any], Any]) -> property:
    return property(lambda self: decode(raw.__get__(self)), doc=raw.__doc__)


def replace_members(
    python: type[Node],
    source: type,
    bases: tuple[type, ...],
    decoders: Mapping[str, Callable[[Any], Any] | None],
) -> None:
    """`decoders` has an entry for each field that the statement declares."""
    if python.__bases__ != bases:
        python.__bases__ = bases
    members = {k: v for k, v in vars(source).items() if k not in _LAYOUT and k not in decoders}
    for name in _members.get(python, ()):
        if name not in members:
            delattr(python, name)
    for name, member in members.items():
        setattr(python, name, member)
    _members[python] = [name for name in members if name not in _ALWAYS_THERE]
    _redirect_super(members.values(), source, python)

    index = _core.type_index(python)
    for position, name in enumerate(_core.field_names(index)):
        if decode := decoders.get(name):
            setattr(
                python, name, _decoding(_core.field_descriptor(python, index, position), decode)
            )

    python.__name__, python.__qualname__ = source.__name__, source.__qualname__
    # Pickle could not import it from there, and cloudpickle would try to copy it.
    if source.__module__ in ("__main__", "__mp_main__") or "<locals>" in source.__qualname__:
        python.__module__, python.__qualname__ = "noderef.types", type_key(python)


def _print_hook(parts_of: Callable[[Node], Iterable[object]]) -> Callable[[Node, int], None]:
    def hook(node: Node, form: int) -> None:
        for part in parts_of(node):
            _core.add_to_form(form, part)

    return hook


def _verify_hook(verify: Callable[[Node], object]) -> Callable[[Node], None]:
    def hook(node: Node) -> None:
        if verify(node) is False:
            raise ValueError(f"the verifier of {type_key(node)} returned False")

    return hook


def set_hooks(python: type[Node], source: type, given: Hooks) -> None:
    def own(name: str) -> Any:
        return getattr(python, name) if name in vars(source) else None

    verify = given.verify or own("__verify__") or own("__post_init__")
    form = getattr(python, "__form__", None)
    hooks = {
        _VERIFY: verify and _verify_hook(verify),
        _COERCE: own("__coerce__"),
        _PRINT: form and _print_hook(form),
        _UPGRADE: given.upgrade or own("__upgrade__"),
    }
    # A hook that another language set stays, unless the statement has one of its own.
    present = {hook for hook, function in hooks.items() if function is not None}
    for hook in present | _hooks.get(python, set()):
        _core.set_hook(python, hook, hooks[hook])
    _hooks[python] = present
