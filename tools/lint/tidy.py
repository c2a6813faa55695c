"""Runs clang-tidy on the project's sources: tidy.py BUILD_DIR [PATH...]"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def findings(source: Path, build: Path, compiled: set[Path]) -> str:
    command = ["clang-tidy", "--quiet", "--extra-arg=-w", str(source)]
    if source in compiled:
        command += ["-p", str(build)]
    else:  # cgo or a script compiles it.
        standard = "-std=c99" if source.suffix == ".c" else "-std=c++20"
        command += ["--", standard, "-Iruntime/include", "-Iir/include"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.stdout + result.stderr if result.returncode != 0 else ""


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    listed = subprocess.check_output(["git", "ls-files", *sys.argv[2:]], text=True).splitlines()
    sources = [Path(name).resolve() for name in listed if name.endswith((".c", ".cc"))]
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    compiled = {(build / command["file"]).resolve() for command in commands}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = list(
            filter(None, pool.map(lambda path: findings(path, build, compiled), sources))
        )
    print("".join(reports), end="")
    print(f"clang-tidy has findings in {len(reports)} of {len(sources)} files.")
    return 1 if reports or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
