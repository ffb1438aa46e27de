"""`trace --changes`: its changes, applied to the first line, must give every later line."""

import re
from itertools import pairwise

import pytest

import cluehunt
import reference
import reference_walk
from campaigns import SMALL, exported
from cluehunt import as_batch, as_strings, merge_campaigns, run_hunt, trace_puzzle
from cluehunt.results.changes import with_changes
from helpers import HARD, SEEDS, SPARSE, forms
from scripted_rater import command


def applied(puzzle, changes):
    for word in changes.removeprefix("twin ").split():
        sign, row, column, digit = re.fullmatch(r"([-+])r(\d)c(\d)(?:=(\d))?", word).groups()
        cell = 9 * int(row) + int(column) - 10
        assert (sign == "+") == (puzzle[cell] == ".") == bool(digit)
        puzzle = reference.put(puzzle, cell, digit or ".")
    return puzzle


def checked_steps(run, directory, puzzle):
    """Returns the move, the changes and the two puzzles of each step."""
    plain, rows = (
        [line.split("\t") for line in run("trace", directory, puzzle, *options).out.splitlines()]
        for options in ([], ["--changes"])
    )
    assert (rows[0][-1], rows[-1][0]) == ("-", puzzle)
    assert [[*forms(row[:1]), *row[1:-1]] for row in rows] == plain
    steps = [(b[2], b[-1], a[0], b[0]) for a, b in pairwise(rows)]
    for _, changes, before, after in steps:
        assert applied(before, changes) == after
        if changes.startswith("twin"):
            assert after in reference.twins(before)
    return steps


@pytest.mark.parametrize(
    ("hunt", "most_deleted"),
    [
        ({"seeds": SEEDS[:12], "moves": "39:2", "min_clues": 38}, 2),
        ({"seeds": SEEDS[::15], "moves": "twins", "min_clues": 39}, 39),
        ({"seeds": SEEDS[:3], "moves": "39:swaps", "min_clues": 37}, 39),
        ({"seeds": SPARSE, "moves": "22:2+1", "goal": "low"}, 2),
        ({"seeds": SEEDS[::4], "moves": "39:3x", "same_pattern": True}, 3),
        ({"symmetry": "half-turn", "goal": "low", "until": 19, "random_seed": 1}, 39),
        ({"seeds": HARD[9], "moves": "expand", "goal": "hard"}, 39),
        ({"seeds": HARD[:3], "moves": "add", "goal": "hard", "until": 28}, 39),
        ({"seeds": SEEDS[:3], "moves": "walk", "until": 39}, 39),
    ],
    ids=lambda value: value.get("moves", "orbits") if isinstance(value, dict) else "",
)
def test_the_changes_of_each_kind_of_move(run, tmp_path, rng, hunt, most_deleted):
    run_hunt(tmp_path, **hunt)
    finds = exported(tmp_path, found=True, top=3)
    steps = [
        s for one in finds for s in checked_steps(run, tmp_path, reference.random_morph(one, rng))
    ]
    assert steps
    for move, changes, before, after in steps[:40]:
        assert "twins" not in move or changes.startswith("twin -")
        if not changes.startswith("twin"):
            assert changes.count("-") == cluehunt.distance(before, after)[0].minus <= most_deleted


def test_a_merged_campaign_has_them_too(run, tmp_path, rng):
    run_hunt(tmp_path / "a", **SMALL | {"moves": "39:2"})
    run_hunt(tmp_path / "b", **SMALL | {"seeds": exported(tmp_path / "a", new=True)})
    merge_campaigns(tmp_path / "all", tmp_path / "a", tmp_path / "b")
    theirs = sorted({*exported(tmp_path / "all")} - {*exported(tmp_path / "a")})
    assert theirs
    for puzzle in theirs[:5]:
        assert len(checked_steps(run, tmp_path / "all", reference.random_morph(puzzle, rng))) > 1


def test_the_twin_of_a_multi_is_called_a_twin(rng):
    multis = as_strings(cluehunt.near_multi(SEEDS[:9], minus=1).multi)
    multi, twin = next((one, twin) for one in multis for twin in reference_walk.twins(one))
    for _ in range(5):
        puzzles, [changes] = with_changes(as_batch([reference.random_morph(multi, rng), twin]))
        assert changes.startswith("twin -")
        assert applied(as_strings(puzzles)[0], changes) == twin


def test_an_outside_score_stays_only_with_the_morph_that_was_rated(tmp_path, rng):
    run_hunt(tmp_path, goal="hard", seeds=HARD[9], moves="twins", rater=command("serate"))
    find = exported(tmp_path, new=True)[0]
    assert trace_puzzle(tmp_path, find, changes=True)[-1].score
    assert not trace_puzzle(tmp_path, reference.random_morph(find, rng), changes=True)[-1].score
