"""Files that other systems wrote."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("NODEREF_CORPUS", "no corpus"))
TOO_OLD = "tvm-public/fixture_type_var.json"
FILES = sorted({str(path.relative_to(ROOT)) for path in ROOT.glob("*/*.json")} - {TOO_OLD})


def tvm_ffi_schema(cli):
    """A tvm-ffi file does not describe its types."""

    def expr(key, **fields):
        listed = [{"name": name, "type": spec} for name, spec in fields.items()]
        return {"key": key, "parent": "b.Expr", "fields": listed}

    var = {**expr("b.Var", name="str", dtype="dtype"), "variable": True}
    var["fields"][0]["ignored"] = True
    let = expr("b.Let", var="b.Var", value="b.Expr", body="b.Expr")
    let["fields"][0]["binds"] = True
    fields = cli.json("describe", "relay.attrs.Conv2DAttrs")["fields"]
    conv = [{"name": f["name"], "type": f["type"].replace("PrimExpr", "any")} for f in fields]
    types = [
        {"key": "b.Expr", "abstract": True},
        {"key": "b.Conv2DAttrs", "fields": conv},
        expr("b.IntImm", dtype="dtype", value="i64"),
        expr("b.Add", a="b.Expr", b="b.Expr"),
        expr("b.Call", op="str", args="Array<b.Expr>", attrs="Object?"),
        var,
        let,
    ]
    return cli.write("b.json", {"noderef_schema": 1, "types": types})


@pytest.mark.parametrize("name", FILES or ["none"])
def test_every_command_and_a_round_trip(cli, corpus, name):
    source = corpus / name
    if name.startswith("tvm-ffi/"):
        cli.extra_words = ["--schema", tvm_ffi_schema(cli)]
    cli("convert", source, "-o", "graph.json")
    cli("diff", "--exact", source, "graph.json")
    assert cli("convert", "graph.json") == (cli.directory / "graph.json").read_text()
    assert len({line[:16] for line in cli("hash", source, "graph.json").splitlines()}) == 1
    assert cli("show", source) == cli("show", "graph.json")
    assert cli("dot", source) == cli("dot", "graph.json")
    nodes = cli.json("stats", source)["nodes"]
    assert cli.json("check", source)["nodes"] == nodes
    assert cli("find", source, "--count", status=0 if nodes else 1) == f"{nodes}\n"
    if name.startswith("tvm-ffi/"):
        cli("diff", "--exact", source, "-", input=cli("convert", "graph.json", "--to", "tvm-ffi"))
    if name.startswith("paddle/"):
        cli("convert", "graph.json", "--to", "paddle", "-o", "back.json")
        assert (cli.directory / "back.json").read_bytes() == source.read_bytes()


def test_renamed_resnet_is_equal(cli, corpus):
    files = corpus / "tvm/relay_resnet18.json", corpus / "tvm/relay_resnet18_renamed.json"
    assert cli("diff", *files) == ""
    assert len({line[:16] for line in cli("hash", *files).splitlines()}) == 1
    cli("diff", "--exact", *files, status=1)


def test_one_epsilon(cli, corpus):
    files = corpus / "tvm/relay_resnet18.json", corpus / "tvm/relay_resnet18_one_epsilon.json"
    assert cli("diff", *files, status=1).splitlines()[1:] == [
        "  - 2e-05",
        "  + 0.001",
        "1 difference",
    ]
    (difference,) = cli.json("diff", *files, status=1)["differences"]
    assert cli.json("get", files[1], difference["path"]) == difference["right"] == 0.001
    (match,) = cli.json("find", files[1], "epsilon=0.001")["matches"]
    assert match["path"] + ".epsilon" == difference["path"]


def test_a_resnet_is_about_a_line_and_a_box_for_each_call(cli, corpus):
    source = corpus / "tvm/relay_resnet18.json"
    calls = cli.json("stats", source)["types"]["relay.Call"]
    assert cli("find", source, "op=nn.conv2d", "--count") == "21\n"
    assert calls <= cli("dot", source).count("fillcolor") < 2 * calls
    assert len(cli("show", source).splitlines()) < 4 * calls


def test_paddle_ops_by_name_and_attribute(cli, corpus):
    source = corpus / "paddle/ppocr_cls.json"
    ops = json.loads(source.read_text())["program"]["regions"][0]["blocks"][0]["ops"]
    strides = [
        [item["D"] for item in attribute["AT"]["D"]]
        for op in ops
        if op["#"] == "1.conv2d"
        for attribute in op["A"]
        if attribute["N"] == "strides"
    ]
    assert cli.json("stats", source, "--by", "name")["values"]["pd_op.conv2d"] == len(strides)
    found = cli.json("find", source, "name=pd_op.conv2d", "attributes.strides=1,1")
    assert found["count"] == strides.count([1, 1]) > 0


def test_attrs_have_their_defaults(cli, corpus):
    text = cli("show", corpus / "tvm/attrs_defaults.json")
    for given in ["Conv2DAttrs()", "PadAttrs(pad_width=[[0, 0], [1, 2]])", "DenseAttrs(units=8)"]:
        assert given in text


def test_affine_types(cli, corpus):
    source = corpus / "tvm/affine_types.json"
    assert cli.json("stats", source)["types"]["TensorAffineType"] == 2
    first = "TensorAffineType(Constant(0.5), Constant(3), int8, -1)\n"
    assert cli("get", source, "types[0]") == cli("get", source, "types[-1]") == first


def test_odd_values(cli, corpus):
    text = cli("show", corpus / "tvm/odd_values.json")
    for value in ["-inf", "nan", "-0.0", "5e-324", str(-(2**63)), '"café 😀"', '""', r"a\tb"]:
        assert value in text


def test_a_file_that_is_too_old(cli, corpus):
    assert "0.6" in cli.error("show", corpus / TOO_OLD)
