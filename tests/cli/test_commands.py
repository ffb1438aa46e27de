import gzip
import signal
import subprocess
import sys

import pytest

import reference
from cluehunt.cli import cluehunt as group
from cluehunt.formats.compression import import_zstd
from cluehunt.moves.search import Search
from helpers import (
    CLASHING,
    EMPTY,
    FORTIES,
    SEEDS,
    lines,
    set_lines,
    slow,
    snapshot,
    start,
)
from posix_tools import needs_posix

FORTY = FORTIES[0]
GRID = next(reference.solutions(FORTY))


def test_check_keeps_order_and_tags(run):
    result = run("check", stdin=lines(f"{FORTY} #1 Zoë", GRID, f"7;{CLASHING}", EMPTY))
    assert result.out == lines(
        f"{FORTY}\t40\tminimal\t#1 Zoë",
        f"{GRID}\t81\tredundant",
        f"{CLASHING}\t2\tunsolvable\t7",
        f"{EMPTY}\t0\tirreducible",
    )


@pytest.mark.parametrize(
    ("puzzle", "requirement", "status"),
    [(FORTY, "minimal", 0), (GRID, "minimal", 1), (GRID, "unique", 0), (EMPTY, "unique", 1)],
)
def test_check_require(run, puzzle, requirement, status):
    assert run("check", "--require", requirement, stdin=puzzle).status == status


def test_solve(run):
    text = lines(FORTY, EMPTY, CLASHING)
    solved = lines(f"{FORTY}\t{GRID}", f"{EMPTY}\tmultiple", f"{CLASHING}\tnone")
    assert run("solve", stdin=text).out == solved
    counted = lines(f"{FORTY}\t1", f"{EMPTY}\t12+", f"{CLASHING}\t0")
    assert run("solve", "--count", "--limit", 12, stdin=text).out == counted


def test_set_output_options(run):
    forms = run("canon", stdin=lines(*FORTIES)).out.split()
    near = ["near", "--minus", 1]
    assert run(*near, stdin=lines(*FORTIES)).out == set_lines(forms)
    assert run(*near, "--bare", stdin=FORTY).out == lines(*sorted(forms))
    assert run(*near, "--count", stdin=FORTY).out == "2\n"
    assert run(*near, "--count", stdin="").out == "0\n"


def test_streaming_prints_each_result_once(run):
    streamed = run("near", "--minus", 1, "--stream", stdin=lines(*SEEDS)).out.splitlines()
    assert lines(*sorted(streamed)) == run("near", "--minus", 1, stdin=lines(*SEEDS)).out


def test_output_may_be_compressed_or_replace_an_input(run, tmp_path):
    source = tmp_path / "list"
    source.write_text(lines(FORTY.replace(".", "0")))
    for name in ("a.gz", "a.zst", "list"):
        assert run("convert", source, "-o", tmp_path / name).status == 0
    assert source.read_text() == lines(FORTY)
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == source.read_bytes()
    assert import_zstd().decompress((tmp_path / "a.zst").read_bytes()) == source.read_bytes()


@pytest.mark.parametrize("command", [["convert"], ["canon"], ["twins"], ["near", "--minus", 1]])
@pytest.mark.parametrize(("bad", "cause"), [(FORTY[:80], "80"), (CLASHING, "r1c1 and r1c2")])
def test_bad_input_is_named_and_changes_nothing(run, tmp_path, command, bad, cause):
    (tmp_path / "in.txt").write_text(lines(FORTY, bad))
    (tmp_path / "out.txt").write_text("precious")
    before = snapshot(tmp_path)
    result = run(*command, tmp_path / "in.txt", "-o", tmp_path / "out.txt")
    assert result.status == 2
    assert "in.txt, line 2: " in result.err
    assert cause in result.err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "no-such-file"], "no-such-file"),
        (["check", "."], "cannot be read"),
        (["check", "-o", "no-such-directory/out"], "cannot be written"),
        (["check", "--threads", 0], "--threads"),
        (["near"], "--minus or --floor"),
        (["near", "--minus", 1, "--memory", "lots"], "500M"),
        (["fly"], "fly"),
    ],
)
def test_bad_usage_is_one_or_two_lines(run, arguments, cause):
    result = run(*arguments, stdin=FORTY)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
    assert len(result.err.splitlines()) <= 2


def test_an_unknown_variant_is_refused(run, monkeypatch):
    monkeypatch.setenv("CLUEHUNT_SIMD", "mmx")
    result = run("check", stdin=FORTY)
    assert result.status == 2
    assert "portable" in result.err


@pytest.mark.parametrize("name", group.list_commands(None))
def test_help(run, name):
    result = run(name, "--help")
    assert result.status == 0
    assert f"Usage: cluehunt {name}" in result.out


@pytest.mark.parametrize("threads", [slow(1), 2])
def test_the_fingerprint_is_the_same_everywhere(variant, run, threads):
    rows = run("bench", "--threads", threads).out.splitlines()
    assert rows[0].split()[-1] == variant
    assert rows[-1].split() == ["fingerprint", "4e90a4ce4d900f4e"]


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "in").write_text(lines(*SEEDS * 200))
    with start("convert", tmp_path / "in") as process:
        assert process.stdout.readline() == lines(SEEDS[0])
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


@needs_posix
def test_ctrl_c_keeps_what_is_finished(tmp_path):
    (tmp_path / "in").write_text(lines(*SEEDS * 20))
    with start("near", "--minus", 3, "--stream", tmp_path / "in") as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        rest, message = process.stdout.read(), process.stderr.read()
    assert process.returncode == 130
    assert "not complete" in message
    assert first not in rest


def test_ctrl_c_writes_a_partial_file(run, tmp_path, monkeypatch):
    def interrupted(search, run=Search.run):
        for batch in run(search):
            yield batch
            if search.tally().leading:
                raise KeyboardInterrupt

    own = run("near", "--minus", 2, stdin=SEEDS[0]).out.splitlines()
    monkeypatch.setattr(Search, "run", interrupted)
    result = run("near", "--minus", 2, "-o", tmp_path / "out", stdin=lines(*SEEDS))
    assert result.status == 130
    assert "of 175 inputs" in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["out.partial"]
    assert set(own) <= set((tmp_path / "out.partial").read_text().splitlines())


@pytest.mark.parametrize("call", ["Puzzle(e).count_solutions()", "count_solutions([e] * 999)"])
def test_ctrl_c_reaches_the_kernel_from_python(call):
    # Without the signal this would run for millennia.
    program = f"""if True:
        import signal, threading
        from cluehunt import *
        e = '.' * 81
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print('stopped')"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert result.stdout.split() == [b"stopped"]
