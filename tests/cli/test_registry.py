"""The commands that list, describe, build and call what is registered."""

import json
import shutil

import pytest

DEMO = ["--schema", "demo.json"]


def keys(cli, *words):
    return [entry["key"] for entry in cli.json("types", *DEMO, *words)]


def test_patterns(cli):
    assert keys(cli, "demo.N") == ["demo.Neg", "demo.Num"]
    assert keys(cli, "demo.n") == ["demo.Neg", "demo.Num"]
    assert keys(cli, "d*.?u?", "demo.Let") == ["demo.Let", "demo.Num", "demo.Sub"]
    assert len(keys(cli, "--from", "demo.json")) == 7


def test_no_match_suggests(cli):
    done = cli.run("types", "BiasAdAttr", status=1)
    assert done.stdout == ""
    assert "Did you mean 'relay.attrs.BiasAddAttrs'?" in done.stderr
    assert cli.json("functions", "nothing", status=1) == []


def test_tree(cli):
    assert cli("types", *DEMO, "--tree", "demo.N", "demo.Opt").splitlines()[1:] == [
        "├─ demo.Expr     An expression.",
        "│  ├─ demo.Neg   Minus a.",
        "│  └─ demo.Num   A constant.",
        "└─ demo.Options  One field of each kind.",
    ]
    root = cli.json("types", *DEMO, "--tree", "demo.Num")
    assert root["subtypes"][0]["subtypes"][0]["key"] == "demo.Num"


def test_describe_a_type(cli):
    box = cli.json("describe", "Box", "--plugin", cli.plugin)
    assert (box["key"], box["parent"], box["origin"]) == ("toy.Box", "Node", "toy")
    assert [method["name"] for method in box["methods"]] == ["area"]
    width, height = box["fields"]
    assert width["required"]
    assert (height["default"], height["min"], height["max"], height["doc"]) == (2, 1, 9, "Up.")
    text = cli("describe", "demo.Options", *DEMO)
    for fact in ['one of "fast", "exact"', "one of red, green", "length 0 to 3", "demo.json"]:
        assert fact in text


def test_describe_a_function(cli):
    text = cli("describe", "toy.subtract", "--plugin", cli.plugin)
    assert text.startswith("toy.subtract(a: i64, b: i64 = 1) -> i64\n  Takes b from a.\n")


def test_ops(cli):
    (op,) = cli.json("ops", "--from", "toy", "--plugin", cli.plugin)
    assert (op["name"], op["operands"], op["results"]) == ("toy.scale", None, 1)
    assert op["attributes"][0]["default"] == 1.5
    assert cli("ops", "scale", "--from", "toy", "--plugin", cli.plugin).splitlines() == [
        "name       operands  results  origin  description",
        "toy.scale       any        1  toy     Multiplies by a constant.",
    ]
    text = cli("describe", "toy.scale", "--plugin", cli.plugin)
    assert "operands: any, results: 1, regions: 0" in text
    assert "Attributes" in text


def test_everything_can_be_described(cli):
    for key in ["Node", "Object", "Array", "IRModule", "relay.Call", "tir.For"]:
        assert cli("describe", key).startswith(key + "\n")
        assert cli.json("describe", key)["key"] == key


def test_unclear_names(cli):
    assert "relay.Var or tir.Var" in cli.error("describe", "Var")
    assert "Did you mean 'relay.Call'?" in cli.error("describe", "relay.Cal")
    assert "Did you mean 'relay.attrs.BiasAddAttrs'?" in cli.error("new", "BiasaddAttrs")
    assert "Did you mean 'strides'?" in cli.error("new", "relay.attrs.Conv2DAttrs", "stride=1")
    assert "toy.subtract" in cli.error("call", "toy.substract", "--plugin", cli.plugin)


def test_plugins(cli):
    shutil.copy(cli.plugin, cli.directory / "here.so")
    origins = {row.pop("origin"): row for row in cli.json("plugins", "--plugin", "here.so", *DEMO)}
    assert origins["toy"] == {"library": str(cli.directory / "here.so"), "types": 2, "functions": 5}
    assert origins["demo.json"] == {"library": None, "types": 7, "functions": 0}
    assert "gone.so" in cli.error("types", "--plugin", "gone.so")


