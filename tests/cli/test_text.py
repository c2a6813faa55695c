"""Text from users' files stays text, wherever it is written."""

import shutil
import subprocess

import pytest
from helpers import sub, svg_texts, use, var

CONTROLS = "\x1b\x07\r\x9b\u202e"
AWKWARD = '<b>&amp;"\\N]]>|`*'


def test_no_control_character_reaches_a_terminal(cli):
    field = {"name": "f", "type": "str", "doc": CONTROLS, "default": CONTROLS}
    types = [{"key": "t.T", "doc": CONTROLS, "fields": [field]}]
    schema = ["--schema", cli.write("s\x1b.json", {"noderef_schema": 1, "types": types})]
    file = cli.graph("a\x1b.json", var(CONTROLS))
    other = cli.graph("b.json", var("b"))
    reports = [
        (["types", "t.T", *schema], 0),
        (["describe", "t.T", *schema], 0),
        (["plugins", *schema], 0),
        (["show", file], 0),
        (["get", file, "name"], 0),
        (["find", file], 0),
        (["stats", file, "--by", "name"], 0),
        (["hash", file], 0),
        (["check", file], 0),
        (["check", file, "--closed"], 2),
        (["diff", file, other], 1),
    ]
    for words, status in reports:
        for extra in [[], ["--json"]]:
            done = cli.run(*words, *extra, status=status)
            assert done.stdout + done.stderr
            assert not set(CONTROLS) & set(done.stdout + done.stderr), words
    for words in [["dot", file], ["generate", "markdown", *schema]]:
        assert not set(CONTROLS) & set(cli(*words))


def test_dot_labels(cli):
    if shutil.which("dot") is None:
        pytest.skip("Graphviz is not installed")
    cli("dot", cli.graph("a.json", sub(var(AWKWARD), use(AWKWARD))), "-o", "a.dot")
    subprocess.run(["dot", "-Tsvg", "-O", "a.dot"], cwd=cli.directory, check=True)
    assert AWKWARD in svg_texts(cli.directory / "a.dot.svg")


def test_markdown_cells(cli):
    field = {"name": "f", "type": "str", "doc": "a|b\n<i>*c*", "default": "`|"}
    types = [{"key": "t.T", "doc": "# [x](y)", "fields": [field]}]
    schema = cli.write("s.json", {"noderef_schema": 1, "types": types})
    page = cli("generate", "markdown", "--schema", schema).splitlines()
    assert r"\# \[x\](y)" in page
    assert r'| `f` | `str` | <code>"\`\|"</code> |  | a\|b \<i>\*c\* |' in page


def test_columns_align_by_display_width(cli):
    types = [{"key": key, "doc": "doc"} for key in ["t.aaaa", "t.éééé", "t.漢字"]]
    schema = cli.write("s.json", {"noderef_schema": 1, "types": types})
    assert cli("types", "--schema", schema, "t.*").splitlines() == [
        "t.aaaa  s.json  doc",
        "t.éééé  s.json  doc",
        "t.漢字  s.json  doc",
    ]
