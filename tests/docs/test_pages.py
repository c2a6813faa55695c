"""Runs the examples in the manual, and follows its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["NODEREF_BUILD"])
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def run(command, folder):
    environment = os.environ | {
        "PATH": f"{BUILD}/tools/cli:{os.environ['PATH']}",
        "PYTHONPATH": f"{BUILD}/ffi/python",
    }
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build_and_run(compiler, name, source, folder):
    (folder / name).write_text(source, encoding="utf-8")
    flags = run(["noderef", "config", "--cflags", "--libs"], folder).split()
    run([*compiler, "-Wall", "-Werror", name, "-o", "example", *flags], folder)
    return run(["./example"], folder)


def run_cpp(page, folder):
    """The first block holds the declarations, and the others are the body of main."""
    declarations, *statements = blocks(page, "cpp")
    source = f"{declarations}\nint main() {{\n{''.join(statements)}}}\n"
    build_and_run(["c++", "-std=c++20"], "example.cc", source, folder)


def run_console(page, folder):
    steps = re.findall(r"^\$ (.*)\n((?:[^$\n].*\n)*)", "".join(blocks(page, "console")), re.M)
    assert steps
    for command, expected in steps:
        assert run(["sh", "-c", command], folder) == expected


def test_cpp_page(tmp_path):
    run_cpp("docs/cpp.md", tmp_path)


def test_c_page(tmp_path):
    [source] = blocks("docs/c-abi.md", "c")
    message = build_and_run(["cc", "-std=c99", "-pedantic"], "example.c", source, tmp_path)
    assert f"/* {message.strip()} */" in source


def test_tutorial(tmp_path):
    run([sys.executable, "-c", "".join(blocks("docs/tutorial.md", "python"))], tmp_path)
    run_console("docs/tutorial.md", tmp_path)
    run_cpp("docs/tutorial.md", tmp_path)


def test_readme(tmp_path):
    """Python uses the type that the C++ block declares, which here comes from the real library."""
    [declaration] = blocks("README.md", "cpp")
    library = "".join(path.read_text() for path in (ROOT / "ir/include/noderef/ir").glob("*.h"))
    assert " ".join(declaration.split()) in " ".join(library.split())
    run([sys.executable, "-c", "".join(blocks("README.md", "python"))], tmp_path)
    run_console("README.md", tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
