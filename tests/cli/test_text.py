"""Text from users' files stays text, wherever it is written."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from demo_nodes import sub, use, var

CONTROLS = "\x1b\x07\r\x9b\u202e"
AWKWARD = '<b>&amp;"\\N]]>|`*'


def svg_texts(dot):
    if shutil.which("dot") is None:
        pytest.skip("Graphviz is not installed")
    done = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return [part.text for part in ElementTree.fromstring(done.stdout).findall(".//{*}text")]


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
    file = cli.graph("a.json", sub(var(AWKWARD), use(AWKWARD)))
    assert AWKWARD in svg_texts(cli("dot", file))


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
