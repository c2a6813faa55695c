"""Arguments, help, errors and the places that output goes."""

import fcntl
import os
import pty
import re
import resource
import shutil
import struct
import subprocess
import termios

import pytest
from helpers import num


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["shwo", "x"], "unknown command 'shwo'. Did you mean 'show'?"),
        (["zzzzzz"], "unknown command 'zzzzzz'. See 'noderef --help'."),
        (["--json"], "a command is missing. See 'noderef --help'."),
        (["--plugn", "x", "types"], "noderef has no option '--plugn'. Did you mean '--plugin'?"),
        (["diff", "a", "b", "--exatc"], "diff has no option '--exatc'. Did you mean '--exact'?"),
        (["show", "a", "--exact"], "show has no option '--exact'. See 'noderef show --help'."),
        (["get", "a"], "PATH is missing. Usage: noderef get FILE PATH"),
        (["hash"], "FILE is missing. Usage: noderef hash FILE..."),
        (["show", "a", "b"], "unexpected argument 'b'. Usage: noderef show FILE"),
        (["convert", "a", "-o"], "-o needs a value"),
        (["convert", "a", "-o", "b", "-o", "c"], "--output may be given only once"),
        (["types", "--json=no"], "--json takes no value"),
        (["diff", "a", "b", "--limit", "-1"], "--limit takes a whole number from 1 up, not '-1'"),
        (["generate", "markdwon"], "unknown language 'markdwon'. Did you mean 'markdown'?"),
        (["completion", "zsh"], "there is no completion for 'zsh', only for bash"),
    ],
)
def test_a_mistake_gets_one_line(cli, words, message):
    assert cli.error(*words) == message


@pytest.mark.parametrize("command", ["show", "stats", "check", "hash", "dot", "convert", "find"])
def test_a_bad_file_is_named(cli, command):
    (cli.directory / "cut.json").write_text('{"nodes": [')
    (cli.directory / "folder").mkdir()
    for name in ["missing.json", "cut.json", "folder"]:
        assert name in cli.error(command, name)
    assert cli.error(command, "-", input="").startswith("standard input: ")


def test_standard_input_is_read_once(cli):
    text = cli("new", "IntImm", "dtype=int32", "value=1", "--to", "graph")
    assert "only once" in cli.error("diff", "-", "-", input=text)


def test_options_go_anywhere_and_repeat(cli):
    cli.write("more.json", {"noderef_schema": 1, "types": [{"key": "x.Y", "parent": "demo.Expr"}]})
    found = cli.json("--schema", "demo.json", "describe", "--schema=more.json", "demo.Expr")
    assert "x.Y" in found["subtypes"]


def test_two_dashes_end_the_options(cli):
    assert cli("--plugin", cli.plugin, "call", "toy.length", "--", "--json") == "6\n"


def test_every_command_has_help(cli):
    overview = cli("--help")
    assert cli() == cli("help") == overview
    commands = cli("--complete", "").split()
    assert len(commands) >= 20
    for command in commands:
        assert re.search(rf"^  {command} ", overview, re.MULTILINE)
        text = cli(command, "--help")
        assert text == cli("help", command)
        assert f"Usage: noderef {command}" in text
        assert "Examples\n  noderef " in text


def test_version(cli):
    assert cli("--version") == f"noderef {cli.json('config')['version']}\n"


def test_a_closed_pipe_keeps_the_status(cli):
    files = cli.graph("a.json", num(1)), cli.graph("b.json", num(2))
    reader, writer = os.pipe()
    os.close(reader)
    assert cli.run("types", stdout=writer).stderr == ""
    assert cli.run("diff", *files, stdout=writer, status=1).stderr == ""
    os.close(writer)


@pytest.mark.parametrize("words", [["--version"], ["types"], ["schema"], ["hash", "a.json"]])
def test_a_full_disk_is_an_error(cli, words):
    cli.graph("a.json", num(1))
    with open("/dev/full", "w") as full:
        assert "No space left" in cli.error(*words, stdout=full)


