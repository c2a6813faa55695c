"""The parts of the built-in classes that need no speed."""

from __future__ import annotations

from collections.abc import ItemsView, KeysView, Mapping, Sequence, ValuesView
from types import GenericAlias

from noderef import _core, errors
from noderef._classes import Field, fields, signature_of
from noderef._core import Array, Function, Handle, Map, Node, Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    import inspect
    from collections.abc import Iterable, Iterator
    from typing import Any

VARIADIC = 1  # nr_function_flags


def _hash_array(self: Array[Any]) -> int:
    """A shape or a list of names finds the tuple that it equals in a dict."""
    if all(isinstance(item, str) or hasattr(type(item), "__index__") for item in self):
        return hash(tuple(self))
    return _core.Object.__hash__(self)


def _entries(mapping: Map[Any, Any]) -> Iterator[tuple[Any, Any]]:
    return map(mapping._entry, range(len(mapping)))


class _Items(ItemsView[object, object]):
    _mapping: Map[Any, Any]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return _entries(self._mapping)


class _Values(ValuesView[object]):
    _mapping: Map[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return (value for _, value in _entries(self._mapping))


def _new_map(
    cls: type, entries: Mapping[Any, Any] | Iterable[tuple[Any, Any]] = (), /
) -> Map[Any, Any]:
    pairs = entries.items() if isinstance(entries, Mapping) else entries
    return _core.map_from_pairs([part for key, value in pairs for part in (key, value)])


def _map_equals(self: Map[Any, Any], other: object) -> object:
    if isinstance(other, dict):
        return len(self) == len(other) and dict(_entries(self)) == other
    return _core.Object.__eq__(self, other)


def _to_numpy(self: Tensor) -> Any:
    """A read-only NumPy array over the same memory."""
    import numpy

    return numpy.asarray(memoryview(self))


def request_dlpack(producer: Any) -> object:
    try:
        return producer.__dlpack__(max_version=(1, 1))
    except TypeError:
        # The protocol's way to tell a producer from before version 1.
        return producer.__dlpack__()


def _function_attribute(self: Function, name: str) -> object:
    full_name, _, params, result, flags = _core.describe_function(self)
    if name in ("__name__", "__qualname__"):
        return full_name
    if name == "__signature__":
        signature = signature_of([Field(row) for row in params], bool(flags & VARIADIC))
        return signature.replace(return_annotation=result)
    raise AttributeError(f"a noderef.Function has no attribute {name!r}")


def _handle_methods(self: Handle) -> list[str]:
    prefix = _core.describe_handle(self)[0] + "."
    return [name.removeprefix(prefix) for name in _core.function_names() if name.startswith(prefix)]


class _NodeSignature:
    """Computed when it is asked for, which spares importing inspect."""

    def __get__(self, instance: object, owner: type[Node]) -> inspect.Signature:
        try:
            if instance is None:
                return signature_of(fields(owner))
        except (errors.TypeError, NameError):
            pass  # The class has no type, or has none yet.
        raise AttributeError("__signature__")


def complete_classes() -> None:
    generic: object = classmethod(GenericAlias)
    members: dict[type, dict[str, object]] = {
        Array: {
            "__class_getitem__": generic,
            "__add__": lambda self, other: Array([*self, *other]),
            "__radd__": lambda self, other: Array([*other, *self]),
            "__hash__": _hash_array,
            "index": Sequence.index,
            "count": Sequence.count,
        },
        Map: {
            "__class_getitem__": generic,
            "__new__": staticmethod(_new_map),
            "__iter__": lambda self: (key for key, _ in _entries(self)),
            "__eq__": _map_equals,
            "__ne__": object.__ne__,
            "__hash__": _core.Object.__hash__,
            "__or__": lambda self, other: Map([*self.items(), *other.items()]),
            "keys": lambda self: KeysView(self),
            "values": lambda self: _Values(self),
            "items": lambda self: _Items(self),
        },
        Tensor: {"numpy": _to_numpy},
        Function: {
            "__doc__": property(lambda self: _core.describe_function(self)[1] or None),
            "__getattr__": _function_attribute,
        },
        Handle: {"__dir__": _handle_methods},
        Node: {"__signature__": _NodeSignature(), "__replace__": _replace},
    }
    for builtin, added in members.items():
        for name, member in added.items():
            setattr(builtin, name, member)
    Sequence.register(Array)
    Mapping.register(Map)


def _replace(self: Node, /, **changes: object) -> Node:
    return _core.replace(self, **changes)
