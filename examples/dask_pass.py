"""Spreads a pass over a Dask cluster, and runs it once for functions that are the same.

Dask runs one task for each key. A structural hash as the key makes functions that differ only in
the names of their variables one task, whichever client submits them.
"""

from collections.abc import Mapping

from distributed import Client, LocalCluster

import noderef as nr


@nr.node("calc.Expr", abstract=True)
class Expr(nr.Node):
    pass


@nr.node("calc.Int")
class Int(Expr):
    value: int


@nr.node("calc.Var", variable=True)
class Var(Expr):
    name: str = nr.field(ignored=True)


@nr.node("calc.Add")
class Add(Expr):
    a: Expr
    b: Expr


@nr.node("calc.Function")
class Function(nr.Node):
    param: Var = nr.field(binds=True)
    body: Expr


def fold(node: Expr) -> Expr:
    match node:
        case Add(Int(a), Int(b)):
            return Int(a + b)
    return node


def fold_all(client: Client, module: Mapping[str, Function]) -> dict[str, Function]:
    futures = {
        name: client.submit(
            nr.rewrite, function, fold, key=f"fold-{nr.structural_hash(function):x}"
        )
        for name, function in module.items()
    }
    print(f"{len(module)} functions, {len({future.key for future in futures.values()})} tasks")
    return dict(client.gather(futures))


def add_up_to(last: int, name: str) -> Function:
    total: Expr = Int(0)
    for term in range(1, last + 1):
        total = Add(total, Int(term))
    param = Var(name)
    return Function(param, Add(param, total))


def main() -> None:
    module = {f"f{index}": add_up_to(10 ** (2 + index % 3), f"x{index}") for index in range(12)}
    local = LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with local, Client(local) as client:
        folded = fold_all(client, module)
    assert folded == {name: nr.rewrite(function, fold) for name, function in module.items()}
    print(nr.walk(folded["f2"], of=Int)[0].value)


if __name__ == "__main__":
    main()
