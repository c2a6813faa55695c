"""@node: declares a type from a class statement.

The decorator returns the type's one class, and not the statement's: that has a __dict__, and when a
notebook cell runs again, the nodes and the subclasses that exist must get the new methods too.
"""

from __future__ import annotations

import inspect
import sys
import typing
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from noderef import _classes, _core, errors
from noderef._annotations import Spec, Translator
from noderef._classes import MISSING, postponed, waiting
from noderef._core import Node
from noderef._members import Hooks, replace_members, set_hooks
from noderef._pickling import declaring_modules

if typing.TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda decorator: decorator


C = TypeVar("C", bound=type)

# For each postponed key, its module and the classes that were declared there since, by name.
_later: dict[str, tuple[str, dict[str, type]]] = {}


@dataclass(frozen=True)
class _Options:
    default: object = MISSING
    doc: str = ""
    flags: int = 0
    min: float | None = None
    max: float | None = None
    choices: Iterable[object] | None = None
    min_size: int = 0
    max_size: int | None = None
    was: str | None = None
    spec: str | None = None

    def row(self, name: str, spec: Spec) -> _core.FieldRow:
        required = self.default is MISSING
        choices = spec.choices if self.choices is None else tuple(self.choices)
        return (
            name,
            spec.text,
            self.doc,
            self.flags | (0 if required else _classes.HAS_DEFAULT),
            None if required else self.default,
            self.min,
            self.max,
            choices,
            spec.size or self.min_size,
            spec.size or self.max_size or 0,
            self.was,
        )


def field(
    *,
    default: Any = MISSING,
    doc: str = "",
    min: float | None = None,
    max: float | None = None,
    choices: Iterable[object] | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    ignored: bool = False,
    binds: bool = False,
    defines: bool = False,
    was: str | None = None,
    spec: str | None = None,
) -> Any:
    """Describes a field in a class under @node.

    `min`, `max` and `choices` restrict a value, or the items of a list, and the sizes restrict its
    length. An `ignored` field is left out of equality and hashing. A field `binds` the variables
    in it for the later fields of its node, or `defines` them until the enclosing scope node ends.
    `was` is its name in older files. `spec`, such as "Array<demo.Expr>", overrides the annotation.
    """
    if max_size is not None and max_size < 1:
        raise errors.ValueError(f"max_size must be at least 1, not {max_size}")
    flags = ignored * _classes.IGNORED | binds * _classes.BINDS | defines * _classes.DEFINES
    choices = None if choices is None else tuple(choices)
    return _Options(default, doc, flags, min, max, choices, min_size, max_size, was, spec)


def _annotations_of(python: type) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        return get_annotations(python, format=Format.FORWARDREF)
    else:
        return inspect.get_annotations(python)


def _key_of(python: type) -> str | None:
    """The key of a class that has a type or is waiting for one."""
    if key := _classes.waiting_key(python):
        return key
    has_type = python is Node or (issubclass(python, Node) and "__match_args__" in vars(python))
    return _classes.type_key(python) if has_type else None


def _parent_of(key: str, source: type) -> str:
    ancestors = [base for base in source.__mro__[1:] if _key_of(base) is not None] or [Node]
    for base in source.__mro__[1:]:
        if base in ancestors and not issubclass(ancestors[0], base):
            names = f"{ancestors[0].__name__} and {base.__name__}"
            raise errors.TypeError(f"{key} can have one parent, but derives from {names}")
        if base not in ancestors and issubclass(base, Node) and _annotations_of(base):
            raise errors.TypeError(f"{key} derives from {base.__name__}, which needs @node too")
    return _key_of(ancestors[0]) or "Node"