@pytest.mark.parametrize("words", [["schema"], ["generate", "markdown"], ["convert", "a.json"]])
def test_a_failed_write_leaves_the_old_file(cli, words):
    cli.graph("a.json", num(1))
    (cli.directory / "out").write_text("old")
    before = sorted(cli.directory.iterdir())

    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    assert "out" in cli.error(*words, "-o", "out", preexec_fn=limit_size)
    assert (cli.directory / "out").read_text() == "old"
    assert sorted(cli.directory.iterdir()) == before


def on_terminal(cli, words, columns=100, **variables):
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    cli.run(*words, stdout=writer, env={"TERM": "xterm", **variables})
    os.write(writer, b"END")
    text = b""
    while not text.endswith(b"END"):
        text += os.read(reader, 1 << 16)
    os.close(reader)
    os.close(writer)
    return text[:-3].decode().replace("\r\n", "\n")


def test_colour_is_only_for_terminals(cli):
    words = ["describe", "demo.Num", "--schema", "demo.json"]
    plain = cli(*words)
    coloured = on_terminal(cli, words)
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == plain
    assert on_terminal(cli, words, NO_COLOR="1") == plain
    assert on_terminal(cli, words, TERM="dumb") == plain


@pytest.mark.parametrize("columns", [60, 80, 100])
def test_tables_fold_to_the_terminal(cli, columns):
    words = ["describe", "relay.attrs.MaxPool2DAttrs"]
    folded = on_terminal(cli, words, columns, NO_COLOR="1")
    assert max(map(len, folded.splitlines())) <= columns
    assert folded.split() == cli(*words).split()


def complete(cli, line):
    """What bash offers at the end of the line, with its own splitting at = signs."""
    words = [word for part in line.split(" ") for word in re.findall("=|[^=]+", part) or [""]]
    script = """eval "$("$0" completion bash)"
        COMP_WORDS=(noderef "$@"); COMP_CWORD=$#; _noderef "$0"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, cli.program, *words]
    return subprocess.check_output(command, cwd=cli.directory, text=True).split()


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("sch", ["schema", "schema-diff"]),
        ("help di", ["diff"]),
        ("diff --ex", ["--exact"]),
        ("describe relay.attrs.Conv2DA", ["relay.attrs.Conv2DAttrs"]),
        ("find x.json --type relay.Cal", ["relay.Call"]),
        ("--schema demo.json new demo.N", ["demo.Neg", "demo.Num"]),
        ("new --schema=demo.json demo.Let var=1 ", ["var=", "value=", "body="]),
        ("find x.json --type relay.attrs.Conv2DAttrs gr", ["groups="]),
        ("convert x.json --to gr", ["graph"]),
        ("generate mark", ["markdown"]),
        ("show ", []),
        ("nonsense ", []),
    ],
)
def test_completion(cli, line, offers):
    assert complete(cli, line) == offers


def test_config_builds_a_program(cli):
    (cli.directory / "main.c").write_text(
        "#include <noderef/c_api.h>\n#include <noderef/ir/load.h>\n"
        'int main(void) { const nr_type* t; return nr_ir_load() || nr_type_find("IntImm", &t); }\n'
    )
    flags = cli("config", "--cflags", "--libs", "--ir").strip()
    subprocess.run(["sh", "-c", f"cc main.c {flags} && ./a.out"], cwd=cli.directory, check=True)
    assert cli("config", "--libdir") == f"{cli.build.resolve()}\n"


def test_config_follows_the_library_into_a_wheel(cli):
    libraries, headers = cli.directory / ".noderef.mesonpy.libs", cli.directory / "noderef/include"
    libraries.mkdir()
    shutil.copy(cli.build / "libnoderef.so.1", libraries)
    (headers / "noderef").mkdir(parents=True)
    (headers / "noderef/c_api.h").touch()
    moved = {"env": {"LD_LIBRARY_PATH": str(libraries)}}
    config = cli.json("config", **moved)
    assert config["cflags"] == [f"-I{headers}"]
    assert config["libs"] == [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-l:libnoderef.so.1"]
    assert "--cmakedir" in cli.error("config", "--cmakedir", **moved)
