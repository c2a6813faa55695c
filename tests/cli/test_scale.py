"""Depth and sharing: nothing recurses, and no output grows faster than the graph."""

import json
import os
import resource

import pytest

DEPTH = int(os.environ.get("NODEREF_TEST_DEPTH", "200000"))
TYPES = [
    {"key": "s.Leaf", "parent": "Node", "fields": [{"name": "value", "type": "i32"}]},
    {"key": "s.Link", "parent": "Node", "fields": [{"name": "next", "type": "Node"}]},
    {"key": "s.List", "parent": "Node", "fields": [{"name": "items", "type": "Array<Node>"}]},
    {"key": "s.Pair", "parent": "Node", "fields": [{"name": n, "type": "Node"} for n in "ab"]},
]
LINKS = {
    "field": lambda last: f",[1,{last}]",
    "array": lambda last: f',["refs",{last}],[2,{last + 1}]',
    "doubling": lambda last: f",[3,{last},{last}]",
}


def write_graph(path, rows, root):
    head = json.dumps({"noderef": 1, "types": TYPES, "root": {"ref": root}})[:-1]
    path.write_text(f'{head}, "nodes": [{rows}]}}')
    return path


def write_chain(path, link, depth, leaf):
    step = 2 if link == "array" else 1
    rows = "".join(map(LINKS[link], range(0, depth * step, step)))
    return write_graph(path, f"[0,{leaf}]{rows}", depth * step)


def small_stack():
    resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, 256 << 10))


@pytest.mark.parametrize(("link", "depth"), [("field", DEPTH), ("array", DEPTH), ("doubling", 100)])
def test_every_command(cli, link, depth):
    def run(*words, **options):
        done = cli.run(*words, preexec_fn=small_stack, **options)
        assert len(done.stdout) < 300 * depth + 20000
        return done

    one, two = (write_chain(cli.directory / f"{n}.json", link, depth, n) for n in (1, 2))
    assert "s.Leaf(value=1)" in run("show", one).stdout
    assert json.loads(run("stats", one, "--json").stdout)["nodes"] == depth + 1
    assert f"ok, {depth + 1} nodes" in run("check", one).stdout
    assert len({line[:16] for line in run("hash", one, two).stdout.splitlines()}) == 2
    assert len(run("diff", one, two, status=1).stdout) < 400
    assert len(run("find", one, "value=1").stdout) < 400
    run("convert", one, "-o", "copy.json")
    run("diff", one, "copy.json")

    everything, drawing = run("find", one), run("dot", one)
    if depth > 2000:
        assert f"of {depth + 1} matches" in everything.stderr
        assert "--limit" in drawing.stderr
        assert "graph form" in run("show", one, "--json", status=2).stderr
    else:
        assert len(everything.stdout.splitlines()) == depth + 1
        assert drawing.stdout.count("->") == 2 * depth - 2


def test_a_long_list_with_many_users_is_drawn_once(cli):
    count = 500
    users = list(range(2, count + 2))
    rows = [[0, 1], ["refs", *[0] * count], *[[2, 1]] * count, ["refs", *users], [2, count + 2]]
    file = write_graph(cli.directory / "wide.json", json.dumps(rows)[1:-1], count + 3)
    assert cli("dot", file).count("->") == 3 * count
