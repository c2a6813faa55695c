"""Files of format version 1 load for ever, and docs/file-formats.md is enough to read them."""

import json
import struct
import sys
from math import inf, nan
from pathlib import Path

import pytest
from plain_reader import Map, Named, Node, Tensor, read_graph, read_tree

import noderef as nr

GOLDEN = Path(__file__).parent / "golden"
SCHEMA = GOLDEN / "v1.schema.json"
FORMS = ["graph", "tree"]

nr.load_schema(SCHEMA)


def expected():
    def expr(key, note=None, **fields):
        return Node("golden." + key, {"note": note, **fields})

    x, y = expr("Var", name="x"), expr("Var", note="a note", name="y")
    symbol = expr("Symbol", value=1.0)
    body = [expr("Assign", value=x, var=y), y, None, symbol, symbol]
    long, shared = "long " * 30, ["a", "b"]
    numbers = [1, 1.0, 2**53, 2**53 + 1, -(2**63), 2**64 - 1, 0.5, -0.0, nan, 1e22]
    others = [None, True, "", "1", long, b"", [], Map([]), list(range(9)), [[1], shared], shared]
    named = [Named("dtype", "void"), Named("device", "cpu:0"), Tensor("int8", [0, 2**60], b"")]
    fields = {
        "bool": True,
        **{f"i{bits}": -(2 ** (bits - 1)) for bits in (8, 16, 32, 64)},
        **{f"u{bits}": 2**bits - 1 for bits in (8, 16, 32, 64)},
        "f32": 0.10000000149011612,
        "f64": -inf,
        "whole": 3.0,
        "dtype": Named("dtype", "float16x4"),
        "device": Named("device", "cuda:1"),
        "enum": "down",
        "some": 0,
        "none": None,
        "café": 'café 😀 "\\/\0\n\x7f',
        "long": long,
        "bytes": bytes(range(256)),
        "tensor": Tensor("float32", [2, 1], struct.pack("<2f", 1.5, -2)),
        "ints": [1, 2**63 - 1],
        "floats": [inf, nan, -0.0, 5e-324, sys.float_info.max, 0.1, 2.0],
        "dtypes": [Named("dtype", "bool"), Named("dtype", "bfloat16")],
        "map": Map([("z", 1), ("a", Map([("$type", 2), (3, symbol)]))]),
        "code": expr("Function", params=[x], body=body),
        "any": numbers + others + named,
    }
    return Node("golden.Kinds", fields)


def built(value, nodes):
    """A plain value as a noderef value, with the same sharing."""
    if id(value) in nodes:
        return nodes[id(value)]
    match value:
        case Node(key, fields):
            result = nr.make(key, **{name: built(part, nodes) for name, part in fields.items()})
        case Map(pairs):
            result = nr.Map({key: built(part, nodes) for key, part in pairs})
        case list():
            result = nr.Array([built(item, nodes) for item in value])
        case Tensor(dtype, shape, data):
            result = nr.Tensor.frombytes(data, dtype, shape)
        case Named(kind, text):
            result = nr.DType(text) if kind == "dtype" else nr.Device(text)
        case _:
            return value
    return nodes.setdefault(id(value), result)


@pytest.mark.parametrize("form", FORMS)
def test_noderef_loads_them(form, cli):
    file = GOLDEN / f"v1.{form}.json"
    assert list(nr.diff(nr.load(file), built(expected(), {}), exact=True, same_sharing=True)) == []
    digest = (GOLDEN / "v1.hash").read_bytes().strip()
    assert cli("hash", "--schema", SCHEMA, file).split()[0] == digest


@pytest.mark.parametrize("form", FORMS)
def test_the_writers_still_write_them(form):
    assert nr.dumps(built(expected(), {}), form) == (GOLDEN / f"v1.{form}.json").read_text("utf-8")


@pytest.mark.parametrize("form", FORMS)
def test_a_plain_reader_loads_them(form):
    text = (GOLDEN / f"v1.{form}.json").read_text("utf-8")
    value = read_graph(text) if form == "graph" else read_tree(text, SCHEMA.read_text("utf-8"))
    # Unlike ==, this tells 1 from 1.0 and 0.0 from -0.0, and finds NaN equal to itself.
    assert repr(value) == repr(expected())
    code = value.fields["code"].fields
    assert code["params"][0] is code["body"][0].fields["value"]


def test_stand_ins_hash_and_save_like_the_real_types(cli):
    file = GOLDEN / "v1.graph.json"
    assert cli("hash", file).split()[0] == (GOLDEN / "v1.hash").read_bytes().strip()
    assert cli("convert", file) == file.read_bytes()


def test_an_exported_schema_exports_the_same_from_another_process(cli, tmp_path):
    text = nr.dumps_schema(*(key for key in nr.type_keys() if key.startswith("golden.")))
    (tmp_path / "exported.json").write_text(text, "utf-8")
    assert cli("schema", "--schema", "exported.json", "golden.*").decode() == text
    assert nr.diff_schemas(SCHEMA.read_bytes(), text) == []


def test_every_built_in_type_exports_to_a_schema_that_declares_it_alike(cli, tmp_path):
    text = cli("schema", "*")
    assert len(json.loads(text)["types"]) > 100
    (tmp_path / "all.json").write_bytes(text)
    assert cli("schema", "--schema", "all.json", "*") == text
