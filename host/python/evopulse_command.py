"""Starts the `evopulse` command. It stands apart from the package, so that the command does not wait for NumPy."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "evopulse", "evopulse"), ["evopulse", *sys.argv[1:]])
