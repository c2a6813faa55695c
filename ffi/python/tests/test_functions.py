import enum
import gc
import inspect
import threading
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from dialect import Add, Box, Int

import noderef as nr

pytestmark = pytest.mark.usefixtures("plugin", "no_leaks")


def native(name):
    return nr.function("native." + name)


def test_keywords_defaults_and_docs():
    add = native("add")
    assert (add(1, 2), add(5), add(lambda_=3, a=4), add(1, **{"lambda": 9})) == (3, 6, 7, 10)
    assert add.__doc__ == "Adds two ints." and add.__name__ == "native.add"
    assert str(inspect.signature(add)) == "(a: 'i64', lambda_: 'i64' = 1) -> 'i64'"
    assert "native.add" in nr.function_names()
    with pytest.raises(KeyError, match="native.add"):
        native("ad")
    for args, keywords in [((), {}), (("x",), {}), (range(20), {}), ([1], {"c": [1]}), ([{1}], {})]:
        with pytest.raises(TypeError, match="native.add"):
            add(*args, **keywords)


def test_a_registered_function_is_checked_and_takes_keywords():
    class Mode(enum.Enum):
        UP = 1
        DOWN = -1

    @nr.register("py.step")
    def step(start: Int, by: int = 1, *, mode: Mode = Mode.UP) -> int:
        """Moves a number."""
        return start.value + by * mode.value

    found = nr.function("py.step")
    assert found(Int(1)) == step(Int(1)) == 2 and found(Int(1), mode="DOWN", by=3) == -2
    assert found.__doc__ == "Moves a number." and native("call")(found, Int(5)) == 6
    with pytest.raises(TypeError, match="start"):
        found(1)


def test_defaults_that_only_python_has():
    nr.register("py.sentinel")(lambda a, b=Ellipsis, c=2: b is Ellipsis)
    nr.register("py.total")(lambda first, *rest: first + sum(rest))
    assert nr.function("py.sentinel")(1) and not nr.function("py.sentinel")(1, 2)
    assert nr.function("py.total")(*range(20)) == 190


def test_a_name_is_registered_once_unless_its_definition_runs_again():
    for version in (1, 2):

        @nr.register("py.version")
        def current(version=version):
            return version

    assert nr.function("py.version")() == 2
    with pytest.raises(nr.errors.ConflictError, match="py.version"):
        nr.register("py.version")(lambda: 3)
    with pytest.raises(TypeError, match="needs a name"):
        nr.register(current)
    nr.register("py.version", replace=True)(lambda: 4)
    assert nr.function("py.version")() == 4


class MyError(Exception):
    pass


@pytest.mark.parametrize("error", [MyError(42), KeyboardInterrupt(), StopIteration(1)])
@pytest.mark.parametrize(
    "route",
    [
        lambda f: native("call")(f, 1),
        lambda f: native("call_on_thread")(f),
        lambda f: native("call")(lambda _: native("call")(f, 1), 1),
    ],
)
def test_an_exception_comes_back_as_itself(error, route):
    def fails(*_):
        raise error

    with pytest.raises(type(error)) as caught:
        route(fails)
    assert caught.value is error
    assert traceback.extract_tb(error.__traceback__)[-1].name == "fails"
    error.__traceback__ = None


def test_errors_keep_their_kind_across_languages():
    assert native("message")(lambda: {}["k"]) == "key KeyError: 'k'"
    assert native("message")(lambda: Int("x")).startswith("type py.Int")
    assert "the result of" in native("message")(lambda: {1})
    with pytest.raises(RuntimeError, match="from C\\+\\+"):
        native("throw")()


def test_endless_recursion_through_native_code_is_an_error():
    def again(value):
        return native("call")(again, value)

    with pytest.raises(RecursionError):
        again(1)


def test_calls_leak_nothing():
    kept, call, add = [], native("call"), native("add")
    for index in range(20_000):
        node = Add(Int(index), Int(0))
        assert call(lambda value: value, node) is node
        call(lambda value: None, [node, "a long string"])
        call(kept.append, {"key": node})
        for fails in (lambda _: 1 / 0, lambda value: add(value), lambda value: [value, {1}]):
            try:  # noqa: SIM105
                call(fails, node)
            except (ZeroDivisionError, TypeError):
                pass


def test_a_callable_comes_back_as_itself():
    assert Box(len).value is len and native("echo")(MyError) is MyError


def test_a_cycle_through_a_closure_is_collected():
    def make_cycle():
        def closure():
            return node

        node = Box([Box({"f": closure})])
        return weakref.ref(closure), node.value[0]

    closure, inner = make_cycle()
    gc.collect()
    assert inner.value["f"]().value[0] is inner
    del inner
    gc.collect()
    assert closure() is None


def test_a_native_thread_drops_the_last_reference():
    def callback():
        pass

    native("keep")(callback)
    alive = weakref.ref(callback)
    del callback
    assert alive() is not None
    native("drop_on_thread")()
    nr.live_objects()
    assert alive() is None


def test_a_blocking_function_lets_other_threads_run():
    waiter = threading.Timer(0.01, native("signal"))
    waiter.start()
    native("wait")()
    waiter.join()


def test_threads_register_call_and_fail_at_once():
    def work(thread):
        for turn in range(20):
            name = f"threads.T{thread}_{turn}"
            nr.register(name + "_f")(lambda value: value + thread)
            made = nr.node(name)(type("T", (nr.Node,), {"__annotations__": {"x": int}}))
            assert nr.loads(nr.dumps(made(turn))).x == turn
            assert native("call")(nr.function(name + "_f"), 1) == 1 + thread
            with pytest.raises(TypeError, match=name):
                made("text")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
