"""Runs the pages' examples. A block with a name after its language is a file."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["file-formats.md", "schemas.md", "schema-tutorial.md"])
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    blocks = re.findall(
        r"^```(\w+) ?(\S*)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S
    )
    assert any(language == "console" for language, _, _ in blocks)
    path = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
    for language, name, text in blocks:
        if language != "console":
            (tmp_path / name).write_text(text, "utf-8")
            continue
        for step in re.split(r"^\$ ", text, flags=re.M)[1:]:
            command, shown = step.split("\n", 1)
            done = subprocess.run(
                ["bash", "-c", command],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            assert done.stdout == shown, command
