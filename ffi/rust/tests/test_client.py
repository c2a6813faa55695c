"""Uses the crate from a new one outside the checkout, as docs/rust.md says to."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SCHEMA = HERE / "client/odd.json"
CLI = os.environ["NODEREF_CLI"]
BUILT = Path(os.environ["CARGO_TARGET_DIR"]) / "debug"

# The profile is the workspace's, so that its compiled dependencies serve here too.
MANIFEST = """
[package]
name = "client"
edition = "2024"

[lib]
crate-type = ["cdylib"]

[profile.dev]
debug = false
incremental = false
"""


def run(*command, cwd=None, succeeds=True):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
    return result


def manual(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/rust.md").read_text(), re.DOTALL)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    crate = tmp_path_factory.mktemp("client")
    generated = crate / "src/bin/generated"
    generated.mkdir(parents=True)
    dependency = manual("toml")[0].replace("NODEREF_CHECKOUT", str(ROOT))
    build_script, program = manual("rust,no_run")
    (crate / "Cargo.toml").write_text(MANIFEST + dependency)
    (crate / "src/main.rs").write_text(program)
    (crate / "build.rs").write_text(build_script)
    shutil.copy(HERE.parent / "Cargo.lock", crate)
    shutil.copy(HERE / "client/plugin.rs", crate / "src/lib.rs")
    run("cargo", "build", "--lib", cwd=crate)

    shutil.copy(HERE / "client/generated.rs", generated / "main.rs")
    run(CLI, "generate", "rust", "--schema", SCHEMA, "-o", generated / "from_schema.rs")
    run(
        CLI,
        "generate",
        "rust",
        "--plugin",
        BUILT / "libclient.so",
        "-o",
        generated / "from_plugin.rs",
    )
    run("cargo", "build", cwd=crate)
    return crate


def test_the_first_program_changes_one_convolution(client):
    if "NODEREF_CORPUS" not in os.environ:
        pytest.skip("NODEREF_CORPUS is not set")
    model = shutil.copy(Path(os.environ["NODEREF_CORPUS"], "tvm/relay_resnet18.json"), client)
    tvm = json.loads(Path(model).read_text())["nodes"]
    convs = [node["attrs"] for node in tvm if node["type_key"] == "relay.attrs.Conv2DAttrs"]
    expected = [
        [int(tvm[i]["attrs"]["value"]) for i in tvm[int(conv["strides"])]["data"]] for conv in convs
    ]

    before = run(BUILT / "client", cwd=client).stdout.splitlines()
    assert sorted(map(json.loads, before)) == sorted(expected)
    (client / "changed.json").replace(model)
    after = run(BUILT / "client", cwd=client).stdout.splitlines()
    assert before[0] != "[3, 3]"
    assert after == ["[3, 3]", *before[1:]]


def test_generated_code_works(client):
    run(BUILT / "generated", SCHEMA, BUILT / "libclient.so", cwd=client)


def test_generated_code_is_clean(client):
    everything = client / "everything.rs"
    run(CLI, "generate", "rust", "-o", everything)
    run(
        "rustfmt",
        "--edition=2024",
        "--check",
        everything,
        client / "src/bin/generated/main.rs",
    )
    run("cargo", "clippy", "--", "-D", "warnings", cwd=client)


def test_generated_code_does_not_depend_on_registration_order(client):
    schema = json.loads(SCHEMA.read_text())
    schema["types"].reverse()
    (client / "reversed.json").write_text(json.dumps(schema))
    again = run(CLI, "generate", "rust", "--schema", client / "reversed.json").stdout
    assert again == (client / "src/bin/generated/from_schema.rs").read_text()


LEFT, RIGHT = {"name": "left", "type": "i32"}, {"name": "right", "type": "i32"}


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ([LEFT, {"name": "middle", "type": "i32", "default": 0}, RIGHT], "middle"),
        ([RIGHT, LEFT], "left"),
        ([LEFT, {"name": "right", "type": "f32"}], "right"),
    ],
)
def test_a_library_that_drifted_gives_no_typed_view(client, fields, named):
    schema = json.loads(SCHEMA.read_text())
    next(entry for entry in schema["types"] if entry["key"] == "odd.Pair")["fields"] = fields
    (client / "drifted.json").write_text(json.dumps(schema))
    result = run(
        BUILT / "generated",
        client / "drifted.json",
        BUILT / "libclient.so",
        succeeds=False,
    )
    assert result.stdout == ""
    assert re.match(rf"Error: .*odd\.Pair.*'{named}'.*\(conflict error\)", result.stderr)


def test_mistakes_do_not_compile(client):
    (client / "examples").mkdir()
    source = Path(shutil.copy(HERE / "client/refused.rs", client / "examples")).read_text()
    command = ["cargo", "clippy", "--example=refused", "--message-format=short"]
    errors = run(*command, cwd=client, succeeds=False).stderr
    expected = re.findall(r"^// (.*)", source, re.MULTILINE)
    assert expected
    assert [text for text in expected if text not in errors] == [], errors
