"""However a command is stopped, its finished work is kept, and its status is not 0."""

import gzip
import itertools
import os
import signal
import subprocess
import sys
import time

import pytest

import cluehunt
from campaigns import exported
from cluehunt.core.batch import to_strings
from cluehunt.moves.near import Near
from cluehunt.moves.plus import Plus
from helpers import COMMAND, EMPTY, FORTIES, SEEDS, lines, set_lines, start
from posix_tools import needs_posix, open_terminal


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stopped_while_waiting(stop, *arguments, **options):
    """Stop `convert` when it has answered the seeds, and waits for more."""
    with start("convert", *arguments, stdin=subprocess.PIPE, **options) as process:
        process.stdin.write(lines(*SEEDS * 200))  # More than a pipe holds.
        process.stdin.flush()
        stop(process)
        process.wait()
        return process.returncode, process.stderr.read()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@needs_posix
def test_a_line_command_keeps_its_lines_through_a_double_signal(tmp_path, name):
    number = getattr(signal, name)

    def twice(process):
        process.send_signal(number)
        time.sleep(0.001)
        process.send_signal(number)

    status, message = stopped_while_waiting(twice, "-o", "out.gz")
    kept = gzip.decompress((tmp_path / "out.gz.partial").read_bytes()).decode().splitlines()
    assert (status, os.listdir()) == (130, ["out.gz.partial"])  # noqa: PTH208
    assert kept == (SEEDS * 200)[: len(kept)] != []
    assert "the lines so far are in out.gz.partial" in message


def test_a_signal_that_lands_in_a_finalizer_is_not_lost():
    program = """if True:
        import os, signal, time, weakref
        from cluehunt.system.signals import stopping_on_signals
        try:
            with stopping_on_signals():
                weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)
                for _ in range(30):
                    time.sleep(1)
        except KeyboardInterrupt:
            print("stopped")"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("stopped\n", "")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@needs_posix
def test_a_signal_while_python_shuts_down_leaves_the_status_alone(name):
    program = f"""if True:
        import signal
        from cluehunt.cli import main
        class Late:
            def __del__(self, send=signal.raise_signal, number=signal.{name}):
                print("sent", flush=True)
                send(number)
        late = Late()
        main()"""
    command = [sys.executable, "-c", program, "--version"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout.split()[-1], result.stderr) == (0, "sent", "")


@needs_posix
def test_nohup_is_respected(tmp_path):
    def hang_up(process):
        process.send_signal(signal.SIGHUP)
        process.stdin.close()

    def ignore():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    assert stopped_while_waiting(hang_up, "-o", "out", preexec_fn=ignore) == (0, "")
    assert (tmp_path / "out").read_text() == lines(*SEEDS * 200)


def test_closing_the_terminal_keeps_what_a_search_has_found(tmp_path):
    (tmp_path / "list").write_text(lines(*SEEDS * 5))
    ours, theirs = open_terminal()
    command = [*COMMAND, "near", "--minus", "3", "list", "-o", "out"]
    with subprocess.Popen(
        command, preexec_fn=lambda: os.login_tty(theirs), pass_fds=[theirs]
    ) as process:
        os.close(theirs)
        os.read(ours, 1)  # The bar is drawn after a second of searching.
        os.close(ours)
    assert process.returncode == 130
    assert cluehunt.canon(SEEDS[0]).tolist()[0] in cluehunt.read("out.partial").tolist()


def failing_after(calls, move, error, monkeypatch):
    count, original = itertools.count(), move.__call__

    def failing(*arguments):
        if next(count) >= calls:
            time.sleep(0.2)  # The batches before it are taken in first.
            raise error
        return original(*arguments)

    monkeypatch.setattr(move, "__call__", failing)


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_a_lack_of_memory_keeps_it_too_and_an_earlier_partial_file(
    run, tmp_path, monkeypatch, error
):
    earlier, first = lines(*SEEDS), to_strings(cluehunt.near(SEEDS[0], minus=1))
    (tmp_path / "out.partial").write_text(earlier)
    failing_after(1, Near, error, monkeypatch)
    result = run("near", "--minus", 1, "--threads", 1, "-o", "out", stdin=earlier)
    assert result.status == 1
    assert "1 of 175 inputs are finished; the results so far are in out.partial2" in result.err
    assert (tmp_path / "out.partial").read_text() == earlier
    assert (tmp_path / "out.partial2").read_text() == set_lines(first)


def test_a_ladder_that_runs_out_of_memory_saves_its_part(run, tmp_path, monkeypatch):
    failing_after(1, Plus, MemoryError(), monkeypatch)
    result = run("climb", "l", "--seed", "-", "--floor", 38, "--threads", 1, stdin=SEEDS[0])
    assert (result.status, "The same command goes on" in result.err) == (1, True)
    assert len(cluehunt.read(tmp_path.glob("l/climb.parts/38.plus.*"))) == 1


def into_closed_pipe(*arguments, stream="stdout", stdin=""):
    reader, writer = os.pipe()
    os.close(reader)
    with start(*arguments, stdin=subprocess.PIPE, **{stream: writer}) as process:
        os.close(writer)
        _, message = process.communicate(stdin)
    return process.returncode, message


def test_a_verdict_that_was_not_reached_is_not_status_0():
    status, message = into_closed_pipe("check", "--require", "minimal", stdin=lines(*SEEDS, EMPTY))
    assert (status, "closed before all were checked" in message) == (1, True)


def test_a_verdict_that_nobody_reads_still_stands(campaign):
    (campaign / "campaign.sqlite").write_bytes(b"damaged" * 1000)
    assert into_closed_pipe("verify", campaign) == (1, "")


def test_a_stream_that_is_closed_leaves_no_file_of_multis_that_seems_whole(tmp_path):
    options = "near", "--minus", 1, "--stream", "--multi", "F"
    status, message = into_closed_pipe(*options, stdin=lines(*SEEDS))
    assert (status, (tmp_path / "F").exists()) == (1, False)
    assert "standard output was closed" in message
    assert len(cluehunt.read("F.partial"))


def test_a_hunt_whose_finds_nobody_reads_stops_and_says_so(tmp_path):
    status, message = into_closed_pipe("hunt", "c", "--until", 39)
    assert (status, "Resume: cluehunt hunt c" in message) == (1, True)
    assert exported(tmp_path / "c", clues=39, new=True)


def test_a_closed_standard_error_costs_no_output(tmp_path):
    text = lines("A title, which gets a note", *FORTIES)
    assert into_closed_pipe("convert", "-o", "out", stream="stderr", stdin=text)[0] == 0
    assert (tmp_path / "out").read_text() == lines(*FORTIES)
