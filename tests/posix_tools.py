"""What only POSIX systems offer to a test. On Windows, each of these skips the test that asks."""

import os
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
needs_posix = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX signals, devices or a shell")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
# The status of a process after `Popen.kill`, and after `os.kill(pid, 9)`.
KILLED, KILLED_ITSELF = (1, 9) if IS_WINDOWS else (-9, -9)


def file_size_limit(size):
    """A `preexec_fn` under which no file grows beyond that many bytes."""
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def open_terminal(rows=24, columns=80):
    """Our end and the program's end of a terminal."""
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (rows, columns))
    return ours, theirs
