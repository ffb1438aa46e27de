"""Makes the standard streams, and the errors from writing to them, alike on every system."""

import errno
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def use_plain_text() -> None:
    """Makes standard output and error use UTF-8 and LF, not Windows's code page and CRLF."""
    for stream in (sys.stdout, sys.stderr) if sys.platform == "win32" else ():
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


@contextmanager
def telling_closed_pipes() -> Iterator[None]:
    """Turns the "Invalid argument" that Windows gives for a closed pipe into `BrokenPipeError`."""
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
        raise
