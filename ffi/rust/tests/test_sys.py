"""Translates the crate's C declarations to C++, for the compiler to compare with the headers."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
SOURCE = "".join(path.read_text() for path in sorted(ROOT.glob("ffi/rust/noderef/src/sys/*.rs")))

PRELUDE = """
#include <type_traits>
#include "noderef/c_api.h"
#include "noderef/c/native.h"
#include "noderef/ir/load.h"
using u8 = uint8_t; using u16 = uint16_t; using u32 = uint32_t; using u64 = uint64_t;
using i32 = int32_t; using i64 = int64_t; using usize = size_t;
using AtomicU32 = u32; using AtomicU64 = u64; using c_char = char; using c_void = void;
// Rust has one word in place of nr_any's union.
template <class C, class Rust>
constexpr bool same = std::is_same_v<std::remove_const_t<C>, Rust> ||
                      (std::is_union_v<C> && sizeof(C) == sizeof(Rust));
"""


def pairs(text):
    return re.findall(r"(\w+): ([^,]+)", text)


def c_type(rust):
    rust = rust.strip()
    if match := re.fullmatch(r"Option<(.*?),? ?>", rust):
        return c_type(match[1])
    if match := re.fullmatch(r'(?:unsafe )?(?:extern "C" )?fn\((.*)\)(?: -> (.*))?', rust):
        params = ", ".join(c_type(kind) for _, kind in pairs(match[1]))
        return f"std::add_pointer_t<{c_type(match[2] or 'void')}({params})>"
    if match := re.fullmatch(r"\*(const|mut) (.*)", rust):
        return c_type(match[2]) + (" const*" if match[1] == "const" else "*")
    if match := re.fullmatch(r"\[(.*); (\d+)\]", rust):
        return f"std::type_identity_t<{c_type(match[1])}[{match[2]}]>"
    return rust


def assertions(source):
    source = " ".join(source.split())
    for name, value in re.findall(r"pub const (\w+): \w+ = ([^;]+);", source):
        yield f"static_assert({name} == ({value.replace('_', '')}));"
    for name, kind in re.findall(r"pub type (\w+) = ([^;]+);", source):
        own = f"std::underlying_type_t<{name}>" if kind == "u32" else name
        yield f"static_assert(same<{own}, {c_type(kind)}>);"
    for name, kind in re.findall(r"pub static (\w+): ([^;]+);", source):
        yield f"static_assert(same<decltype({name}), {c_type(kind)}>);"
    for name, signature in re.findall(r"pub fn (\w+)([^;]+);", source):
        yield f"static_assert(same<decltype(&{name}), {c_type('fn' + signature)}>);"
    for name in re.findall(r"pub enum (\w+) \{\}", source):
        yield f"static_assert(std::is_class_v<{name}>);"
    structs = re.findall(
        r"(/// Only its first members?\. )?#\[repr\(C\)\] pub struct (\w+) \{(.*?)\}",
        source,
    )
    for partial, name, body in structs:
        members = [(field, c_type(kind)) for field, kind in pairs(body)]
        mirror = f"rust_{name}"
        listed = "".join(f"{kind} {field};" for field, kind in members)
        size = "true" if partial else f"sizeof({name}) == sizeof({mirror})"
        yield f"struct {mirror} {{{listed}}}; static_assert({size});"
        for field, kind in members:
            offset = f"offsetof({name}, {field}) == offsetof({mirror}, {field})"
            yield f"static_assert(same<decltype({name}::{field}), {kind}> && {offset});"


def compile_against_headers(source):
    includes = [f"-I{ROOT / part / 'include'}" for part in ("runtime", "ir")]
    command = [
        os.environ.get("CXX", "c++"),
        "-std=c++20",
        "-fsyntax-only",
        *includes,
        "-xc++",
        "-",
    ]
    text = PRELUDE + "\n".join(assertions(source))
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def test_every_declaration_matches_the_headers():
    assert len(list(assertions(SOURCE))) == len(re.findall(r"\bpub (?!use)", SOURCE))
    result = compile_against_headers(SOURCE)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("NR_EXACT: u32 = 8", "NR_EXACT: u32 = 16"),
        ("nr_live_objects() -> i64", "nr_live_objects() -> i32"),
        ("pub code: u8,\n    pub bits: u8,", "pub bits: u8,\n    pub code: u8,"),
        ("    pub upgrade: *const nr_function,\n", ""),
    ],
)
def test_a_wrong_declaration_is_caught(right, wrong):
    assert "static assertion failed" in compile_against_headers(
        SOURCE.replace(right, wrong)
    ).stderr.replace("static_assert failed", "static assertion failed")
