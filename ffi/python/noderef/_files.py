"""Text, files, schemas and plugins."""

from __future__ import annotations

import os

from noderef import _core, errors
from noderef._classes import finish_declarations, refresh_methods
from noderef._pickling import KEEP_UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, TypeAlias

    from noderef._core import Node

    Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
    Unknown: TypeAlias = Literal["error", "keep"]

_PLAIN = 1  # nr_print_flags


def to_text(value: object, *, plain: bool = False, limit: int = 0) -> str:
    """What `str` gives for a node. `plain` ignores print forms, and `limit` cuts long text."""
    return _core.to_text(value, _PLAIN if plain else 0, limit)


def dumps(value: object, format: str = "graph") -> str:
    """The value as JSON: in "graph" form, "tree" form, or another of `format_names()`."""
    return _core.dumps(value, format)


def save(value: object, path: Path, format: str = "graph") -> None:
    """Writes what `dumps` gives. After any failure, a file that was there is still whole."""
    _core.save(value, format, os.fsencode(path))


def _prepare_to_load(unknown: Unknown) -> int:
    if unknown not in ("error", "keep"):
        raise errors.ValueError(f"unknown must be 'error' or 'keep', not {unknown!r}")
    finish_declarations()
    return KEEP_UNKNOWN if unknown == "keep" else 0


def loads(text: str | bytes, unknown: Unknown = "error") -> Any:
    """Reads any format. With `unknown="keep"`, types that are not registered load as stand-ins."""
    return _core.loads(text, _prepare_to_load(unknown))


def load(path: Path, unknown: Unknown = "error") -> Any:
    """`loads` on the content of a file."""
    try:
        return _core.load(os.fsencode(path), _prepare_to_load(unknown))
    except errors.OSError as error:
        if os.path.exists(path):
            raise
        raise errors.FileNotFoundError(*error.args) from None


def format_names() -> list[str]:
    """The formats that `dumps` and `save` accept."""
    return list(_core.format_names())


def load_plugin(path: Path) -> None:
    """Opens a shared library and registers its types and functions, all or nothing."""
    _core.load_plugin(path)
    refresh_methods()


def load_schema(path: Path) -> None:
    """Registers the types of a schema file, or of a graph file's type table, all or nothing."""
    _core.load_schema(path)


def dumps_schema(*types: type[Node] | str) -> str:
    """A schema of these types and of those that they need, for `load_schema` and the CLI."""
    return _core.dumps_schema(types)


def diff_schemas(old: str | bytes, new: str | bytes) -> list[Any]:
    """The changes between two schema texts, each with `type`, `field`, `change`, `breaks_files`
    and `breaks_clients`."""
    return list(_core.diff_schemas(old, new))
