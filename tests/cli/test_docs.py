"""The examples of the manual and of the help, and the pages that the tool makes."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import svg_texts

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def shell(cli):
    """Runs a script beside the example model, and returns what it prints on either stream."""
    if shutil.which("dot") is None:
        pytest.skip("Graphviz is not installed")
    subprocess.run([cli.build / "examples/resnet", cli.directory / "model.json"], check=True)
    path = f"{cli.program.parent}:{os.environ['PATH']}"

    def run(script):
        return subprocess.run(
            ["bash", "-c", f"exec 2>&1\n{script}"],
            cwd=cli.directory,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=False,
        ).stdout

    return run


def test_the_manual(cli, shell):
    page = (DOCS / "cli.md").read_text()
    blocks = re.findall(r"```console\n(.*?)```", page, re.DOTALL)
    assert len(blocks) >= 5
    for block in blocks:
        lines = block.splitlines(keepends=True)
        printed = shell("".join(line[2:] for line in lines if line.startswith("$ ")))
        expected = "".join(line for line in lines if not line.startswith("$ "))
        pattern = ".*".join(map(re.escape, expected.split("...")))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{block}\nprinted\n{printed}"
    for command in set(cli("--complete", "").split()) - {"help"}:
        assert f"`{command}" in page

    made = (cli.directory / "ir-reference.md").read_text()
    assert made == (DOCS / "ir-reference.md").read_text(), "stale: docs/cli.md has the command"
    assert sorted(svg_texts(cli.directory / "resnet.svg")) == sorted(svg_texts(DOCS / "resnet.svg"))


def test_the_examples_in_the_help(cli, shell):
    shutil.copy(cli.directory / "model.json", cli.directory / "tuned.json")
    for command in ["--help", *cli("--complete", "").split()]:
        examples = cli(command, "--help").partition("Examples\n")[2].partition("\n\n")[0]
        for example in examples.splitlines():
            assert shell(f"set -o pipefail; {example} && echo fine").endswith("fine\n"), example
