"""Times the Python package beside tvm-ffi, nanobind, ctypes and cffi.

Usage: rows.py DIRECTORY_OF_THE_BUILT_SIDES [ROW_FILTER]
"""

import ctypes
import json
import pickle
import statistics
import subprocess
import sys
import threading
import timeit
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cffi
import nanobind_peer
import tvm_ffi

import noderef as nr

Names = dict[str, Any]

ROUNDS = 7
ROUND_SECONDS = 0.008
FUNCTIONS = ("nop", "add", "value_of", "count", "fail", "repeat")
NEAR = 1 / 1.15
TREE_LEVELS = 14
TREE_NODES = 2 ** (TREE_LEVELS + 1) - 1


@dataclass(frozen=True)
class Row:
    name: str
    statement: str
    check: str  # Of `result`, the statement's value.
    targets: dict[str, float | None]
    operations: int = 1  # How many one statement stands for.
    by_position: str | None = None  # For tvm-ffi, whose fastest route takes no keywords.


def both(tvm_ffi_target: float) -> dict[str, float | None]:
    return {"tvm-ffi": tvm_ffi_target, "nanobind": NEAR}


ROWS = [
    Row("call nop", "nop()", "result is None", both(2)),
    Row("call add", "add(1, 2)", "result == 3", both(2)),
    Row("call with a node", "value_of(leaf)", "result == 7", both(2)),
    Row("read an int field", "leaf.value", "result == 7", both(1.5)),
    Row("read a node field", "pair.a", "result.value == 7", both(2)),
    Row("read a node field that Python does not hold", "pair.b", "result.value == 9", both(2)),
    Row("read an 8-byte string field", "leaf.name", "result == 'weight_0'", both(2)),
    Row("construct Add(a, b)", "Add(leaf, other)", "result.a.value == 7", both(2)),
    Row(
        "construct Conv2DAttrs, 5 keywords",
        "Conv(strides=two, padding=four, dilation=two, groups=4, data_layout='NHWC')",
        "result.groups == 4",
        both(4),
        by_position="Conv(two, four, two, 4, 'NHWC')",
    ),
    Row("pass a list of 100 ints", "count(hundred)", "result == 100", both(4)),
    Row("iterate 100 ints", "sum(ints)", "result == 4950", {"tvm-ffi": 25}),
    Row("iterate 100 nodes", "all(nodes)", "result and len(nodes) == 100", {"tvm-ffi": 25}),
    Row("callback from C++", "repeat(identity, 1024)", "result == 65024", both(3), 1024),
    Row("exception from C++", "caught(fail)", "'refused' in str(result)", both(15)),
    Row("pickle, per node", "dumps(tree)", "result == pickled", {"tvm-ffi": 10}, TREE_NODES),
    Row("unpickle, per node", "loads(pickled)", "result.b.b.a", {"tvm-ffi": 10}, TREE_NODES),
    Row("call cos by signature", "cos(0.0)", "result == 1", {"ctypes": 2, "cffi": 1}),
]


def caught(function: Any) -> ValueError | None:
    try:
        function()
    except ValueError as error:
        return error
    return None


def our_names(built: Path) -> Names:
    nr.load_plugin(built / "libours.so")
    return {
        **{name: nr.function(f"bench.{name}") for name in FUNCTIONS},
        **{name: nr.node_class(f"bench.{name}") for name in ("Leaf", "Add")},
        "Conv": nr.node_class("relay.attrs.Conv2DAttrs"),
        "Array": nr.Array,
        "cos": nr.c_function("libm.so.6", "double cos(double)"),
    }


def tvm_ffi_names(built: Path) -> Names:
    """Its fastest route: plain functions that keep the interpreter lock, also to construct."""
    ctypes.CDLL(str(built / "libtvm_ffi_peer.so"))
    names: Names = {"Array": tvm_ffi.Array}
    for name in ("Leaf", "Add", "Conv"):
        # Pickle finds a class by its module and its name.
        globals()[name] = type(name, (tvm_ffi.Object,), {"__module__": __name__})
        tvm_ffi.register_object(f"bench.{name}")(globals()[name])
    for name in (*FUNCTIONS, "Leaf", "Add", "Conv"):
        names[name] = tvm_ffi.get_global_func(f"bench.{name}")
        names[name].release_gil = False
    return names


