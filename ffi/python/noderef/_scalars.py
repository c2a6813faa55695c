"""Scalars that Python has no class for, and foreign values that stand for plain ones."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence

from noderef import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class DType(str):
    """An element type, such as "float32" or "int8x4". It is its canonical name."""

    __slots__ = ()
    __module__ = "noderef"

    def __new__(cls, name: str) -> DType:
        return _core.parse_dtype(name)[0]

    @property
    def code(self) -> int:
        """DLPack's number for the kind of element."""
        return _core.parse_dtype(self)[1] & 0xFF

    @property
    def bits(self) -> int:
        """The size of one lane."""
        return _core.parse_dtype(self)[1] >> 8 & 0xFF

    @property
    def lanes(self) -> int:
        """The length of a vector, which is negative if it is scalable."""
        return ((_core.parse_dtype(self)[1] >> 16) ^ 0x8000) - 0x8000


class Device(str):
    """A device, such as "cpu:0" or "cuda:1". It is its canonical name."""

    __slots__ = ()
    __module__ = "noderef"

    def __new__(cls, name: str) -> Device:
        return _core.parse_device(name)[0]


class Pointer(int):
    """An address. A plain int is never taken for one."""

    __slots__ = ()
    __module__ = "noderef"

    def __repr__(self) -> str:
        return f"Pointer({self:#x})"


def _is_instance(value: object, module: str, *classes: str) -> bool:
    """A value cannot come from a module that is not imported, so this imports none."""
    found = sys.modules.get(module)
    return found is not None and isinstance(value, tuple(getattr(found, name) for name in classes))


def _simplify_numpy(value: Any, wants_array: bool) -> object:
    numpy = sys.modules["numpy"]
    if isinstance(value, numpy.ndarray):
        return value.tolist() if wants_array else value
    if isinstance(value, numpy.dtype):
        return DType(value.name)
    if isinstance(value, type) and issubclass(value, numpy.generic):
        return DType(numpy.dtype(value).name)
    if isinstance(value, numpy.generic):
        return float(value) if isinstance(value, numpy.floating) else value.item()
    return value


def simplify(value: Any, wants_array: bool, wants_enum: bool) -> object:
    """A plain value that means the same, or `value` itself. The extension handles the rest."""
    if _is_instance(value, "enum", "Enum") and (wants_enum or not isinstance(value, (int, str))):
        return value.name if wants_enum else value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return int.__int__(value)
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, Mapping):
        return dict(value)
    is_buffer = isinstance(value, (bytearray, memoryview)) or _is_instance(value, "array", "array")
    if isinstance(value, Sequence) and (wants_array or not is_buffer):
        return list(value)
    if _is_instance(value, "ctypes", "c_void_p", "_Pointer", "_CFuncPtr"):
        ctypes = sys.modules["ctypes"]
        return Pointer(ctypes.cast(value, ctypes.c_void_p).value or 0)
    return _simplify_numpy(value, wants_array) if "numpy" in sys.modules else value
