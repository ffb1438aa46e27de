"""Progress on a terminal, which is a pty here, and off one. The clocks are moved by hand."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from queue import SimpleQueue
from threading import Thread

import pytest
import tqdm.std

from cluehunt import cli
from cluehunt.system import progress as progress_module
from cluehunt.system.progress import Progress, above_progress, usable_width
from helpers import SEEDS, lines
from posix_tools import open_terminal

END = "\0"  # Written after all else, so that a reader knows when it has everything.


class Clock:
    seconds = 0.0

    def __call__(self):
        return self.seconds


class Terminal:
    """A pty of 80 columns, and what a screen would show of the text written to it."""

    def __init__(self, reader, file):
        self._file, self._written = file, b""
        # A pty holds little, so a thread empties it. Otherwise a writer could wait for ever.
        self._arrived = SimpleQueue()
        self.thread = Thread(target=self._read, args=[reader])
        self.thread.start()

    def _read(self, reader):
        with suppress(OSError):  # Linux raises one when the other end is closed.
            while data := os.read(reader, 4096):
                self._arrived.put(data)
        os.close(reader)

    @contextmanager
    def attached(self):
        with redirect_stdout(self._file), redirect_stderr(self._file):
            yield

    def written(self):
        print(end=END, file=self._file, flush=True)
        while not self._written.endswith(END.encode()):
            self._written += self._arrived.get(timeout=60)
        self._written = self._written[:-1]
        return self._written.decode()

    def screen(self):
        rows, row, column = {}, 0, 0
        for part in re.split("(\r|\n|\x1b\\[A)", self.written()):
            if part == "\r":
                column = 0
            elif part in ("\n", "\x1b[A"):
                row += 1 if part == "\n" else -1
            else:
                old = rows.get(row, "").ljust(column)
                rows[row] = old[:column] + part + old[column + len(part) :]
                column += len(part)
        return [text.rstrip() for _, text in sorted(rows.items()) if text.strip()]


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(progress_module, "perf_counter", clock)
    monkeypatch.setattr(tqdm.std, "time", clock)
    monkeypatch.setattr(tqdm.std.tqdm, "monitor_interval", 0)  # Its thread would redraw bars.
    return clock


@pytest.fixture
def terminal(clock):
    reader, writer = open_terminal()
    with os.fdopen(writer, "w", buffering=1, encoding="utf-8") as file:
        terminal = Terminal(reader, file)
        yield terminal
    terminal.thread.join()


def test_a_bar_is_redrawn_in_place_and_wiped(terminal, clock):
    with terminal.attached(), Progress() as progress:
        progress.start_bar("down", total=100, done=10, unit=" lines")
        clock.seconds = 20
        progress.advance(50, "a plain line")
        [bar] = terminal.screen()
        assert re.fullmatch(r"down:  50%\|.+\| 50/100 \[00:20<00:25,  2.00 lines/s\]", bar)
        progress.start_bar("up", total=1, layout="{desc} {percentage:.0f}%")
        assert terminal.screen() == ["up 0%"]
    assert terminal.screen() == []
    assert "plain" not in terminal.written()


def test_a_delayed_bar_stays_hidden_in_a_short_job(terminal, clock):
    with terminal.attached(), Progress() as progress:
        progress.start_bar(total=9, delay=1)
        clock.seconds = 0.9
        progress.advance(1)
        assert terminal.written() == ""
        clock.seconds = 1.1
        progress.advance(2)
        assert "2/9" in terminal.screen()[0]


def test_rows_are_redrawn_below_what_is_printed(terminal):
    with terminal.attached(), Progress() as progress:
        progress.show_rows(["a long first row", "second"], "line")
        with above_progress():
            print("find")
            print("news", file=sys.stderr)
        assert terminal.screen() == ["find", "news", "a long first row", "second"]
        progress.show_rows(["short", "x" * 200], "line")
        assert terminal.screen() == ["find", "news", "short", "x" * 79]
    assert terminal.screen() == ["find", "news"]


def test_an_interruption_wipes_the_display(terminal):
    def interrupted():
        with terminal.attached(), Progress() as progress:
            progress.show_rows(["working"], "line")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert "working" in terminal.written()
    assert terminal.screen() == []


def test_plain_lines_come_ever_more_seldom(clock, capsys):
    with Progress() as progress:
        progress.start_bar(total=6000)
        for second in range(6000):
            clock.seconds = second
            progress.advance(second, str(second))
    out, err = capsys.readouterr()
    times = list(map(int, err.splitlines()))
    assert out == ""
    assert times[:8] == [5, 15, 25, 35, 45, 57, 72, 90]
    assert times[-1] - times[-2] == 600


def test_off_a_terminal_rows_give_way_to_a_line_and_a_bare_bar_is_silent(clock, capsys):
    with Progress() as progress:
        progress.show_rows(["row"], "too early")
        clock.seconds = 5
        progress.start_bar(total=2)
        progress.advance(1)
        progress.show_rows(["row"], "a plain line")
        progress.advance(2, "too soon after the rows")
    assert capsys.readouterr() == ("", "a plain line\n")


def test_tqdm_is_not_imported_off_a_terminal():
    program = """if True:
        import sys
        from cluehunt.system.progress import Progress, above_progress
        with Progress() as progress, above_progress():
            progress.start_bar(total=2)
            progress.advance(1, "line")
            progress.show_rows(["row"], "line")
        print("tqdm" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stdout.split() == [
        b"False"
    ]


def test_verify_shows_its_two_stages(terminal, closed, tmp_path):
    with terminal.attached():
        assert cli.run(["verify", str(closed), "-o", str(tmp_path / "out")]) == 0
    assert re.search(r"checking the tables.* 0/\d+ .* puzzles/s", terminal.written())
    assert terminal.screen() == []


def test_cluster_shows_each_stage(terminal, tmp_path):
    (tmp_path / "in").write_text(lines(*SEEDS[:9]))
    kinds = ["--by", "minus:1", "--by", "minus:2"]
    with terminal.attached():
        assert cli.run(["cluster", str(tmp_path / "in"), *kinds, "-o", str(tmp_path / "out")]) == 0
    assert re.search(r"minus:1, 39s +0%.*minus:2, 39s +0%", terminal.written())
    assert terminal.screen() == []


def test_rows_go_to_a_device_that_only_passes_for_a_terminal(tmp_path, monkeypatch):
    """As NUL does on Windows."""
    with (tmp_path / "device").open("w") as device, redirect_stderr(device):
        monkeypatch.setattr(device, "isatty", lambda: True)
        with Progress() as progress:
            progress.show_rows(["first", "second"], "line")
        assert usable_width(device) is None
    assert "second" in (tmp_path / "device").read_text()
