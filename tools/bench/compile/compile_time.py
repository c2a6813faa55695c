"""Times the compiler on one 50-type dialect, declared with noderef and with tvm-ffi.

Each type has four fields with docs, two of them with defaults. On both sides it can be constructed
by name, compared, hashed and saved, and one function constructs it from C++.
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
import tempfile
from pathlib import Path

from tvm_ffi import libinfo

ROOT = Path(__file__).resolve().parents[3]
TYPES = range(50)

OUR_START = """
#include "noderef/noderef.h"
using namespace noderef;
struct Expr { NR_NODE(Expr, "bench.Expr", Node, "An expression.", .abstract = true); };
"""
OUR_TYPE = """
struct T@ {
  NR_NODE(T@, "bench.T@", Expr, "A node.");
  Ref<Expr> NR_FIELD(input, "The operand.") = required;
  Array<Expr> NR_FIELD(extras, "More operands.") = required;
  int64_t NR_FIELD(axis, "An axis.") = @;
  String NR_FIELD(layout, "A layout.") = "NCHW";
};
Ref<Expr> make@(Ref<Expr> x) { return make<T@>({.input = x, .extras = {x}}); }
"""

PEER_START = """
#include <tvm/ffi/container/array.h>
#include <tvm/ffi/reflection/registry.h>
#include <tvm/ffi/string.h>
using namespace tvm::ffi;
namespace refl = tvm::ffi::reflection;
struct ExprObj : Object {
  static constexpr TVMFFISEqHashKind _type_s_eq_hash_kind = kTVMFFISEqHashKindTreeNode;
  TVM_FFI_DECLARE_OBJECT_INFO("bench.Expr", ExprObj, Object);
};
struct Expr : ObjectRef { TVM_FFI_DEFINE_OBJECT_REF_METHODS_NULLABLE(Expr, ObjectRef, ExprObj); };
"""
PEER_TYPE = """
struct T@Obj : ExprObj {
  Expr input;
  Array<Expr> extras;
  int64_t axis = @;
  String layout = "NCHW";
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("bench.T@", T@Obj, ExprObj);
};
struct T@ : Expr { TVM_FFI_DEFINE_OBJECT_REF_METHODS_NULLABLE(T@, Expr, T@Obj); };
Expr make@(Expr x) {
  auto node = make_object<T@Obj>();
  node->input = x;
  node->extras = {x};
  return T@(node);
}
"""
PEER_FIELDS = """
  refl::ObjectDef<T@Obj>()
      .def_ro("input", &T@Obj::input, "The operand.")
      .def_ro("extras", &T@Obj::extras, "More operands.")
      .def_ro("axis", &T@Obj::axis, "An axis.", refl::DefaultValue(@))
      .def_ro("layout", &T@Obj::layout, "A layout.", refl::DefaultValue("NCHW"));
"""


def for_each_type(template: str) -> str:
    return "".join(template.replace("@", str(number)) for number in TYPES)


def our_dialect() -> str:
    registration = f"register_types<Expr{for_each_type(', T@')}>();"
    return f'{OUR_START}{for_each_type(OUR_TYPE)}NR_PLUGIN("bench") {{ {registration} }}\n'


def peer_dialect() -> str:
    registration = f"refl::ObjectDef<ExprObj>();{for_each_type(PEER_FIELDS)}"
    return (
        f"{PEER_START}{for_each_type(PEER_TYPE)}TVM_FFI_STATIC_INIT_BLOCK() {{ {registration} }}\n"
    )


def seconds_to_compile(source: str, flags: list[str]) -> float:
    """The compiler's own CPU time, which other work on the machine hardly changes."""
    compiler = shlex.split(os.environ.get("CXX", "g++"))
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *compiler,
            *flags,
            "-fPIC",
            "-fvisibility=hidden",
            "-c",
            "-o",
            f"{folder}/dialect.o",
            "-xc++",
            "-",
        ]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            command, input=source, text=True, check=True, env={**os.environ, "CCACHE_DISABLE": "1"}
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", help="unused, since only the headers count")
    parser.add_argument("filter", nargs="?", default="", help="a part of a row's name")
    wanted = parser.parse_args().filter

    ours = ["-std=c++20", f"-I{ROOT}/runtime/include"]
    peer = [
        "-std=c++17",
        f"-I{libinfo.find_include_path()}",
        f"-I{libinfo.find_dlpack_include_path()}",
    ]
    for level in ("-O2", "-O0"):
        row = f"compile a 50-type dialect, {level}"
        if wanted not in row:
            continue
        result = {
            "section": "Compiling",
            "row": row,
            "unit": "s",
            "ours": seconds_to_compile(our_dialect(), [*ours, level]),
            "peer": seconds_to_compile(peer_dialect(), [*peer, level]),
            "peer_name": "tvm-ffi",
            "target": 2,
        }
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
