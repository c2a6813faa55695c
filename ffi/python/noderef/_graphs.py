"""Comparing, walking and rewriting whole graphs. Nothing here recurses on a graph's depth."""

from __future__ import annotations

import sys

from noderef import _core, errors
from noderef._classes import MISSING, index_of
from noderef._core import Array, Map, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, TypeAlias, TypeVar, overload

    T = TypeVar("T")
    N = TypeVar("N", bound=_core.Object)
    Of: TypeAlias = type[_core.Object] | str | None

SKIP = object()
"""Returned to `visit`: do not go below this node."""

STOP = object()
"""Returned to `visit`: end the walk."""

_EXACT = 8


def _compare_flags(map_free_vars: bool, by_name: bool, same_sharing: bool, exact: bool) -> int:
    return bool(map_free_vars) | bool(by_name) << 1 | bool(same_sharing) << 2 | bool(exact) * _EXACT


def equal(
    left: object,
    right: object,
    *,
    map_free_vars: bool = False,
    free_vars_by_name: bool = False,
    same_sharing: bool = False,
    exact: bool = False,
) -> bool:
    """Whether two values are the same up to a renaming of the variables that they bind.

    Free variables compare by identity, unless `map_free_vars` lets them be renamed too or
    `free_vars_by_name` pairs them by name. `same_sharing` requires nodes to pair off one to one,
    and `exact` compares ignored fields too.
    """
    flags = _compare_flags(map_free_vars, free_vars_by_name, same_sharing, exact)
    return _core.equal(left, right, flags)


def structural_hash(
    value: object,
    *,
    map_free_vars: bool = False,
    free_vars_by_name: bool = False,
    same_sharing: bool = False,
    exact: bool = False,
) -> int:
    """A 64-bit hash that agrees with `equal`. A closed graph has the same in every process."""
    flags = _compare_flags(map_free_vars, free_vars_by_name, same_sharing, exact)
    return _core.structural_hash(value, flags)


def diff(
    left: object,
    right: object,
    *,
    map_free_vars: bool = False,
    free_vars_by_name: bool = False,
    same_sharing: bool = False,
    exact: bool = False,
    limit: int | None = None,
) -> list[Any]:
    """Where two values differ: nodes with a `path`, a `left`, a `right` and a `reason`."""
    flags = _compare_flags(map_free_vars, free_vars_by_name, same_sharing, exact)
    return list(_core.diff(left, right, flags, sys.maxsize if limit is None else limit))


def get(root: object, path: str) -> Any:
    """The value at a path, such as `.body.args[0]` or `.functions["main"]`."""
    return _core.get_path(root, path)


def _walk_flags(pre_order: bool, skip_ignored: bool) -> int:
    return bool(pre_order) | bool(skip_ignored) << 1


if TYPE_CHECKING:

    @overload
    def walk(
        root: object, of: type[N], *, pre_order: bool = ..., skip_ignored: bool = ...
    ) -> Array[N]: ...
    @overload
    def walk(
        root: object,
        of: Of | tuple[Of, ...] = None,
        *,
        pre_order: bool = ...,
        skip_ignored: bool = ...,
    ) -> Array[Any]: ...


def walk(
    root: object,
    of: Of | tuple[Of, ...] = None,
    *,
    pre_order: bool = False,
    skip_ignored: bool = False,
) -> Array[Any]:
    """Each distinct node, or instance of the classes or keys `of`, once and children first."""
    flags = _walk_flags(pre_order, skip_ignored)
    if not isinstance(of, tuple):
        return _core.collect(root, of, flags)
    classes = tuple(_core.class_at(index_of(each or Node)) for each in of)
    found = _core.collect(root, _core.Object, flags)
    return Array(item for item in found if isinstance(item, classes))


def visit(
    root: object, visitor: Callable[[Any], object], of: Of = None, *, skip_ignored: bool = False
) -> None:
    """Calls `visitor` on each distinct node, parents first. It may return SKIP or STOP."""

    def step(node: Node, _: None) -> int:
        action = visitor(node)
        return 1 if action is SKIP else 2 if action is STOP else 0

    _core.visit(root, of, _walk_flags(True, skip_ignored), step, False)


def paths(root: object, of: Of = None) -> list[tuple[str, Any]]:
    """Each distinct node, parents first, after the first path that leads to it."""
    found = []

    def step(node: Node, path: str) -> int:
        found.append((path, node))
        return 0

    _core.visit(root, of, _walk_flags(True, False), step, True)
    return found


def rewrite(root: object, rewriter: Callable[[Any], object], of: Of = None) -> Any:
    """Calls `rewriter` on each distinct node, after its children have been rewritten.

    It returns a replacement, or None or the node to keep it. Sharing is kept, rebuilt nodes are
    validated, and what did not change is returned as it is.
    """
    return _core.rewrite(root, of, rewriter)


def substitute(root: object, replacements: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> Any:
    """Replaces these nodes, by identity and all at once, without capturing variables."""
    return _core.substitute(root, Map(replacements))


def free_variables(root: object) -> Array[Any]:
    """The variables that are used where no binding is in scope, in order of first use."""
    return _core.free_variables(root)


def check_scopes(root: object) -> None:
    """Raises, with a path, at the first use of a variable that is not in scope."""
    _core.check_scopes(root)


def freshen_variables(root: T) -> T:
    """An equal graph in which every bound variable is a new node."""
    return _core.freshen_variables(root)


def merge_equal(root: T, *, exact: bool = False) -> T:
    """Makes equal subgraphs one. `exact` keeps apart those whose ignored fields differ."""
    return _core.merge_equal(root, _EXACT if exact else 0)


class AttributeTable:
    """Attaches values to types from outside. Every language shares the table of one name.

    It is indexed by a node, a class or a key, and a type inherits its nearest ancestor's value.
    """

    __module__ = "noderef"

    def __init__(self, name: str) -> None:
        self.name = name
        self._table = _core.open_attribute_table(name)

    def set(self, subject: type[Node] | str, value: object, *, replace: bool = False) -> None:
        """A type that has a value of its own is an error, unless `replace` is set."""
        _core.set_attribute(self._table, index_of(subject), value, replace)

    def get(self, subject: Node | type[Node] | str, default: object = None) -> Any:
        return _core.get_attribute(self._table, index_of(subject), default)

    def __setitem__(self, subject: type[Node] | str, value: object) -> None:
        self.set(subject, value, replace=True)

    def __getitem__(self, subject: Node | type[Node] | str) -> Any:
        value = self.get(subject, MISSING)
        if value is MISSING:
            key = _core.describe_type(index_of(subject))[0]
            raise errors.KeyError(f"the attribute table {self.name!r} has nothing for {key}")
        return value

    def __contains__(self, subject: Node | type[Node] | str) -> bool:
        return self.get(subject, MISSING) is not MISSING
