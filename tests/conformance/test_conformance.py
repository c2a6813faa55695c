"""Runs the cases through the Python package. README.md describes their format."""

from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

import pytest

import noderef as nr

HERE = Path(__file__).parent
nr.load_schema(HERE / "schema.json")

LITERALS = {
    "none": lambda _: None,
    "true": lambda _: True,
    "false": lambda _: False,
    "int": int,
    "uint": int,
    "float": float,
    "str": unquote,
    "bytes": unquote_to_bytes,
    "dtype": nr.DType,
    "device": nr.Device,
}


def read_cases():
    for path in sorted((HERE / "cases").glob("*.txt")):
        for case in path.read_text().split("\ncase ")[1:]:
            title, *lines = case.splitlines()
            steps = [line.partition(" ")[::2] for line in lines if line and line[0] != "#"]
            yield pytest.param(steps, id=f"{path.stem}: {title}")


class Machine:
    def __init__(self):
        self.stack = []
        self.names = {}

    def pop(self, count):
        return [self.stack.pop() for _ in range(count)][::-1]

    def pop_fields(self, names):
        return dict(zip(names, self.pop(len(names)), strict=True))

    def compute(self, word, rest):
        match word, rest.split():
            case "tensor", [dtype, *shape]:
                return nr.Tensor.frombytes(self.stack.pop(), dtype, map(int, shape))
            case "array", [count]:
                return nr.Array(self.pop(int(count)))
            case "map", [count]:
                parts = self.pop(2 * int(count))
                return nr.Map(zip(parts[::2], parts[1::2], strict=True))
            case "make", [key, *names]:
                return nr.make(key, **self.pop_fields(names))
            case "replace", names:
                fields = self.pop_fields(names)
                return nr.replace(self.stack.pop(), **fields)
            case "get", [name]:
                return getattr(self.stack.pop(), name)
            case "reload", []:
                return nr.loads(nr.dumps(self.stack.pop()))
            case "use", [name]:
                return self.names[name]
        return LITERALS[word](rest)

    def run(self, word, rest):
        match word:
            case "let":
                self.names[rest] = self.stack.pop()
            case "hash":
                assert f"{nr.structural_hash(self.stack[-1]):016x}" == rest
            case "json":
                assert nr.dumps(self.stack[-1]).encode() == (HERE / "json" / rest).read_bytes()
            case "same":
                assert self.stack.pop() is self.stack.pop()
            case "equal" | "unequal":
                flags = dict.fromkeys(rest.split(), True)
                pair = self.pop(2)
                assert nr.equal(*pair, **flags) == (word == "equal")
                hashes = {nr.structural_hash(value, **flags) for value in pair}
                assert word == "unequal" or len(hashes) == 1
            case _:
                self.stack.append(self.compute(word, rest))


@pytest.mark.parametrize("steps", list(read_cases()))
def test_case(steps):
    machine = Machine()
    fails = steps[-1][0] == "error"
    for step in steps[:-2] if fails else steps:
        machine.run(*step)
    if fails:
        kind, _, text = steps[-1][1].partition(" ")
        with pytest.raises(nr.Error) as caught:
            machine.run(*steps[-2])
        assert caught.value.kind == kind
        assert text in str(caught.value)
