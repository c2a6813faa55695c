"""Every registered class by its key: `noderef.types.relay.attrs.Conv2DAttrs`.

Pickle finds here the classes that no importable module defines.
"""

from __future__ import annotations

from noderef import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Prefix:
    def __init__(self, prefix: str) -> None:
        self.__prefix = prefix

    def __dir__(self) -> list[str]:
        below = (key for key in _core.type_keys() if key.startswith(self.__prefix))
        return sorted({key.removeprefix(self.__prefix).partition(".")[0] for key in below})

    def __getattr__(self, name: str) -> Any:
        key = self.__prefix + name
        if _core.has_type(key):
            return _core.node_class(key)
        if name not in dir(self):
            raise AttributeError(f"no type is called {key!r}: import or load what declares it")
        return _Prefix(key + ".")


__getattr__ = _Prefix("").__getattr__
__dir__ = _Prefix("").__dir__
