import pytest
from dialect import Add, Box, Conv, Expr, Int, Let, Var

import noderef as nr

pytestmark = pytest.mark.usefixtures("no_leaks")


def test_equal_and_its_options():
    x, y, one = Var("x"), Var("y"), Int(1)
    assert not nr.equal(x, y) and nr.equal(x, y, map_free_vars=True)
    assert nr.equal(x, Var("x"), free_vars_by_name=True)
    assert not nr.equal(Add(one, one), Add(one, Int(1)), same_sharing=True)
    assert not nr.equal(Let(x, one, x), Let(y, one, y), exact=True)
    assert nr.structural_hash(x, map_free_vars=True) == nr.structural_hash(y, map_free_vars=True)


def test_diff_and_paths():
    left, right = Box([Conv(groups=2), Int(1)]), Box([Conv(groups=3), Int(2)])
    first, second = nr.diff(left, right)
    assert (first.path, first.left, first.right) == (".value[0].groups", 2, 3)
    assert nr.get(right, second.path) == 2
    assert len(nr.diff(left, right, limit=1)) == 1 and nr.diff(left, left) == []
    assert nr.paths(left, of=Int) == [(".value[1]", Int(1))]


def test_walk_and_visit():
    one = Int(1)
    inner = Add(one, one)
    root = Add(inner, Int(2))
    assert nr.walk(root) == [one, inner, Int(2), root]
    assert nr.walk([root], of="py.Add", pre_order=True) == [root, inner]
    assert nr.walk(Box([Var("x"), one]), of=(Int, "py.Box"))[0] is one
    seen = []
    nr.visit(root, lambda node: seen.append(node) or (nr.SKIP if node is inner else None))
    nr.visit(root, lambda node: seen.append(node) or nr.STOP, of=Int)
    assert seen == [root, inner, Int(2), one]


def test_rewrite():
    def fold(node):
        match node:
            case Add(Int(a), Int(b)):
                return Int(a + b)

    kept = Add(Var("x"), Int(0))
    folded = nr.rewrite(Add(Add(Add(Int(1), Int(2)), Int(3)), kept), fold)
    assert folded.a == Int(6) and folded.b is kept and nr.rewrite(kept, fold) is kept
    with pytest.raises(TypeError, match="field 'b'"):
        nr.rewrite(kept, lambda _: "text", of=Int)
    with pytest.raises(ZeroDivisionError):
        nr.rewrite(kept, lambda _: 1 / 0)


def test_variables():
    x, y = Var("x"), Var("y")
    let = Let(x, Int(1), Add(x, y))
    assert nr.free_variables(let) == [y]
    with pytest.raises(ValueError, match="y") as caught:
        nr.check_scopes(let)
    assert caught.value.path == ".body.b"
    captured = nr.substitute(let, {y: x})
    assert captured.body.b is x and captured.var is captured.body.a is not x
    fresh = nr.freshen_variables(let)
    assert fresh == let and fresh.var is not x


def test_merge_equal():
    merged = nr.merge_equal(Add(Int(1), Int(1)))
    assert merged.a is merged.b


def test_attribute_tables():
    cost = nr.AttributeTable("py.cost")
    cost[Expr] = 1
    cost.set("py.Add", lambda node: 2)
    assert nr.AttributeTable("py.cost")[Int(5)] == 1 and cost[Add](None) == 2
    assert Box not in cost and cost.get(Box, 7) == 7
    with pytest.raises(KeyError, match="py.Box"):
        cost[Box]
    with pytest.raises(nr.errors.ConflictError):
        cost.set(Add, 3)