@pytest.mark.parametrize(
    ("word", "printed"),
    [
        ("label=12", '"12"'),
        ("label=@a=[b]", '"@a=[b]"'),
        ("label=null", '"null"'),
        ("note=x", '"x"'),
        ("colour=green", '"green"'),
        ("flag=true", "true"),
        ("flag=True", "true"),
        ("big=18446744073709551615", "18446744073709551615"),
        ("big=0xff", "255"),
        ("big=010", "10"),
        ("ratio=2", "2.0"),
        ("ratio=-0", "-0.0"),
        ("ratio=-inf", "-inf"),
        ("ratio=5e-324", "5e-324"),
        ("dtype=int8x4", "int8x4"),
        ("sizes=[1,2]", "[1, 2]"),
        ("sizes=1, 2", "[1, 2]"),
        ("sizes=(1, 2)", "[1, 2]"),
        ("sizes=7", "[7]"),
        ("pads=[[0,1],[2,3]]", "[[0, 1], [2, 3]]"),
        ("pads=[0,1],[2,3]", "[[0, 1], [2, 3]]"),
        ("tags=a,1", '["a", "1"]'),
        ("tags=[a, b]", '["a", "b"]'),
        ('tags=["a,b"]', '["a,b"]'),
        ("extra=1.0", "1.0"),
        ("extra=word", '"word"'),
        ('extra="1"', '"1"'),
        ('extra={"k": [1]}', '{"k": [1]}'),
        ('extra={"$type": "demo.Num", "value": 3}', "demo.Num(value=3)"),
    ],
)
def test_new_reads_values(cli, word, printed):
    name = word.partition("=")[0]
    assert cli("new", "demo.Options", word, *DEMO) == f"demo.Options({name}={printed})\n"


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("big=-1", "big"),
        ("big=18446744073709551616", "does not fit in 64 bits"),
        ("extra=[18446744073709551616]", "does not fit in 64 bits"),
        ("big=1.5", "big"),
        ("big=", "big"),
        ("flag=1", "flag"),
        ("ratio=1e999", "too large"),
        ("mode=slow", "exact"),
        ("sizes=1,2,3,4", "sizes"),
        ("sizes=1,x", "sizes"),
        ("extra=[1,", "extra"),
        ('extra={"a": 1, "a": 2}', "'a'"),
        pytest.param("extra=" + "[" * 9999 + "]" * 9999, "nested", id="deep"),
        ("extra=@gone.json", "gone.json"),
        ("label", "expected FIELD=VALUE"),
    ],
)
def test_new_refuses(cli, word, cause):
    assert cause in cli.error("new", "demo.Options", word, *DEMO)


def test_new_nests_files(cli):
    cli("new", "demo.Var", "name=x", "-o", "x.json", *DEMO)
    cli("new", "demo.Sub", "a=@x.json", "b=@x.json", "-o", "sub.json", *DEMO)
    assert cli.json("stats", "sub.json")["types"] == {"demo.Sub": 1, "demo.Var": 1}


def test_call(cli):
    def call(*words):
        return cli("call", "--plugin", cli.plugin, *words)

    assert call("toy.subtract", "5") == "4\n"
    assert call("subtract", "-5", "-7") == "2\n"
    assert call("toy.subtract", "b=1", "a=10") == "9\n"
    assert call("toy.echo", "[1,2]") == "[1, 2]\n"
    assert call("toy.echo", "-inf") == "-inf\n"
    assert call("toy.echo", "-.5") == "-0.5\n"
    assert call("toy.length", "") == "0\n"
    assert call("toy.length", "text=a=b") == "3\n"
    assert call("toy.Box.area", '{"$type": "toy.Box", "width": 4}') == "8\n"
    assert json.loads(call("toy.subtract", "5", "--json")) == 4


def test_a_failed_call(cli):
    assert cli.error("call", "--plugin", cli.plugin, "toy.fail") == r"two\nlines \u001b[31m"
    assert "'a'" in cli.error("call", "--plugin", cli.plugin, "toy.subtract")


def test_call_c(cli):
    assert cli("call", "--library", "libm.so.6", "double cos(double)", "0") == "1.0\n"
    frexp = "double frexp(double x, out int* exponent)"
    assert cli("call", "--library", "libm.so.6", frexp, "x=8") == "[0.5, 4]\n"
    for text in ["café", "12345", "a=bcd", "@file", "[1,2]", "false"]:
        assert cli("call", "--library", "libc.so.6", "size_t strlen(const char*)", text) == "5\n"
    assert "nothing" in cli.error("call", "--library", "libm.so.6", "int nothing(void)")


def test_schema_exports_what_was_added(cli):
    cli("schema", *DEMO, "-o", "again.json")
    exported = json.loads((cli.directory / "again.json").read_text())
    assert {entry["key"] for entry in exported["types"]} == set(keys(cli, "demo.*"))
    assert json.loads(cli("schema", "--schema", "again.json")) == exported
    assert len(json.loads(cli("schema"))["types"]) == len(cli.json("types"))


def test_schema_diff(cli):
    def changed(*fields):
        schema = {"noderef_schema": 1, "types": [{"key": "v.T", "fields": list(fields)}]}
        return json.dumps(schema)

    size = {"name": "size", "type": "i32"}
    (cli.directory / "old.json").write_text(changed(size))
    assert cli("schema-diff", "old.json", "old.json") == ""

    wider = changed({**size, "type": "i64"})
    assert "Breaks compiled clients\n  v.T.size" in cli(
        "schema-diff", "old.json", "-", input=wider, status=1
    )
    cli("schema-diff", "old.json", "-", "--files-only", input=wider)

    required = changed(size, {"name": "more", "type": "i32"})
    report = cli.json("schema-diff", "old.json", "-", "--files-only", input=required, status=1)
    assert report["breaks_files"]
    assert [change["field"] for change in report["changes"]] == ["more"]
    assert "standard input" in cli.error("schema-diff", "old.json", "-", input="{")


def test_markdown(cli):
    page = cli("generate", "markdown", *DEMO, "--plugin", cli.plugin, "--package", "Demo")
    assert "# Demo reference" in page
    assert page.index("### `demo.Expr`") < page.index("### `demo.Let`")
    assert "| `var` | [`demo.Var`](#demovar) |  | binds |  |" in page
    assert "| `toy.subtract(a: i64, b: i64 = 1) -> i64` | Takes b from a. |" in page
    assert "relay" not in page
