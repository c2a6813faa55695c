"""Compares the C ABI of a build with the committed baseline.

The baseline has one fact a line: an exported symbol with its type, a struct's size, a member's
offset and type, or a constant. A fact that is gone breaks clients. A new one only needs recording.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BASELINE = Path(__file__).with_name("abi-baseline.txt")
INCLUDES = '#include "noderef/c_api.h"\n#include "noderef/ir/load.h"\n'
CLANG = ["clang", "-std=c99", f"-I{ROOT}/runtime/include", f"-I{ROOT}/ir/include", "-xc", "-"]

# Members may be appended to these: they start with their size, or only the runtime makes them.
EXTENSIBLE = re.compile(r"nr_(\w+_desc|plugin|type|field|function|spec|tensor|handle)")
# These change with every minor version.
UNSTABLE = {"NR_ABI_MINOR", "NR_ABI_VERSION", "NR_HOOK_COUNT"}

Declaration = dict[str, Any]


def output(command: list[str], source: str = "") -> str:
    return subprocess.run(
        command, input=source, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def children(declaration: Declaration, kind: str) -> list[Declaration]:
    return [child for child in declaration.get("inner", []) if child["kind"] == kind]


def type_of(declaration: Declaration) -> str:
    return re.sub(r" \(unnamed .*\)", "", declaration["type"]["qualType"])


def measured(declarations: list[Declaration]) -> Iterator[tuple[str, str]]:
    """Yields the text of each fact that ends in a number, and a C expression for the number."""
    for declaration in declarations:
        name = declaration.get("name", "")
        if name.startswith("nr_") and declaration.get("completeDefinition"):
            yield f"struct {name} size", f"sizeof(struct {name})"
            for member in children(declaration, "FieldDecl"):
                label = f"member {name}.{member['name']}: {type_of(member)} at"
                yield label, f"offsetof(struct {name}, {member['name']})"
        for constant in children(declaration, "EnumConstantDecl"):
            if constant["name"] not in UNSTABLE:
                yield f"constant {constant['name']} =", constant["name"]
    macros = output([*CLANG, "-E", "-dM"], INCLUDES)
    for name in re.findall(r"^#define (NR_\w+) \(?\d", macros, re.MULTILINE):
        if name not in UNSTABLE:
            yield f"constant {name} =", name


def numeric_facts(declarations: list[Declaration]) -> list[str]:
    prints = (
        f'printf("{text} %lld\\n", (long long){value});' for text, value in measured(declarations)
    )
    program = f"{INCLUDES}#include <stdio.h>\nint main(void) {{ {' '.join(prints)} }}"
    with tempfile.TemporaryDirectory() as folder:
        output([*CLANG, "-o", f"{folder}/probe"], program)
        return output([f"{folder}/probe"]).splitlines()


def exported(library: Path) -> list[str]:
    return output(["nm", "--dynamic", "--defined-only", "--just-symbols", str(library)]).split()


def facts(build: Path) -> set[str]:
    tree = json.loads(output([*CLANG, "-fsyntax-only", "-Xclang", "-ast-dump=json"], INCLUDES))
    declarations: list[Declaration] = tree["inner"]
    found = set(numeric_facts(declarations))
    types = {}
    for declaration in declarations:
        name = declaration.get("name", "")
        if name.startswith("nr_") and "type" in declaration:
            types[name] = type_of(declaration)
            if declaration["kind"] == "TypedefDecl" and "(*)" in types[name]:
                found.add(f"typedef {name}: {types[name]}")
    symbols = exported(build / "libnoderef.so")
    if strays := [name for name in symbols if name not in types]:
        sys.exit(f"libnoderef exports what no C header declares: {', '.join(strays)}")
    symbols += [name for name in exported(build / "ir/libnoderef_ir.so") if name in types]
    return found | {f"symbol {name}: {types[name]}" for name in symbols}


def breaks(baseline: set[str], current: set[str]) -> list[str]:
    """The facts of the baseline that no longer hold, other than the sizes that may grow."""

    def has_grown(fact: str) -> bool:
        size = re.fullmatch(r"(struct (\w+) size )(\d+)", fact)
        if not size or not EXTENSIBLE.fullmatch(size[2]):
            return False
        return any(
            new.startswith(size[1]) and int(new.split()[-1]) > int(size[3]) for new in current
        )

    return sorted(fact for fact in baseline - current if not has_grown(fact))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a built build directory")
    parser.add_argument("--update", action="store_true", help="record additions in the baseline")
    parser.add_argument("--baseline", type=Path, default=BASELINE)
    arguments = parser.parse_args()

    current = facts(arguments.build)
    baseline = set(arguments.baseline.read_text().splitlines())
    if broken := breaks(baseline, current):
        advice = "Restore them, or raise NR_ABI_MAJOR and the soname and empty the baseline."
        sys.exit("\n  ".join(["The ABI is broken. These no longer hold:", *broken]) + f"\n{advice}")
    if arguments.update:
        arguments.baseline.write_text("".join(f"{fact}\n" for fact in sorted(current)))
    elif added := sorted(current - baseline):
        advice = "Record them with --update, and raise NR_ABI_MINOR once for each release."
        sys.exit("\n  ".join(["The ABI has additions:", *added]) + f"\n{advice}")


if __name__ == "__main__":
    main()
