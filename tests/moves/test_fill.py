"""`fill` on patterns that it splits into cases. test_same_pattern.py tests the kernel."""

import random
import signal
import subprocess

import pytest

import cluehunt
import reference
from cluehunt import UnfinishedError, as_strings
from cluehunt._kernel import CancelToken
from cluehunt.core.batch import as_marked
from cluehunt.moves import fill
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel
from helpers import SEEDS, SPARSE, forms, puzzle_of, start
from posix_tools import needs_posix

WHOLE = "xx....x..x......x...x.xx......x....x..xx.xx..x....x......xx.x...x......x..x....xx"


def marked(puzzle, cells):
    return "".join("x" if cell in cells else symbol for cell, symbol in enumerate(puzzle))


def some_patterns():
    """The last lacks two digits, so its results come in pairs that are morphs."""
    rng, rare = random.Random(5), sorted(reference.DIGITS, key=SPARSE.count)[:2]
    sizes = [(puzzle_of(22), 4), (puzzle_of(28), 6), (SEEDS[0], 12), (SPARSE, 0)]
    patterns = [marked(one, rng.sample(reference.clue_cells(one), count)) for one, count in sizes]
    return [*patterns, marked(SPARSE, [cell for cell in range(81) if SPARSE[cell] in rare])]


def unsplit(pattern):
    return as_strings(kernel().fill(as_marked(pattern), CancelToken(), True, 0, 1, 1 << 30)[0])


@pytest.mark.parametrize("most_marks", [0, 2])
@pytest.mark.parametrize("threads", [1, 3])
def test_splitting_changes_no_result(monkeypatch, most_marks, threads):
    monkeypatch.setattr(fill, "_MOST_MARKS", most_marks)
    monkeypatch.setattr(fill, "_ENOUGH_DIGITS", 81)
    patterns = some_patterns()
    expected = sorted({one for pattern in patterns for one in unsplit(pattern)})
    assert len(expected) > len(forms(expected)) > len(patterns)
    assert as_strings(cluehunt.fill(patterns, in_place=True, threads=threads)) == expected
    assert as_strings(cluehunt.fill(patterns, threads=threads)) == forms(expected)


def test_the_share_that_is_done_only_grows_and_ends_with_all(monkeypatch):
    monkeypatch.setattr(fill, "_MOST_MARKS", 1)
    monkeypatch.setattr(fill, "_CASES_AT_A_TIME", 1)
    search = fill.PatternFill(1, SpillArea.of(None))
    search.add(as_marked(some_patterns()[0]))
    shares = [search.tally().finished + search.tally().begun for _ in search.run()]
    assert shares == sorted(shares)
    assert any(0.5 < share < 0.99 for share in shares)
    assert search.tally() == (1, 1, 0)


def test_an_input_whose_case_passes_the_memory_is_named():
    with pytest.raises(UnfinishedError, match="give more digits") as error:
        cluehunt.fill([SPARSE, some_patterns()[-1], SPARSE], in_place=True, memory=1000, threads=1)
    assert (error.value.indices, as_strings(error.value.results)) == ([1], [SPARSE])


def assert_are_minimal_fillings(puzzles):
    assert len(puzzles)
    assert not cluehunt.check(puzzles).any()
    assert cluehunt.select(puzzles, pattern=WHOLE).all()


@needs_posix
def test_a_whole_pattern_streams_its_finds_and_warns():
    with start("fill", "--stream", "--bare", WHOLE, stderr=subprocess.STDOUT) as process:
        warning = next(line for line in process.stdout if line.startswith("cluehunt:"))
        find = next(line for line in process.stdout if len(line) == 82 and " " not in line)
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130
    assert "this fill is likely to take years" in warning
    assert_are_minimal_fillings([find])


def test_ctrl_c_keeps_the_finds_of_a_whole_pattern(run, tmp_path, monkeypatch):
    def interrupted(search, run=fill.PatternFill.run):
        for _ in run(search):
            yield
            if next(search.results(), None) is not None:
                raise KeyboardInterrupt

    monkeypatch.setattr(fill.PatternFill, "run", interrupted)
    assert run("fill", WHOLE, "-o", tmp_path / "out").status == 130
    assert_are_minimal_fillings(cluehunt.read(tmp_path / "out.partial"))
    with pytest.raises(KeyboardInterrupt) as interruption:
        cluehunt.fill(WHOLE)
    assert_are_minimal_fillings(interruption.value.results)
