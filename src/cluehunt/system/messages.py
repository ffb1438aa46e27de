"""Messages to the user. They go to standard error, so that standard output holds only results."""

import os
import sys
from typing import TextIO


def say(message: str) -> None:
    """Print a line. If nobody is there to read it, as after a hang-up, the work goes on."""
    if sys.stderr is not None:
        try:
            print(message, file=sys.stderr, flush=True)
        except OSError:
            discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Send a stream that has failed to nowhere. Python flushes it on exit, which would fail too."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
