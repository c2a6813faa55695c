"""The Python column of the table of interfaces. See interfaces.py."""

import statistics
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import noderef as nr
from noderef import ops

ROUNDS = 15
CALLS = 2000


def time(row: str, body: Callable[[], object], calls: int = 1) -> None:
    print(row, statistics.median(timeit.repeat(body, number=calls, repeat=ROUNDS)) * 1e9, sep="\t")


def main() -> None:
    key = "relay.attrs.Conv2DAttrs"
    conv = nr.make(key, groups=4)
    attribute = nr.make("ops.Int64Attribute", value=7)
    sharding = nr.function("relax.distributed.Sharding")
    builder = ops.Builder()
    time("construct", lambda: nr.make(key, groups=4), CALLS)
    time("read", lambda: conv.groups, CALLS)
    time("replace", lambda: nr.replace(conv, groups=2), CALLS)
    time("call", lambda: sharding(1), CALLS)
    time("uniquing", lambda: nr.make("ops.Int64Attribute", value=7) is attribute, CALLS)
    time("builder", lambda: builder.build("demo.op"), CALLS)

    graph, twin, changed = (nr.load(f"{name}.json") for name in ("graph", "graph", "changed"))
    fresh = [nr.load("graph.json") for _ in range(ROUNDS)]
    unhashed = iter(fresh)
    time("walk", lambda: sum(1 for _ in nr.walk(graph)))
    time("rewrite", lambda: nr.rewrite(graph, lambda _: 1, of=nr.node_class("IntImm")))
    time("diff", lambda: nr.diff(graph, changed))
    time("equal", lambda: nr.equal(graph, twin))
    time("hash", lambda: nr.structural_hash(next(unhashed)))
    time("print", lambda: str(graph))
    for form in ("graph", "tree", "tvm-ffi", "paddle", "tvm"):
        if not Path(f"{form}.json").exists():
            continue
        text = Path(f"{form}.json").read_text(encoding="utf-8")
        time(f"load {form}", partial(nr.loads, text))
        if form != "tvm":
            time(f"save {form}", partial(nr.dumps, nr.loads(text), format=form))


if __name__ == "__main__":
    main()
