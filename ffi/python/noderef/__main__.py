"""Runs the `noderef` command that the package carries."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "_command"), ["noderef", *sys.argv[1:]])


if __name__ == "__main__":
    main()
