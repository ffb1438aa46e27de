"""Seeded round trips and mutations: the reader never crashes, and never loses a puzzle unheard."""

import gzip
from unittest import mock

import pytest
from reading_forms import FORMS, SAMPLES, SOLVED_A, A, outcome

from cluehunt.formats.text import TextParser
from helpers import SEEDS, slow

in_rounds = pytest.mark.parametrize("rounds", [1, slow(3)])
# Forms that hold nothing that could be taken for a comment, or a comment for them, after one edit.
MUTATED = [form for name, form in FORMS.items() if name != "numbered"]
BYTES = b"0123456789.*_- \t,;|\"'\n\r+xE<\0\xe2\xff"


def some_puzzle(rng):
    """A seed with some of its clues deleted, down to about 17."""
    keep = rng.uniform(0.5, 1)
    return "".join(cell if rng.random() < keep else "." for cell in rng.choice(SEEDS))


def document(rng, forms):
    puzzles = [some_puzzle(rng) for _ in range(rng.randint(1, 4))]
    between = ["\n", "\n\n", "\nAnd 1 more, from 2012:\n\n"]
    return puzzles, "".join(rng.choice(forms)(puzzle) + rng.choice(between) for puzzle in puzzles)


def mutated(rng, data):
    place, byte = rng.randrange(len(data)), bytes([rng.choice(BYTES)])
    new, skipped = rng.choice([(byte, 0), (byte, 1), (b"", 1), (b"", rng.randint(2, 8))])
    return data[:place] + new + data[place + skipped :]


@in_rounds
def test_round_trip(rng, rounds):
    for _ in range(400 * rounds):
        puzzles, text = document(rng, list(FORMS.values()))
        text = text.rstrip("\n") if rng.random() < 0.3 else text
        text = text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))
        data = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
        result = outcome(rng.choice([bytes, gzip.compress])(data), rng.choice([50, 333, 1 << 20]))
        assert (result.error, result.puzzles) == ("", puzzles), text


@in_rounds
def test_one_edit_never_loses_a_puzzle_or_changes_two(rng, rounds):
    for _ in range(2000 * rounds):
        puzzles, text = document(rng, MUTATED)
        data = mutated(rng, text.encode())
        result = outcome(data)
        if result.error:
            assert result.error.startswith("standard input, line "), data
        else:
            # An edit that joins two lines may leave the second whole, as the first one's tag.
            in_tags = sum(len(tag) > 60 for tag in result.tags)
            assert len(result.puzzles) + in_tags >= len(puzzles), data
            assert sum(puzzle not in result.puzzles for puzzle in puzzles) <= 1, data


@in_rounds
def test_neither_blocks_nor_the_fast_path_change_anything(rng, rounds):
    samples = [path.read_bytes() for path in sorted(SAMPLES.glob("re*/*")) if path.suffix != ".gz"]
    samples += [f"{A},{SOLVED_A}\n{SOLVED_A} 4\n{'-' * 81}\n{A}  | x \n{A}\t\n# {A}\n".encode()] * 5
    samples += [f"7 {A} x\n 7,{A}\n,{A},\n\t# {A}\n7 ;{A}  y\n{A[:12]}\n".encode()] * 5
    for _ in range(200 * rounds):
        data = rng.choice(samples) + document(rng, list(FORMS.values()))[1].encode()
        for _ in range(rng.randrange(8)):
            data = mutated(rng, data)
        options = {"skip_bad": rng.random() < 0.7, "allow_clashes": rng.random() < 0.5}
        result = outcome(data, **options)
        assert outcome(data, rng.randint(20, 300), **options) == result, data
        with mock.patch.object(TextParser, "feed", TextParser._feed_each_line):
            assert outcome(data, **options) == result, data
