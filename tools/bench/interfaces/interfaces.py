"""Times each feature through each interface. The arguments are the build and a row filter.

A worker runs in a folder of input files and prints "FEATURE<TAB>NANOSECONDS" lines: the time of
2000 single operations, or of one operation on a whole file.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import noderef as nr

CALLS = 2000
SINGLE = {"construct", "read", "replace", "call", "uniquing", "builder"}
CORPUS = {"paddle": "paddle/slanet.json", "tvm": "tvm/relay_resnet18.json"}
COMMANDS = {
    "construct": "new relay.attrs.Conv2DAttrs groups=4",
    "read": "get graph.json .dtype",
    "call": "call relax.distributed.Sharding 1",
    "walk": "stats graph.json",
    "diff": "diff graph.json changed.json",
    "equal": "diff graph.json graph.json",
    "hash": "hash graph.json",
    "print": "show graph.json",
    **{f"load {form}": f"check {form}.json" for form in ("graph", "tree", "tvm-ffi", *CORPUS)},
    **{f"save {form}": f"convert graph.json --to {form}" for form in ("graph", "tree", "tvm-ffi")},
    "save paddle": "convert paddle.json --to paddle",
}


def tree(first: int, leaves: int) -> object:
    if leaves == 1:
        return nr.make("IntImm", value=first)
    half = leaves // 2
    return nr.make("tir.Add", a=tree(first, half), b=tree(first + half, leaves - half))


def write_inputs() -> dict[str, int]:
    """Returns how many nodes each format's file has."""
    graph = tree(10, 5000)
    for form in ("graph", "tree", "tvm-ffi"):
        nr.save(graph, f"{form}.json", format=form)
    leaf = next(iter(nr.walk(graph)))
    nr.save(nr.substitute(graph, {leaf: 5}), "changed.json")
    if corpus := os.environ.get("NODEREF_CORPUS"):
        for form, name in CORPUS.items():
            shutil.copyfile(Path(corpus, name), f"{form}.json")
    return {path.stem: len(list(nr.walk(nr.load(path)))) for path in Path().glob("*.json")}


def report(row: str, column: str, value: float) -> None:
    print(json.dumps({"table": "Interfaces", "row": row, "column": column, "ours": value}))


def main() -> None:
    build = Path(sys.argv[1])
    workers: dict[str, list[str | Path]] = {
        "C and C++": [build / "tools/bench/interfaces/worker"],
        "Python": [sys.executable, Path(__file__).resolve().with_name("worker.py")],
        "Rust": [build / "rust/release/examples/interfaces"],
        "Go": [build / "go-interfaces"],
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        nodes = write_inputs()
        measured = set()
        for column, worker in workers.items():
            for line in subprocess.check_output(worker, text=True).splitlines():
                row, time = line.split("\t")
                count = CALLS if row in SINGLE else nodes.get(row.split()[-1], nodes["graph"])
                if sys.argv[2] in row:
                    measured.add(row)
                    report(row, column, float(time) / count)
        for row in filter(measured.__contains__, COMMANDS):
            command = [str(build / "tools/cli/noderef"), *COMMANDS[row].split()]
            run = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=False)
            if run().returncode != (1 if row == "diff" else 0):
                sys.exit(f"noderef {COMMANDS[row]} failed")
            report(row, "CLI, ms", statistics.median(timeit.repeat(run, number=1, repeat=9)) * 1e3)


if __name__ == "__main__":
    main()
