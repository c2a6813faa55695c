"""Passes one graph through C, Python, Rust and Go. Each appends a node with an axis of its own."""

import subprocess
import sys
from pathlib import Path

import noderef as nr


def softmax(axis):
    return nr.make("relay.attrs.SoftmaxAttrs", axis=axis)


def python_step(source, target):
    nodes = [*nr.load(source), softmax(2)]
    nr.save(nodes, target)
    return f"{nr.structural_hash(nodes):016x}"


def program_step(program):
    return lambda source, target: subprocess.check_output([program, source, target], text=True)


def main(directory, c_program, rust_program, go_program):
    steps = {
        "c": program_step(c_program),
        "python": python_step,
        "rust": program_step(rust_program),
        "go": program_step(go_program),
    }
    source = Path(directory, "start.json")
    nr.save([], source)
    for axis, (language, step) in enumerate(steps.items(), start=1):
        target = Path(directory, f"{language}.json")
        printed_hash = step(source, target).strip()
        expected = [softmax(earlier) for earlier in range(1, axis + 1)]
        assert [node.axis for node in nr.load(target)] == list(range(1, axis + 1)), language
        assert target.read_text() == nr.dumps(expected), language
        expected_hash = f"{nr.structural_hash(expected):016x}"
        if language != "rust":  # Its step is a plain example, which prints nothing.
            assert printed_hash == expected_hash, (language, printed_hash)
        print(f"{language:6} {expected_hash}")
        source = target


if __name__ == "__main__":
    main(*sys.argv[1:])
