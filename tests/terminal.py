"""Runs the command line on a pty, and shows what it writes on pyte's emulation of a terminal."""

import os
import select
import signal
import time
from contextlib import contextmanager

import pyte

from helpers import start
from posix_tools import open_terminal

_QUIET_SECONDS = 0.1  # The screen is taken to be wholly drawn after a pause of this length.


class Terminal:
    def __init__(self, process, reader, rows, columns):
        self.process, self._reader = process, reader
        self._screen = pyte.Screen(columns, rows)
        self._stream, self._is_open = pyte.ByteStream(self._screen), True

    @property
    def lines(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip().splitlines()

    def wait_for(self, condition, seconds=120):
        """Returns the lines of the first wholly drawn screen that meets the condition."""
        deadline = time.monotonic() + seconds
        while self._read() or not condition(self.lines):
            assert time.monotonic() < deadline, self.lines
        return self.lines

    def last_screen(self):
        lines = self.wait_for(lambda _: not self._is_open)
        self.process.wait()
        return lines

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.last_screen()

    def _read(self):
        if not (self._is_open and select.select([self._reader], [], [], _QUIET_SECONDS)[0]):
            return False
        try:
            self._stream.feed(data := os.read(self._reader, 1 << 16))
        except OSError:  # Linux raises one when the other end is closed.
            data = b""
        self._is_open = bool(data)
        return self._is_open


@contextmanager
def on_terminal(*arguments, rows=40, columns=120, **options):
    reader, writer = open_terminal(rows, columns)
    env = {name: value for name, value in os.environ.items() if name not in ("LINES", "COLUMNS")}
    with start(*arguments, **{"stdout": writer, "stderr": writer, "env": env} | options) as process:
        os.close(writer)
        try:
            yield Terminal(process, reader, rows, columns)
        finally:
            process.kill()
            os.close(reader)
