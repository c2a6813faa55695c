import json
import math
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest
from dialect import Add, Box, Conv, Int, Let, Unique, Var
from hypothesis import given
from hypothesis import strategies as st

import noderef as nr

scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text()
    | st.binary()
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
)


def plain(value):
    """Tells 1 from 1.0 and True, and 0.0 from -0.0, and makes NaN equal itself."""
    if isinstance(value, (list, nr.Array)):
        return [plain(item) for item in value]
    if isinstance(value, (dict, nr.Map)):
        return {key: plain(item) for key, item in value.items()}
    return repr(value)


def repickle(value):
    return pickle.loads(pickle.dumps(value))


@given(values)
def test_values_survive_every_route(value):
    box = Box(value)
    assert plain(box.value) == plain(value)
    json.loads(nr.dumps(box), parse_constant=pytest.fail)
    for copy in (nr.loads(nr.dumps(box)), nr.loads(nr.dumps(box, "tree")), repickle(box)):
        assert plain(copy.value) == plain(value)
        assert copy == box and hash(copy) == hash(box)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 99), st.integers(0, 99)), max_size=30))
def test_graphs_keep_their_sharing_and_bindings(steps):
    nodes = [Int(0)]
    for binds, left, right in steps:
        a, b, x = nodes[left % len(nodes)], nodes[right % len(nodes)], Var("x")
        nodes.append(Let(x, a, Add(x, b)) if binds else Add(a, b))
    for copy in (nr.loads(nr.dumps(nodes[-1])), repickle(nodes[-1])):
        assert nr.equal(copy, nodes[-1], same_sharing=True, exact=True)
        assert nr.dumps(copy) == nr.dumps(nodes[-1])


def test_save_and_load(tmp_path):
    path = tmp_path / "a modèle.json"
    nr.save(Conv(groups=77), path)
    with pytest.raises(nr.Error, match=r"\.value\[1\]"):
        nr.save(Box([1, len]), path)
    assert nr.load(path) == nr.loads(path.read_bytes()) == Conv(groups=77)
    with pytest.raises(FileNotFoundError, match="missing"):
        nr.load(tmp_path / "missing")
    with pytest.raises(nr.errors.FormatError):
        nr.loads("{")
    with pytest.raises(ValueError, match="unknown must be"):
        nr.load(path, unknown="ignore")


def test_unpickling_checks_fields():
    with pytest.raises(ValueError, match="groups"):
        pickle.loads(pickle.dumps(Conv(groups=77)).replace(b"77", b" 0"))


def test_unknown_types_load_as_stand_ins():
    text = nr.dumps(Box(Conv(groups=3))).replace("py.Conv", "gone.Conv")
    with pytest.raises(nr.Error, match="gone.Conv"):
        nr.loads(text)
    kept = nr.loads(text, unknown="keep")
    assert kept.value.groups == 3 and nr.type_key(kept.value) == "gone.Conv"
    assert repickle(kept) == kept and "gone.Conv" not in nr.type_keys()


def test_uniqued_nodes_stay_one():
    one = Unique(math.nan)
    assert repickle(one) is nr.loads(nr.dumps(one)) is Unique(-math.nan) is one


def test_a_free_variable_stays_one_within_a_pickle():
    x = Var("x")
    copy, first, second = repickle((x, Add(x, Int(1)), Box({x: [x]})))
    assert copy is first.a is second.value[copy][0] and copy is not x


def test_other_things_pickle(plugin):
    things = [nr.Array([1]), nr.Map({1: 2}), nr.Tensor(b"ab"), nr.DType("int8"), Add]
    things += [nr.function("native.add"), nr.node_class("native.Point")]
    assert [(thing, type(thing)) for thing in things] == [(x, type(x)) for x in repickle(things)]
    with pytest.raises(nr.Error, match=r"(?<!\[0\])\.value"):
        pickle.dumps(Box(len))
    with pytest.raises(TypeError) as caught:
        Int("x")
    assert repickle(caught.value).path == ".value"


def test_a_spawned_pool_imports_the_types_that_it_needs():
    x = Var("x")
    graphs = [Let(x, Int(index), Add(x, x)) for index in range(3)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(nr.structural_hash, graphs)) == list(map(nr.structural_hash, graphs))
        assert list(pool.map(nr.dumps, graphs)) == list(map(nr.dumps, graphs))
        assert list(pool.map(nr.freshen_variables, graphs)) == graphs


OLD_VERSION = """
import noderef as nr

@nr.node("old.Pool")
class Pool(nr.Node):
    size: nr.i32
    note: str

@nr.node("change.Pad")
class Pad(nr.Node):
    width: int

@nr.node("change.Retyped")
class Retyped(nr.Node):
    value: int

for value in (Pool(3, "x"), Pad(2), Retyped(1)):
    print(nr.dumps(value).replace("\\n", ""))
print(nr.dumps_schema(Retyped).replace("\\n", ""))
"""


def test_old_files_load_after_a_schema_change(run):
    pool, pad, retyped, schema = run(code=OLD_VERSION).splitlines()

    @nr.node("change.Pool", was="old.Pool", retired=["note"])
    class Pool(nr.Node):
        window: int | None = nr.field(was="size")
        mode: str = "max"

    @nr.node("change.Pad", upgrade=lambda old: Pad([old.width] * 2))
    class Pad(nr.Node):
        width: list[int]

    @nr.node("change.Retyped")
    class Retyped(nr.Node):
        value: str = ""

    assert nr.loads(pool) == Pool(3) and nr.loads(pad) == Pad([2, 2])
    with pytest.raises(nr.Error, match="change.Retyped.*value"):
        nr.loads(retyped)
    (change,) = nr.diff_schemas(schema, nr.dumps_schema(Retyped))
    assert change.field == "value" and change.breaks_files
