"""Runs the impugen command that the wheel carries."""

import os
import signal
import subprocess
import sys

from impugen._engine import BINARY


def main() -> None:
    command = [str(BINARY), *sys.argv[1:]]
    if sys.platform == "win32":  # where exec would return to the shell at once
        signal.signal(signal.SIGINT, lambda *_: None)  # the command gets Ctrl-C too, and ends itself
        sys.exit(subprocess.call(command))
    os.execv(BINARY, command)


if __name__ == "__main__":
    main()
