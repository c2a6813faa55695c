#!/usr/bin/env python3
"""Turns the C++ examples of a page into a Catch2 test: doc_examples.py PAGE OUT.

A block that starts with a declaration goes at namespace scope. The others run in order, in one
scope. `EXPR;  // => TEXT` checks how the value prints, and `STATEMENT;  // error: TEXT` checks
that it fails. A block that starts with `// PATH` must be a quotation from that file.
"""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def checked(line: str) -> str:
    found = re.fullmatch(r"(.*);\s+// (=>|error:) (.*)", line)
    if not found:
        return line
    code, kind, text = found[1], found[2], json.dumps(found[3])
    if kind == "=>":
        return f"CHECK(noderef::print({code}) == {text});"
    return f"CHECK_ERROR({text}, {code});"


def translate(page: Path) -> str:
    declarations = ['#include "support/check.h"']
    statements: list[str] = []
    for block in re.findall(
        r"^```(?:cpp|c)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL
    ):
        if quoted := re.fullmatch(r"// (\S+/\S+)\n(.*)", block, re.DOTALL):
            if quoted[2] not in (ROOT / quoted[1]).read_text():
                sys.exit(f"{page}: a quotation differs from {quoted[1]}")
        elif block.startswith(("#include", "struct ", "using ")):
            declarations.append(block)
        else:
            statements += map(checked, block.splitlines())
    if statements:
        declarations += [f'TEST_CASE("docs/{page.name}") {{', *statements, "}"]
    return "\n".join(declarations) + "\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(translate(Path(sys.argv[1])))
