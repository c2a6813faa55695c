"""Turns Python annotations into specs, such as "Array<i64>?"."""

from __future__ import annotations

import collections.abc as abc
import enum
import typing
from dataclasses import dataclass, replace
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias

from noderef import _core, errors
from noderef._classes import type_key, waiting_key
from noderef._scalars import Device, DType, Pointer


@dataclass(frozen=True)
class Spec:
    text: str
    choices: tuple[object, ...] | None = None
    size: int | None = None
    # Turns what the runtime holds into what the annotation promises, if those differ.
    decode: abc.Callable[[Any], Any] | None = None


i8: TypeAlias = Annotated[int, Spec("i8")]
i16: TypeAlias = Annotated[int, Spec("i16")]
i32: TypeAlias = Annotated[int, Spec("i32")]
i64: TypeAlias = Annotated[int, Spec("i64")]
u8: TypeAlias = Annotated[int, Spec("u8")]
u16: TypeAlias = Annotated[int, Spec("u16")]
u32: TypeAlias = Annotated[int, Spec("u32")]
u64: TypeAlias = Annotated[int, Spec("u64")]
f32: TypeAlias = Annotated[float, Spec("f32")]
f64: TypeAlias = Annotated[float, Spec("f64")]

_PLAIN: dict[object, str] = {
    bool: "bool",
    int: "i64",
    float: "f64",
    str: "str",
    bytes: "Bytes",
    object: "any",
    Any: "any",
    DType: "dtype",
    Device: "device",
    Pointer: "pointer",
    abc.Callable: "Function",
}


def _unchanged(value: object) -> object:
    return value


class Translator:
    """Raises NameError for a name that is not defined yet, and TypeError for what has no spec."""

    def __init__(self, owner: str, module: dict[str, Any], names: abc.Mapping[str, Any]) -> None:
        self._prefix = owner[: owner.rfind(".") + 1]
        self._module = module
        self._names = names

    def evaluate(self, annotation: Any) -> Any:
        while isinstance(annotation, (str, typing.ForwardRef)):
            text = annotation if isinstance(annotation, str) else annotation.__forward_arg__
            annotation = eval(text, self._module, self._names)
        return annotation

    def spec(self, annotation: Any) -> Spec:
        annotation = self.evaluate(annotation)
        origin, args = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
        if origin is Annotated:
            return next((arg for arg in args if isinstance(arg, Spec)), None) or self.spec(args[0])
        if origin is typing.Final and args:
            return self.spec(args[0])
        if origin is typing.Union or origin is UnionType:
            return self._union([self.evaluate(arg) for arg in args])
        if origin is typing.Literal:
            return self._literal(args)
        if origin is tuple and args and args[-1] is not Ellipsis:
            return self._fixed_tuple(args)
        if origin in (list, tuple, abc.Sequence, _core.Array):
            return self._array(self.spec(args[0] if args else Any))
        if origin in (dict, abc.Mapping, _core.Map):
            return self._map(*map(self.spec, args or (Any, Any)))
        if isinstance(origin, type) and issubclass(origin, enum.Enum):
            return self._enum(origin)
        if isinstance(origin, type) and issubclass(origin, _core.Object):
            return Spec(waiting_key(origin) or type_key(origin))
        if isinstance(origin, abc.Hashable) and origin in _PLAIN:
            return Spec(_PLAIN[origin])
        if isinstance(annotation, typing.NewType):
            return self.spec(annotation.__supertype__)
        if type(annotation).__name__ == "TypeAliasType":
            return self.spec(annotation.__value__)
        hint = " Use noderef.Tensor." if getattr(origin, "__name__", "") == "ndarray" else ""
        raise errors.TypeError(f"a field cannot be a {annotation!r}.{hint}")

    def _union(self, members: list[Any]) -> Spec:
        others = [member for member in members if member not in (None, NoneType)]
        if len(others) != 1:
            raise errors.TypeError(
                "a union can only add None to one type. Use a common base class, or Any"
            )
        return self._optional(self.spec(others[0]))

    def _optional(self, spec: Spec) -> Spec:
        if spec.text == "any" or spec.text.endswith("?"):
            return spec
        decode = spec.decode
        return replace(
            spec,
            text=spec.text + "?",
            decode=decode and (lambda value: None if value is None else decode(value)),
        )

    def _literal(self, values: tuple[object, ...]) -> Spec:
        choices = tuple(value for value in values if value is not None)
        kinds = {type(choice) for choice in choices}
        if len(kinds) != 1:
            return Spec("any", values)
        spec = replace(self.spec(kinds.pop()), choices=choices)
        return spec if len(choices) == len(values) else self._optional(spec)

    def _array(self, item: Spec) -> Spec:
        if item.size is not None:
            raise errors.TypeError("a tuple of fixed length cannot be an item. Use tuple[T, ...]")
        decode = item.decode
        return Spec(
            f"Array<{item.text}>",
            item.choices,
            decode=decode and (lambda items: tuple(map(decode, items))),
        )

    def _fixed_tuple(self, annotations: tuple[Any, ...]) -> Spec:
        items = [self.spec(annotation) for annotation in annotations]
        if len({(item.text, item.choices) for item in items}) != 1:
            raise errors.TypeError("a tuple's items must have one type. Declare a node for a pair")
        return replace(self._array(items[0]), size=len(items))

    def _map(self, key: Spec, value: Spec) -> Spec:
        if any(part.choices is not None or part.size is not None for part in (key, value)):
            raise errors.TypeError("a dict cannot hold a Literal or a tuple of fixed length")
        spec = Spec(f"Map<{key.text},{value.text}>")
        if key.decode is None and value.decode is None:
            return spec
        of_key, of_value = key.decode or _unchanged, value.decode or _unchanged
        return replace(spec, decode=lambda held: {of_key(k): of_value(v) for k, v in held.items()})

    def _enum(self, python: type[enum.Enum]) -> Spec:
        numbered = all(type(item.value) is int and abs(item.value) < 2**31 for item in python)
        members = (f"{item.name}={item.value}" if numbered else item.name for item in python)
        text = f"Enum<{self._prefix}{python.__name__}:{','.join(members)}>"
        return Spec(text, decode=python.__members__.__getitem__)
