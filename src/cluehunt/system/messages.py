"""Messages to the user. They go to standard error, so that standard output holds only results."""

import os
import sys
from typing import TextIO


def say(message: str) -> None:
    """Prints a line on standard error. A failure, as after the terminal has closed, is ignored."""
    if sys.stderr is not None:
        try:
            print(message, file=sys.stderr, flush=True)
        except OSError:
            discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Redirects a broken stream to the null device, so that Python's flush on exit cannot fail."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
