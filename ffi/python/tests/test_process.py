"""What needs an interpreter of its own: depth, start-up, exit and fork."""

import os

import pytest

DEEP = """
import pickle, sys, threading
import noderef as nr
from dialect import *

def chain(link, length):
    node = Box(Int(0))
    for _ in range(length):
        node = link(node)
    return node

def exercise(link, length):
    left, right = chain(link, length), chain(link, length)
    assert left == right and hash(left) == hash(right) and nr.diff(left, right) == []
    assert len(nr.walk(left)) == length + 2
    changed = nr.rewrite(left, lambda _: Int(1), of=Int)
    assert len(nr.diff(left, changed)) == 1
    assert len(repr(left)) < 300 and len(str(left)) < 100 * length
    assert nr.loads(nr.dumps(left)) == left == pickle.loads(pickle.dumps(left))

def main():
    before = nr.live_objects()
    for link in (Box, lambda node: Box([node]), lambda node: Box({"next": node})):
        exercise(link, int(sys.argv[1]))
    exercise(lambda node: Box([node, node]), 100)
    nested = []
    for _ in range(99):
        nested = [nested]
    Box(nested)
    print(nr.live_objects() - before)

threading.stack_size(256 * 1024)
threading.Thread(target=main).start()
"""


def test_deep_and_shared_graphs_on_a_small_stack(run):
    assert run(os.environ.get("NODEREF_DEPTH", 100_000), code=DEEP) == "0\n"


def test_importing_is_light(run):
    code = """
        import sys
        before = set(sys.modules)
        import noderef.ir
        print(sorted({"enum", "inspect", "numpy", "re", "typing"} & (set(sys.modules) - before)))
    """
    assert run("-S", "-c", code.replace("        ", "")) == "[]\n"


EXITS = {
    "callbacks and nodes remain": """
        local = threading.local()
        local.node = kept = Box(lambda: kept)
        nr.register("exit.f")(lambda: kept)
        nr.function("native.keep")(Box(print))
        atexit.register(lambda: nr.loads(nr.dumps(Box(Int(1)))))
    """,
    "native code calls back after the interpreter has gone": """
        nr.function("native.call_at_exit")(lambda: print("too late"))
    """,
    "daemon threads are inside native calls": """
        big = Box([Int(index) for index in range(2000)])
        def spin(work):
            while True:
                work()
        call = nr.function("native.call")
        for work in (lambda: nr.dumps(big), lambda: nr.rewrite(big, lambda _: None),
                     lambda: call(lambda _: time.sleep(0), [big]),
                     lambda: nr.function("native.call_on_thread")(lambda: time.sleep(0))):
            threading.Thread(target=spin, args=[work], daemon=True).start()
        time.sleep(0.1)
    """,
    "a fork while another thread registers": """
        def register():
            for index in range(300):
                nr.node(f"fork.T{index}")(type("T", (nr.Node,), {}))
        thread = threading.Thread(target=register)
        thread.start()
        for _ in range(10):
            if os.fork() == 0:
                os._exit(nr.function("native.add")(nr.make("native.Point", 1).x) - 2)
            assert os.wait()[1] == 0
    """,
}


@pytest.mark.parametrize("case", EXITS)
def test_a_clean_exit_when(run, plugin, case):
    start = """
        import atexit, os, sys, threading, time
        import noderef as nr
        from dialect import *
        nr.load_plugin(sys.argv[1])
    """
    assert run(plugin, code=start + EXITS[case]) == ""
