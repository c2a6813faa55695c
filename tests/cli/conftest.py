import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


class Cli:
    """Runs the built tool in a scratch directory, and checks what every run must keep to."""

    def __init__(self, program, directory):
        self.program = program
        self.build = program.parents[2]
        self.plugin = self.build / "tests/cli/libcli_plugin.so"
        self.directory = directory
        self.extra_words = []

    def run(self, *words, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run(
            [self.program, *self.extra_words, *words],
            cwd=self.directory,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            timeout=300,
            check=False,
            **options,
        )
        assert done.returncode == status, done.stderr
        if status == 2:
            assert done.stderr.startswith("noderef: ")
            assert done.stderr.count("\n") == 1
        return done

    def __call__(self, *words, **options):
        return self.run(*words, **options).stdout

    def error(self, *words, **options):
        return self.run(*words, status=2, **options).stderr.removeprefix("noderef: ").rstrip("\n")

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options))

    def write(self, name, value):
        (self.directory / name).write_text(json.dumps(value))
        return name

    def graph(self, name, tree):
        """Saves a tree of demo nodes in graph form, which then needs no schema."""
        self("convert", "--schema", "demo.json", "-", "-o", name, input=json.dumps(tree))
        return name


@pytest.fixture(scope="session")
def program():
    if "NODEREF_CLI" not in os.environ:
        pytest.skip("NODEREF_CLI does not name the built tool")
    return Path(os.environ["NODEREF_CLI"]).absolute()


@pytest.fixture
def cli(program, tmp_path):
    shutil.copy(HERE / "demo.json", tmp_path)
    return Cli(program, tmp_path)


@pytest.fixture(scope="session")
def corpus():
    if "NODEREF_CORPUS" not in os.environ:
        pytest.skip("NODEREF_CORPUS does not name the corpus")
    return Path(os.environ["NODEREF_CORPUS"])
