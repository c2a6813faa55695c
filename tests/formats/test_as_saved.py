"""Each format gives the same value however an editor or jq has saved it, or names the fault."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import noderef as nr

GOLDEN = Path(__file__).parent / "golden"
CORPUS_FILES = ["tvm/affine_types.json", "tvm/attrs_defaults.json", "paddle"]

nr.load_schema(GOLDEN / "v1.schema.json")


@pytest.fixture(params=["graph", "tree", "tvm-ffi", *CORPUS_FILES])
def text(request):
    if request.param == "tvm-ffi":
        value = nr.make("golden.Symbol", value={"é/😀": [1, 2.0, -0.0, 1e300, b"\xff\0", None]})
        return nr.dumps(value, "tvm-ffi")
    if request.param not in CORPUS_FILES:
        return (GOLDEN / f"v1.{request.param}.json").read_text("utf-8")
    path = request.getfixturevalue("corpus") / request.param
    if path.is_dir():
        path = min(path.glob("*.json"), key=lambda file: (file.stat().st_size, file))
    return path.read_text("utf-8")


def indented(text):
    return json.dumps(json.loads(text), indent="\t", ensure_ascii=False)


def all_escaped(text):
    def escape(string):
        units = json.loads(string[0]).encode("utf-16-be").hex(" ", 2).split()
        return '"' + "".join("\\u" + unit for unit in units) + '"'

    return re.sub(r'"(?:[^"\\]|\\.)*"', escape, text)


def jq(*options):
    def run(text):
        if not shutil.which("jq"):
            pytest.skip("jq is not installed")
        return subprocess.check_output(["jq", *options, "."], input=text, encoding="utf-8")

    return run


HARMLESS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: indented(text).replace("\n", "\r\n") + "\r\n",
    "blank lines": lambda text: f"\n\n{text}\n\n",
    "one line": lambda text: json.dumps(json.loads(text), separators=(",", ":")),
    "reversed keys": lambda text: json.dumps(
        json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    ),
    "escapes": all_escaped,
    "jq": jq(),
    "jq -S": jq("-S"),
    "jq -ac": jq("-ac"),
}


@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_gives_the_same_value(text, change):
    changed = nr.loads(HARMLESS[change](text).encode())
    assert list(nr.diff(changed, nr.loads(text), exact=True, map_free_vars=True)) == []


def add_comment(line):
    return line + " // it's a \"note"


def add_comma(line):
    return re.sub(r"^(\s*)([]}])", r"\1,\2", line)


def repeat_member(line):
    return line + line if re.fullmatch(r'\s*"[^"]*": .*,', line) else line


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(add_comment, "no comments"), (add_comma, "trailing comma"), (repeat_member, "twice")],
)
def test_a_fault_is_named_with_its_line(text, damage, cause):
    lines = indented(text).split("\n")
    places = [at for at, line in enumerate(lines) if damage(line) != line]
    for at in [*places[:20], *places[:: len(places) // 40 + 1], *places[-20:]]:
        with pytest.raises(nr.Error, match=rf"line {at + 1}, column \d+: .*{cause}"):
            nr.loads("\n".join([*lines[:at], damage(lines[at]), *lines[at + 1 :]]))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named(text, encoding):
    with pytest.raises(nr.Error, match="line 1: the text is UTF-16; save it as UTF-8"):
        nr.loads(text.encode(encoding))


def test_a_truncated_file_is_named(text):
    for size in range(20, len(text) - 2, len(text) // 50):
        with pytest.raises(nr.Error, match=r"line \d+, .*truncated"):
            nr.loads(text[:size])
