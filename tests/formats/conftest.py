import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def corpus():
    if not os.environ.get("NODEREF_CORPUS"):
        pytest.skip("set NODEREF_CORPUS to test other systems' files")
    return Path(os.environ["NODEREF_CORPUS"])


@pytest.fixture
def cli(tmp_path):
    """Runs `noderef` in a process of its own, which has none of this one's types."""

    def run(*words, status=0, stdin=b""):
        done = subprocess.run(["noderef", *words], input=stdin, capture_output=True, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return done.stdout

    return run
