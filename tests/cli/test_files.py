"""The commands that read graphs. The files are opened with no schema, so their types stand in."""

import json
import re

import pytest
from helpers import let, num, sub, use, var


@pytest.fixture
def sample(cli):
    return cli.graph("sample.json", let("x", num(1), sub(use("x"), sub(num(2), var("y")))))


def test_show(cli, sample):
    assert "demo.Num(value=2)" in cli("show", sample)
    tree = cli("show", sample, "--json")
    cli("diff", "--exact", "--schema", "demo.json", sample, "-", input=tree)


def test_stats(cli, sample):
    report = cli.json("stats", sample)
    assert report["nodes"] == 7
    assert report["types"] == {"demo.Num": 2, "demo.Sub": 2, "demo.Var": 2, "demo.Let": 1}
    assert cli("stats", sample, "--type", "Num", "--by", "value") == (
        "2 nodes of 1 type\n  1  1\n  1  2\n"
    )
    assert "Did you mean 'value'?" in cli.error("stats", sample, "--by", "valeu")


def test_get(cli, sample):
    assert cli("get", sample, "body.b.a.value") == "2\n"
    assert cli.json("get", sample, ".var.name") == "x"
    assert cli("get", sample, ".") == cli("show", sample)
    cli("get", sample, "value", "-o", "part.json")
    cli("diff", "part.json", cli.graph("one.json", num(1)))
    assert "Did you mean 'body'?" in cli.error("get", sample, "bdoy")


def paths(cli, *words, **options):
    return [match["path"] for match in cli.json("find", *words, **options)["matches"]]


def test_find(cli, sample):
    assert paths(cli, sample, "--type", "demo.Num") == [".value", ".body.b.a"]
    assert paths(cli, sample, "--type", "demo.Let") == ["."]
    assert paths(cli, sample, "value=2") == [".body.b.a"]
    assert paths(cli, sample, "--type", "Num", "value!=2") == [".value"]
    assert paths(cli, sample, "a.value=2", "b.name=y") == [".body.b"]
    assert paths(cli, sample, "value=3", status=1) == []
    assert cli("find", sample, "--type", "demo.Expr", "--count") == "7\n"
    assert cli("find", sample, "--type", "relay.Call", status=1) == ""
    limited = cli.json("find", sample, "--limit", "2")
    assert (limited["count"], len(limited["matches"]), limited["truncated"]) == (7, 2, True)


def test_find_looks_into_maps_and_lists(cli):
    extra = {"sizes": [2, 3], "inner": {"mode": "a, b"}}
    file = cli.graph("a.json", {"$type": "demo.Options", "extra": extra})
    for condition in ["extra.sizes=2,3", 'extra["sizes"][-1]=3', "extra.inner.mode=a, b"]:
        assert paths(cli, file, condition) == ["."]
    for condition in ["extra.sizes=2", "extra.other=1", "extra.inner.mode=a,b"]:
        assert paths(cli, file, condition, status=1) == []


def test_find_explains_typos(cli, sample):
    assert "Did you mean 'demo.Num'?" in cli.error("find", sample, "--type", "demo.Nmu")
    assert "Did you mean 'name'?" in cli.error("find", sample, "b.nmae=y")
    assert "'two'" in cli.error("find", sample, "--type", "Num", "value=two")
    assert "--type" in cli.error("find", sample, "demo.Num")


def digest(cli, *words):
    line = cli("hash", *words)
    assert re.fullmatch(rf"[0-9a-f]{{16}}  {words[0]}\n", line)
    return line[:16]


@pytest.mark.parametrize(
    ("left", "right", "options", "same"),
    [
        (let("x", num(1), use("x")), let("y", num(1), use("y")), [], True),
        (let("x", num(1), use("x")), let("y", num(1), use("y")), ["--exact"], False),
        (sub(var("x"), var("y")), sub(var("x"), var("y")), ["--exact"], True),
        (sub(var("x"), var("y")), sub(var("y"), var("x")), [], False),
        (sub(var("x"), var("y")), sub(var("y"), var("x")), ["--map-free-vars"], True),
        (sub(num(1), num(1)), sub({**num(1), "$id": "n"}, use("n")), [], True),
    ],
)
def test_diff_and_hash_agree(cli, left, right, options, same):
    files = cli.graph("left.json", left), cli.graph("right.json", right)
    assert cli.json("diff", *files, *options, status=0 if same else 1)["equal"] == same
    if "--exact" not in options:
        assert (digest(cli, files[0], *options) == digest(cli, files[1], *options)) == same


def test_diff_by_sharing(cli):
    shared = cli.graph("shared.json", sub({**num(1), "$id": "n"}, use("n")))
    cli("diff", shared, cli.graph("apart.json", sub(num(1), num(1))), "--same-sharing", status=1)


def test_diff_lists_values(cli):
    files = cli.graph("a.json", sub(num(1), num(2))), cli.graph("b.json", sub(num(3), num(4)))
    found = cli.json("diff", *files, status=1)["differences"]
    assert [(d["path"], d["left"], d["right"]) for d in found] == [
        (".a.value", 1, 3),
        (".b.value", 2, 4),
    ]
    assert cli("diff", *files, "--limit", "1", status=1).splitlines()[1:] == [
        "  - 1",
        "  + 3",
        "more than 1 difference: raise --limit to see the others",
    ]


def test_check(cli, sample):
    report = cli.json("check", sample)
    assert (report["ok"], report["nodes"], report["free_variables"]) == (True, 7, 1)
    assert "demo.Let" in report["unknown_types"]
    assert cli("check", sample, "--schema", "demo.json") == (
        "sample.json: ok, 7 nodes, 1 free variable\n"
    )
    assert ".body.b.b" in cli.error("check", sample, "--closed")


def test_check_finds_an_escaped_variable(cli):
    escape = sub(let("x", num(1), use("x")), use("x"))
    assert ".b" in cli.error("check", cli.graph("first.json", escape))
    later = cli.error("check", cli.graph("later.json", sub(var("y"), escape)))
    assert "x" in later
    assert ".b.b" in later


def test_one_bad_file_does_not_stop_the_others(cli, sample):
    for command in ["check", "hash"]:
        done = cli.run(command, "gone.json", sample, status=2)
        assert sample in done.stdout
        assert "gone.json" in done.stderr
    assert cli.json("check", "gone.json", status=2)["ok"] is False


def test_convert(cli, sample):
    saved = (cli.directory / sample).read_text()
    assert cli("convert", sample) == cli("convert", "-", "-o", "-", input=saved) == saved
    cli("convert", sample, "-o", sample)
    assert (cli.directory / sample).read_text() == saved
    assert "graph, " in cli.error("convert", sample, "--to", "tre")


def test_files_as_people_save_them(cli, sample):
    text = json.dumps(json.loads((cli.directory / sample).read_text()), indent=2, sort_keys=True)
    name = "mon modèle (1).json"
    (cli.directory / name).write_text("\ufeff" + text, newline="\r\n")
    cli("diff", "--exact", sample, name)
    cli("diff", "--exact", sample, "-", input="\ufeff" + text)