def with_inputs(names: Names) -> Names:
    leaf, add = names["Leaf"], names["Add"]
    names.update(leaf=leaf(7, "weight_0"), other=leaf(8, ""), two=[2, 2], four=[1, 1, 1, 1])
    with_native_b = names.get("with_native_b", lambda a, b: add(a, leaf(b, "")))
    names.update(pair=with_native_b(names["leaf"], 9), hundred=list(range(100)))
    names.update(
        identity=lambda value: value, caught=caught, dumps=pickle.dumps, loads=pickle.loads
    )
    if "Array" in names:
        level = [leaf(index, "") for index in range(2**TREE_LEVELS)]
        names.update(ints=names["Array"](range(100)), nodes=names["Array"](level[:100]))
        while len(level) > 1:
            level = list(map(add, level[::2], level[1::2]))
        names.update(tree=level[0], pickled=pickle.dumps(level[0]))
    return names


def c_peers() -> dict[str, Names]:
    by_ctypes = ctypes.CDLL("libm.so.6").cos
    by_ctypes.argtypes, by_ctypes.restype = [ctypes.c_double], ctypes.c_double
    ffi = cffi.FFI()
    ffi.cdef("double cos(double);")
    library = ffi.dlopen("libm.so.6")
    return {"ctypes": {"cos": by_ctypes}, "cffi": {"cos": library.cos, "library": library}}


def report(row: str, unit: str, times: dict[str, list[float]], peer: str, target: Any) -> None:
    ours, theirs = (round(statistics.median(times[side]), 2) for side in ("ours", peer))
    line = {"section": "Python", "row": row, "unit": unit, "ours": ours, "peer": theirs}
    print(json.dumps({**line, "peer_name": peer, "target": target}), flush=True)


def time_row(row: Row, sides: dict[str, Names]) -> None:
    timers = {}
    for side in ("ours", *row.targets):
        statement = row.by_position if side == "tvm-ffi" and row.by_position else row.statement
        if not eval(row.check, {**sides[side], "result": eval(statement, sides[side])}):
            sys.exit(f"{row.name}: {side} gave a wrong result")
        # Ten in a row hide the cost of the loop.
        copies = 10 if row.operations == 1 else 1
        timer = timeit.Timer(";".join([statement] * copies), globals=sides[side])
        turns = 1
        while timer.timeit(turns) < ROUND_SECONDS:
            turns *= 2
        timers[side] = (timer, turns, turns * copies * row.operations)
    times: dict[str, list[float]] = {side: [] for side in timers}
    for _ in range(ROUNDS):
        for side, (timer, turns, operations) in timers.items():
            times[side].append(timer.timeit(turns) * 1e9 / operations)
    for peer, target in row.targets.items():
        report(row.name, "ns", times, peer, target)


def time_import(row: str) -> None:
    program = "from time import perf_counter as now; t = now(); import {}; print(now() - t)"
    times: dict[str, list[float]] = {"ours": [], "tvm-ffi": []}
    for _ in range(ROUNDS):
        for side, module in (("ours", "noderef.ir"), ("tvm-ffi", "tvm_ffi")):
            seconds = subprocess.check_output([sys.executable, "-c", program.format(module)])
            times[side].append(float(seconds) * 1e3)
    report(row, "ms", times, "tvm-ffi", 5)


def main(built: str, wanted: str = "") -> None:
    # With a second thread, nobody gets single-threaded shortcuts.
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    sides = {
        "ours": with_inputs(our_names(Path(built))),
        "tvm-ffi": with_inputs(tvm_ffi_names(Path(built))),
        "nanobind": with_inputs(dict(vars(nanobind_peer))),
        **c_peers(),
    }
    for row in ROWS:
        if wanted in row.name:
            time_row(row, sides)
    if wanted in (row_name := "import, with the ir types"):
        time_import(row_name)


if __name__ == "__main__":
    main(*sys.argv[1:])
