"""Checks that includes point down through the layers, and only at public headers."""

import re
import subprocess
import sys
from pathlib import Path

RUNTIME_PRIVATE = r"(values|types|functions|structure|print|json)/"
IR = r"noderef/ir/"
IR_NODES = r"noderef/ir/(?!load\.h)"
CPP_HEADERS = r"noderef/(?!c/|c_api\.h|ir/load\.h)"

# A folder, the includes that it must not have, and why.
RULES = [
    ("runtime/", IR, "the runtime knows nothing of the IR"),
    ("runtime/include/", RUNTIME_PRIVATE, "public headers stand alone"),
    ("runtime/include/noderef/c/", r"noderef/(?!c/)", "the C headers include only each other"),
    ("ffi/native/", IR, "ffi/native and the IR do not use each other"),
    ("ir/", r"noderef/(c/)?native\.h", "ffi/native and the IR do not use each other"),
    ("ffi/python/src/", IR_NODES, "the bindings know no IR type"),
    ("ffi/go/", CPP_HEADERS, "the Go binding uses the C ABI alone"),
    ("tools/cli/", IR_NODES, "tools reach IR types through the registry"),
    ("tools/generate/", IR_NODES, "tools reach IR types through the registry"),
]


def violations(path: Path) -> list[str]:
    found = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*["<]([^">]+)', line)
        if include is None:
            continue
        header = include[1]
        reasons = [
            reason
            for folder, forbidden, reason in RULES
            if str(path).startswith(folder) and re.match(forbidden, header)
        ]
        reached = (path.parent / header).resolve().relative_to(Path.cwd())
        if reached.parts[0] != path.parts[0] or (
            path.parts[0] != "runtime" and Path("runtime/src", header).exists()
        ):
            reasons.append("that header is private to another folder")
        found += [f"{path}:{number}: includes {header}, but {reason}" for reason in reasons]
    return found


def main() -> int:
    listed = subprocess.check_output(["git", "ls-files", "*.h", "*.cc", "*.c"], text=True)
    found = [message for name in listed.splitlines() for message in violations(Path(name))]
    print("\n".join(found) or "Includes follow the layers.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
