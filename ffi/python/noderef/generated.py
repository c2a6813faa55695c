"""The run-time half of the modules that `noderef generate python` writes."""

from __future__ import annotations

from noderef import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def export(module: dict[str, Any], classes: dict[str, str], functions: dict[str, str]) -> None:
    """Makes a module look each name up on first use, so that importing it registers nothing."""

    def find(name: str) -> object:
        if name in classes:
            return module.setdefault(name, _core.node_class(classes[name]))
        if name in functions:
            return _core.function(functions[name])
        raise AttributeError(f"module {module['__name__']!r} has no attribute {name!r}")

    names = [*classes, *functions]
    module.update(__getattr__=find, __dir__=lambda: names, __all__=names)
