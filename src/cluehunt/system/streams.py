"""Makes the standard streams, and the errors of writing, the same on every system."""

import errno
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def use_plain_text() -> None:
    """Have text go out as UTF-8 with LF, where Windows would use a code page and CRLF."""
    for stream in (sys.stdout, sys.stderr) if sys.platform == "win32" else ():
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


@contextmanager
def telling_closed_pipes() -> Iterator[None]:
    """Raise `BrokenPipeError` for a write to a closed pipe. Windows says "Invalid argument"."""
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
        raise
