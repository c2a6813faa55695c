"""The types that the tests share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import noderef as nr


@nr.node("py.Expr", abstract=True)
class Expr(nr.Node):
    pass


@nr.node("py.Int")
class Int(Expr):
    value: int


@nr.node("py.Var", variable=True)
class Var(Expr):
    name: str = nr.field(ignored=True)


@nr.node("py.Add")
class Add(Expr):
    """The sum of two expressions."""

    a: Expr = nr.field(doc="The left side.")
    b: Expr


@nr.node("py.Let")
class Let(Expr):
    var: Var = nr.field(binds=True)
    value: Expr
    body: Expr


@nr.node("py.Box")
class Box(nr.Node):
    value: Any = None


@nr.node("py.Unique", uniqued=True)
class Unique(nr.Node):
    value: float


@nr.node("py.Conv")
class Conv(nr.Node):
    strides: Sequence[int] = (1, 1)
    groups: nr.i32 = nr.field(default=1, min=1)
    layout: Literal["NCHW", "NHWC"] = "NCHW"
    dtype: nr.DType = "float32"
    weight: nr.Tensor | None = None