@dataclass
class _Declaration:
    key: str
    source: type
    flags: int
    was: str | None
    retired: list[str]
    hooks: Hooks
    local_names: dict[str, Any]

    def start(self) -> type[Node]:
        for name in ("__init__", "__new__"):
            if name in vars(self.source):
                raise errors.TypeError(
                    f"{self.key} cannot define {name}, since every language constructs it. Check "
                    "fields in __verify__, and write other constructors as class methods"
                )
        self.parent = _parent_of(self.key, self.source)
        if self.parent == self.key:
            raise errors.TypeError(f"{self.source.__name__} has its parent's key, {self.key}")
        self.bases = tuple(base for base in self.source.__bases__ if base is not object)
        if not issubclass(self.source, Node):
            self.bases += (Node,)
        if _core.has_type(self.key):
            self.python = _core.node_class(self.key)
        elif self.key in waiting:
            self.python = waiting[self.key]
        else:
            kept = {k: v for k, v in vars(self.source).items() if k == "__orig_bases__"}
            metaclass: Any = type(self.source)
            self.python = metaclass(self.source.__name__, self.bases, {"__slots__": (), **kept})
        for module, names in list(_later.values()):
            if module == self.source.__module__:
                names.setdefault(self.source.__name__, self.python)
        self.later_names: dict[str, type] = {}
        waiting[self.key] = self.python
        try:
            self.finish()
        except NameError:
            _later[self.key] = (self.source.__module__, self.later_names)
            postponed[self.key] = self.finish
        _classes.finish_declarations()
        return self.python

    def finish(self) -> None:
        """Registers the type. It goes on waiting only after a NameError."""
        try:
            self._register()
        except NameError:
            raise
        except BaseException:
            self._stop_waiting()
            raise
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        for table in (waiting, postponed, _later):
            table.pop(self.key, None)

    def _register(self) -> None:
        fields = self._fields()
        if self.parent in waiting:
            raise NameError(
                f"{self.key} waits for its parent {self.parent}, which names a later class"
            )
        self._refuse_hidden_fields()
        doc = inspect.cleandoc(self.source.__doc__ or "")
        rows = [options.row(name, spec) for name, (options, spec) in fields.items()]
        try:
            index = _core.register_type(
                self.key, self.parent, doc, self.flags, rows, self.was, self.retired
            )
        except errors.ConflictError as error:
            if not _core.has_type(self.key):
                raise
            advice = "A registered type cannot change: use another key, or restart Python"
            raise errors.ConflictError(f"{error}. {advice}") from None
        _core.class_at(index)
        decoders = {name: spec.decode for name, (_, spec) in fields.items()}
        replace_members(self.python, self.source, self.bases, decoders)
        set_hooks(self.python, self.source, self.hooks)
        if self.source.__module__ not in ("__main__", "__mp_main__"):
            declaring_modules[self.key] = self.source.__module__

    def _refuse_hidden_fields(self) -> None:
        """Python would read such a member, while the node holds and saves something else."""
        parent = _core.node_class(self.parent)
        for name in getattr(parent, "__match_args__", ()):
            if getattr(self.source, name) is not getattr(parent, name):
                raise errors.TypeError(
                    f"{self.key} cannot override the field '{name}' that it inherits"
                )

    def _fields(self) -> dict[str, tuple[_Options, Spec]]:
        members, annotations = vars(self.source), _annotations_of(self.source)
        module = getattr(sys.modules.get(self.source.__module__), "__dict__", {})
        names = ChainMap(
            {self.source.__name__: self.python},
            {name: member for name, member in members.items() if isinstance(member, type)},
            self.local_names,
            module,
            self.later_names,
        )
        translator = Translator(self.key, module, names)
        for name, member in members.items():
            if isinstance(member, _Options) and name not in annotations:
                raise errors.TypeError(f"{self.key}, field '{name}': it needs an annotation")
        fields = {}
        for name, annotation in annotations.items():
            given = members.get(name, MISSING)
            options = given if isinstance(given, _Options) else _Options(default=given)
            try:
                if options.spec is not None:
                    fields[name] = (options, Spec(options.spec))
                    continue
                annotation = translator.evaluate(annotation)
                if (typing.get_origin(annotation) or annotation) is not typing.ClassVar:
                    fields[name] = (options, translator.spec(annotation))
            except (NameError, errors.TypeError) as error:
                raise type(error)(f"{self.key}, field '{name}': {error}") from None
        return fields


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(
    key: str,
    *,
    abstract: bool = False,
    variable: bool = False,
    uniqued: bool = False,
    scope: bool = False,
    was: str | None = None,
    retired: Sequence[str] = (),
    verify: Callable[[Any], object] | None = None,
    upgrade: Callable[[Any], object] | None = None,
) -> Callable[[C], C]:
    """A class decorator that registers a node type, whose fields are the class's annotations.

    An `abstract` type cannot be constructed. A `variable` compares by identity, or through a
    binding. Equal values of a `uniqued` type are one node. A `scope` ends the variables that
    fields below it define. `was` is the key in older files, and `retired` lists fields that they
    have and that loading drops. `verify` and `upgrade` stand for `__verify__` and `__upgrade__`.
    """
    if not isinstance(key, str):
        raise errors.TypeError('node needs a type key: @node("demo.Add")')
    flags = abstract * _classes.ABSTRACT | variable * _classes.VARIABLE
    flags |= uniqued * _classes.UNIQUED | scope * _classes.SCOPE
    names = [retired] if isinstance(retired, str) else list(retired)

    def decorate(source: C) -> C:
        frame = sys._getframe(1)
        local_names = frame.f_locals if frame.f_locals is frame.f_globals else dict(frame.f_locals)
        declaration = _Declaration(
            key, source, flags, was, names, Hooks(verify, upgrade), local_names
        )
        return typing.cast(C, declaration.start())

    return decorate
