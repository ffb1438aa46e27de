"""The machinery of big sets, against Python's sets, in so little memory that everything spills."""

import random
import tempfile
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cluehunt
from cluehunt.compute.sweep import Sweep
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, as_keys, pack, to_strings
from cluehunt.moves.minus import Minus
from cluehunt.sets.merging import gathered, shared, united, without
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel
from helpers import EMPTY, SEEDS, SPARSE, lines, set_lines


class Tiny(SpillArea):
    most_keys, block_keys, fan_in = 16, 3, 3


TINY = Tiny(1, None)


def text_of(number):
    """Differences at both ends of a key, and in both halves of a byte."""
    digits = f"{number:04}".replace("0", ".")
    return digits[0] + "." * 77 + digits[1:]


def keys_of(texts):
    return pack(as_batch(list(texts), allow_clashes=True))


def texts_of(blocks):
    return to_strings(gathered(blocks))


texts = st.lists(st.sampled_from([text_of(number) for number in range(0, 10_000, 37)]), max_size=90)


@given(st.lists(texts, max_size=12))
def test_a_puzzle_set_is_a_set(additions):
    puzzles, model = PuzzleSet(TINY), set()
    for addition in additions:
        puzzles.add(keys_of(addition))
        model.update(addition)
        assert texts_of(puzzles) == sorted(model)


@given(texts, texts, st.lists(texts, max_size=9))
@settings(max_examples=60)
def test_streams_merge_as_sets_do(a, b, many):
    left, right, *others = ([keys_of(sorted(set(one)))] for one in (a, b, *many))
    assert texts_of(shared(left, right, TINY)) == sorted(set(a) & set(b))
    assert texts_of(without(left, right, TINY)) == sorted(set(a) - set(b))
    assert texts_of(united(others, TINY)) == sorted(set().union(*many))


def test_spills_are_few_and_go_with_their_set(monkeypatch):
    files, make = [], tempfile.TemporaryFile
    monkeypatch.setattr(
        tempfile, "TemporaryFile", lambda **how: files.append(make(**how)) or files[-1]
    )
    numbers = random.Random(1).sample(range(10_000), 5000)
    puzzles = PuzzleSet(TINY, [keys_of(map(text_of, numbers))])
    assert texts_of(puzzles) == sorted(map(text_of, numbers))
    assert len(files) > 200
    assert sum(not file.closed for file in files) <= 12
    del puzzles
    assert all(file.closed for file in files)


def test_lines_are_written_and_read_back(variant, rng):
    rows = sorted(
        "".join(rng.choice("123456789") if cell in cells else "." for cell in range(81))
        for cells in (set(rng.sample(range(81), clues)) for clues in range(82))
    )
    for bare, expected in ((True, lines(*rows)), (False, set_lines(rows))):
        text = kernel().write_lines(keys_of(rows).view(np.uint8), bare)
        assert text.tobytes().decode() == expected
        assert texts_of([as_keys(kernel().read_lines(text))]) == rows


def test_every_cell_counts_in_the_order(variant, rng):
    rows = [EMPTY[:at] + digit + "9" * (80 - at) for at in range(81) for digit in "18"]
    ordered = as_keys(kernel().sort_distinct(keys_of(rng.sample(rows * 2, 324)).view(np.uint8)))
    assert texts_of([ordered]) == sorted(rows)
    assert kernel().count_ascending(ordered[[*range(99), 98]].view(np.uint8)) == 99


def test_only_plain_lines_are_read_by_the_kernel(variant):
    good = lines(SEEDS[0]).encode()
    wrong = [good[:at] + bytes([byte]) + good[at + 1 :] for at in range(82) for byte in b"0:-/\xb1"]
    wrong += [good[:-1], good[1:], good[:-1] + b"\t39", good[:-1] + b"\t39\tx\n", b"\n"]
    for line in wrong:
        assert not len(kernel().read_lines(np.frombuffer(good + line, np.uint8))), line


def subsets(puzzle, deleted):
    cells = [cell for cell in range(81) if puzzle[cell] != "."]
    for gone in combinations(cells, deleted):
        yield "".join("." if cell in gone else digit for cell, digit in enumerate(puzzle))


@pytest.mark.parametrize("deleted", [0, 1, 3])
@pytest.mark.parametrize("memory", [1, 1 << 30])
def test_minus_is_the_same_whole_and_in_parts(deleted, memory):
    puzzles = [SEEDS[0], SPARSE, "123" + EMPTY[3:]]
    expected = cluehunt.canon([one for puzzle in puzzles for one in subsets(puzzle, deleted)])
    found = cluehunt.minus(puzzles, deleted, memory=memory, threads=2)
    assert to_strings(found) == sorted(set(to_strings(expected)))


def test_a_divided_source_is_finished_only_with_its_last_part():
    found = set()
    with ThreadExecutor(3) as executor:
        sweep = Sweep(Minus(3), [as_batch(SEEDS[:3])], 3, executor, memory=1)
        for step in sweep.run():
            assert len(step.results) <= 1024
            found.update(to_strings(step.results))
            assert found >= set(to_strings(cluehunt.minus(step.finished, 3)))
    assert (sweep.finished, sweep.leading, sweep.unfinished()) == (3, 3, [])
