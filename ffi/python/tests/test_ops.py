import json
import pickle
import re
from pathlib import Path

import pytest

import noderef as nr
from noderef import ops

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs/operations.md").read_text()
LOOP = ROOT / "tests/ops/data/loop_with_gradient.json"


@ops.define("pytest.repeat", operands=1, results=1)
class Repeat(ops.Definition):
    """Repeats its operand."""

    times: nr.i32 = nr.field(default=2, min=1, doc="How often.")
    axes: list[int] | None = None

    def verify_op(self, operation):
        if self.times == 13:
            raise LookupError(42)
        return operation.results[0].type is operation.operands[0].type


def source(builder):
    return builder.build("t.source", result_types=["f32"]).result()


def test_the_manuals_python_runs(run):
    blocks = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert len(blocks) == 3
    run(code="\n".join(blocks))


def test_the_manuals_cpp_is_quoted_from_the_examples():
    examples = "".join(path.read_text() for path in (ROOT / "examples/ops").glob("*.cc"))
    blocks = re.findall(r"```cpp\n(.*?)```", MANUAL, re.DOTALL)
    assert len(blocks) == 2
    for block in blocks:
        assert " ".join(block.split()) in " ".join(examples.split())


def test_the_manuals_commands_run(run, tmp_path):
    (tmp_path / "inference.json").write_bytes(LOOP.read_bytes())
    for block in re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL):
        for line in block.splitlines():
            run("-m", *line.split(), cwd=tmp_path)
    assert (tmp_path / "again.json").read_bytes() == LOOP.read_bytes()


def test_the_command_lists_and_describes_ops(run):
    assert "builtin.slice" in run("-m", "noderef", "ops")
    (described,) = json.loads(run("-m", "noderef", "ops", "builtin.slice", "--json"))
    assert (described["operands"], described["attributes"][0]["name"]) == (1, "index")


def test_attributes_are_uniqued():
    text = ops.StrAttribute.get("some longer text")
    assert text is ops.StrAttribute("some longer text") is pickle.loads(pickle.dumps(text))
    assert (text.data(), text.size()) == ("some longer text", 16)
    assert sorted(map(ops.StrAttribute, "cab"))[0].data() == "a"
    array = ops.ArrayAttribute.get([ops.Int32Attribute.get(1), "x"])
    assert (array.size(), array.empty(), list(array.data())) == (2, False, [1, "x"])
    with pytest.raises(IndexError):
        array.at(2)


def test_editing_a_loaded_program(no_leaks):
    program = nr.load(LOOP)
    builder = ops.Builder(program)
    loop = builder.find("pd_op.while")[0]
    ((body,),) = loop.regions
    assert (body.parent, loop.parent, builder.block.parent) == (loop, builder.block, None)

    counter = body.arguments[0]
    builder.insert_at_start(body)
    copy = builder.build("pd_op.assign", [counter], result_types=[counter.type])
    builder.replace_all_uses(counter, copy.result(), where=lambda op, _: op != copy)
    assert builder.uses(counter) == [(copy, 0)]
    assert builder.defining_op(copy.result()) == body.ops[0]
    assert not nr.equal(builder.snapshot(), program)

    with pytest.raises(ValueError, match="still in use"):
        copy.erase()
    copy.replace([counter])
    assert copy not in builder
    with pytest.raises(KeyError, match="erased"):
        copy.result()
    assert nr.dumps(builder.freeze(), format="paddle") == LOOP.read_text()
    with pytest.raises(ValueError, match="frozen"):
        builder.find()


def test_an_op_that_python_defines():
    builder = ops.Builder()
    x = source(builder)
    op = builder.build(Repeat(axes=[0]), [x], result_types=["f32"])
    assert op.attribute("times", ops.Int32Attribute).data() == 2
    op["times"] = 3
    del op["axes"]
    assert (op.fields.times, op.fields.axes, "axes" in op) == (3, None, False)
    assert ops.describe("pytest.repeat")["attributes"][0]["doc"] == "How often."
    assert "pytest.repeat" in ops.names()

    with pytest.raises(ValueError, match="times"):
        op["times"] = 0
    with pytest.raises(KeyError, match="Did you mean 'times'"):
        op["time"]
    with pytest.raises(TypeError, match=r"not an ops\.StrAttribute"):
        op.attribute("times", ops.StrAttribute)
    with pytest.raises(ValueError, match="returned False"):
        builder.build(Repeat(), [x], result_types=["i32"])
    with pytest.raises(LookupError, match="42"):
        builder.build("pytest.repeat", [x], {"times": 13}, ["f32"])
    ops.verify(builder.freeze())


def test_a_registered_op_cannot_be_taken_over():
    with pytest.raises(nr.errors.ConflictError):

        @ops.define("builtin.combine")
        class Combine(ops.Definition):
            pass


def test_symbolic_dims():
    builder = ops.Builder()
    batch = builder.build(ops.SymbolicDim("batch", knownNonSizeZero=True))
    zero = builder.build(ops.SymbolicDim("zero", 0))
    assert ops.is_dynamic(batch)
    assert not ops.merge(batch, zero)
    assert batch["value"] == ops.DYNAMIC
    zero["value"] = 8
    assert ops.merge(batch, zero)
    assert batch["value"] == 8

    dims = ops.SymbolicDimManager(builder)
    assert dims.lookup("batch") == batch
    assert dims.symbols_for(ops.DenseTensorType("f32", [-1, 8])) == ["S0", "C8"]
    assert dims.is_equal("batch", "C8")
    left, right = dims.simplify_pair(ops.Product(1, ["batch", "S0"]), ops.Product(4))
    assert (left.factor, list(left.symbols), right.factor) == (2, ["S0"], 1)
