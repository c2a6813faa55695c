import gc
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

import noderef as nr

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("quick")

PACKAGE = Path(nr.__file__).parent


@pytest.fixture(scope="session")
def plugin():
    """Loads plugin.cc, and gives its path."""
    path = PACKAGE.parent / "tests" / "libpython_test_plugin.so"
    nr.load_plugin(path)
    return path


@pytest.fixture
def no_leaks():
    gc.collect()
    before = nr.live_objects()
    yield
    gc.collect()
    assert nr.live_objects() == before


@pytest.fixture
def run():
    """Runs a program in a new interpreter, and gives what it printed."""

    def run(*args, code=None, status=0, **options):
        paths = os.pathsep.join([str(PACKAGE.parent), str(Path(__file__).parent)])
        source = ["-c", textwrap.dedent(code)] if code else []
        done = subprocess.run(
            [sys.executable, *source, *map(str, args)],
            env={**os.environ, "PYTHONPATH": paths},
            capture_output=True,
            text=True,
            timeout=300,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run
