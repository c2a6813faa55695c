"""Runs clang-tidy on each of the project's sources that a build directory compiles."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def findings(build: Path, source: Path) -> str:
    command = ["clang-tidy", "--quiet", "-p", str(build), "--extra-arg=-w", str(source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.stdout + result.stderr if result.returncode != 0 else ""


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    listed = subprocess.check_output(["git", "ls-files", *(sys.argv[2:] or ["."])], text=True)
    tracked = {Path(name).resolve() for name in listed.splitlines()}
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    sources = sorted({(build / command["file"]).resolve() for command in commands} & tracked)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = [text for text in pool.map(lambda path: findings(build, path), sources) if text]
    print("".join(reports), end="")
    print(f"clang-tidy has findings in {len(reports)} of {len(sources)} files.")
    return 1 if reports or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
