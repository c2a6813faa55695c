"""Describes a Python function's parameters to the runtime."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from noderef import _core, errors
from noderef._annotations import Spec, Translator
from noderef._builtins import VARIADIC
from noderef._classes import HAS_DEFAULT


def _spec_or_any(translator: Translator, annotation: object) -> Spec:
    try:
        return translator.spec(annotation)
    except (NameError, errors.TypeError):
        return Spec("any")


def _accepts_default(spec: Spec, default: object) -> bool:
    try:
        _core.declare_function(print, "", "", [_row("trial", spec, default)], "any", 0)
    except errors.Error:
        return False
    return True


def _row(name: str, spec: Spec, default: object) -> _core.FieldRow:
    flags, default = (0, None) if default is inspect.Parameter.empty else (HAS_DEFAULT, default)
    size = spec.size or 0
    return (name, spec.text, "", flags, default, None, None, spec.choices, size, size, None)


def _adapt(
    function: Callable[..., Any], declared: list[tuple[inspect.Parameter, Spec]]
) -> Callable[..., Any]:
    """The runtime passes every argument by position, and an enum by its name."""
    names = [param.name for param, _ in declared if param.kind is param.KEYWORD_ONLY]
    if not names and all(spec.decode is None for _, spec in declared):
        return function
    first, count = len(declared) - len(names), len(declared)

    def adapted(*args: object) -> object:
        pairs = zip(declared, args, strict=False)
        values = [spec.decode(value) if spec.decode else value for (_, spec), value in pairs]
        keywords = dict(zip(names, values[first:], strict=True))
        return function(*values[:first], *args[count:], **keywords)

    return adapted


def declare_function(name: str, function: Callable[..., Any]) -> _core.Function:
    doc = inspect.getdoc(function) or ""
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some built-in functions have none.
        return _core.declare_function(function, name, doc, [], "any", VARIADIC)
    translator = Translator(name, getattr(inspect.unwrap(function), "__globals__", {}), {})
    declared = []
    flags = 0
    for param in signature.parameters.values():
        if param.kind in (param.VAR_POSITIONAL, param.VAR_KEYWORD):
            # Positions past this one belong to *args, so what follows keeps its default.
            flags = VARIADIC if param.kind is param.VAR_POSITIONAL else 0
            break
        spec = _spec_or_any(translator, param.annotation)
        spec = spec if _accepts_default(spec, param.default) else Spec("any")
        if not _accepts_default(spec, param.default):
            # Only Python can supply this default, so from here on arguments pass as they come.
            flags = 0 if param.kind is param.KEYWORD_ONLY else VARIADIC
            break
        declared.append((param, spec))
    returns = signature.return_annotation
    result = "none" if returns in (None, "None") else _spec_or_any(translator, returns).text
    rows = [_row(param.name, spec, param.default) for param, spec in declared]
    return _core.declare_function(_adapt(function, declared), name, doc, rows, result, flags)
