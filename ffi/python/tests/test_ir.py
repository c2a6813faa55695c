"""noderef.ir, and the modules that `noderef generate python` writes."""

import json
import os
import pickle
from pathlib import Path

import pytest

import noderef as nr
from noderef import ir


def test_every_ir_name_exists():
    assert ir.Conv2DAttrs is nr.node_class("relay.attrs.Conv2DAttrs")
    assert ir.RelayVar is nr.node_class("relay.Var") and ir.TirVar is nr.node_class("tir.Var")
    assert ir.DictAttrs(dict={"a": 1}).dict == {"a": 1}
    assert all(callable(getattr(ir, name)) for name in ir.__all__)


def test_literals_act_as_numbers():
    conv = ir.Conv2DAttrs(strides=[2, 1], groups=4)
    stride = conv.strides[0]
    assert isinstance(stride, ir.IntImm) and (int(stride), "abc"[stride]) == (2, "c")
    assert conv.strides == [2, 1] and stride != 3 and {(2, 1): "found"}[conv.strides] == "found"
    assert stride == ir.IntImm(value=2) != ir.IntImm(dtype="int64", value=2)
    assert float(ir.FloatImm(dtype="float32", value=0.5)) == 0.5


def test_converting_a_list_leaves_a_shared_one_alone():
    strides = nr.Array([2, 2])
    for _ in range(2):
        assert ir.Conv2DAttrs(strides=strides) == ir.Conv2DAttrs(strides=[2, 2])
    assert type(strides[0]) is int


@pytest.mark.skipif("NODEREF_CORPUS" not in os.environ, reason="NODEREF_CORPUS is not set")
@pytest.mark.parametrize("name", ["relay_resnet18", "relax_mlp_legalized"])
def test_a_real_model(name):
    model = nr.load(Path(os.environ["NODEREF_CORPUS"]) / "tvm" / f"{name}.json")
    assert nr.equal(pickle.loads(pickle.dumps(model)), model, map_free_vars=True)
    for node in nr.walk(model):
        fields = {field.name: nr.get(node, field.name) for field in nr.fields(node)}
        assert nr.replace(node, **fields) is node


AWKWARD = {
    "key": "odd.class",
    "parent": "Attrs",
    "doc": 'Quotes """, a backslash \\N, */ and\na second line, ending in "',
    "fields": [
        *({"name": name, "type": "i32"} for name in ["lambda", "type", "self", "int", "property"]),
        {"name": "func", "type": "Enum<odd.Mode:a,b>?", "default": None, "doc": "\\"},
        {"name": "class", "type": "Map<str,Array<PrimExpr>>"},
    ],
}

CLIENT = """
import noderef as nr
import odd
from noderef.ir import Attrs, Conv2DAttrs, IntImm

@nr.node("client.Pair")
class Pair(nr.Node):
    left: Attrs
    size: nr.i32 = nr.field(default=1, min=0)

nr.load_schema("odd.json")
made = odd.class_(1, 2, self=3, int=4, property=5, func="a", class_={"k": [6]})
groups: int = nr.replace(Conv2DAttrs(strides=[2, 2], groups=1), groups=2).groups
print(Pair(made).size, groups, made.lambda_, int(nr.walk(made, of=IntImm)[0]))

def mistakes() -> None:
    Conv2DAttrs(groups="x")  # type: ignore[arg-type]
    Conv2DAttrs(group=1)  # type: ignore[call-arg]
    Conv2DAttrs().groups = 2  # type: ignore[misc]
    Pair(made, size="x")  # type: ignore[arg-type]
    odd.class_(1, 2, 3, 4, 5, func="c", class_={})  # type: ignore[arg-type]
"""


def test_generated_modules_run_and_are_typed(run, tmp_path):
    (tmp_path / "odd.json").write_text(json.dumps({"noderef_schema": 1, "types": [AWKWARD]}))
    (tmp_path / "client.py").write_text(CLIENT)
    run("-m", "noderef", "generate", "python", "--schema", "odd.json", "-o", "odd.py", cwd=tmp_path)
    assert run("client.py", cwd=tmp_path) == "1 2 1 6\n"
    # Strict mode also fails on an ignored error that does not occur.
    run("-m", "mypy", "--strict", "client.py", "odd.py", cwd=tmp_path)
