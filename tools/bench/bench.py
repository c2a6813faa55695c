"""Runs the benchmarks, prints their tables, and can rewrite the speed page from that one run."""

import argparse
import json
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from chart import chart
from report import Row, tables

HERE = Path(__file__).resolve().parent
DOCS = HERE.parents[1] / "docs"
PARTS = ["cpp", "python", "rust", "go", "ops", "compile", "interfaces", "scale"]
MARKER = "<!-- tools/dev bench --write replaces everything below this line. -->\n"


def measure(part: str, build: str, row_filter: str) -> list[Row]:
    print(f"Timing {part}", file=sys.stderr)
    output = subprocess.check_output([HERE / part / "run", build, row_filter], text=True)
    return [json.loads(line) for line in output.splitlines()]


def machine() -> str:
    def first_line(*command: str) -> str:
        return subprocess.check_output(command, text=True).splitlines()[0]

    cpus = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(": ")[2] for line in cpus if line.startswith("model name")]
    versions = [
        f"g++ {first_line('g++', '-dumpfullversion')}",
        first_line(sys.executable, "--version"),
        " ".join(first_line("rustc", "--version").split()[:2]),
        first_line("go", "env", "GOVERSION"),
        *(f"{name} {version(name)}" for name in ("apache-tvm-ffi", "nanobind", "cffi")),
    ]
    cores = f"{len(models)} cores of an {models[0]}" if models else platform.machine()
    return f"Measured on {cores}, with {', '.join(versions)}."


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    parser.add_argument("build", help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; the default is all")
    parser.add_argument("--rows", default="", help="only the rows whose names contain this")
    parser.add_argument("--write", action="store_true", help="rewrite docs/speed.md and its chart")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    if args.write and (args.parts or args.rows):
        parser.error("--write needs a run of everything")

    rows = [row for part in args.parts or PARTS for row in measure(part, args.build, args.rows)]
    Path(args.build, "bench.json").write_text(json.dumps(rows, indent=1))
    text = f"{machine()}\n\n{tables(rows)}"
    print(text)
    if args.write:
        page = DOCS / "speed.md"
        page.write_text(f"{page.read_text().partition(MARKER)[0]}{MARKER}\n{text}")
        (DOCS / "speed.svg").write_text(chart(rows))


if __name__ == "__main__":
    main()
