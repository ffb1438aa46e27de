import time
from itertools import pairwise

import pytest

import reference
from campaigns import FIRST_38, exported, query
from cluehunt import CampaignError, trace_puzzle
from helpers import CLASHING, FORTIES, SEEDS, lines


def test_each_step_follows_from_the_one_before(closed, rng):
    chains = [trace_puzzle(closed, reference.random_morph(p, rng)) for p in exported(closed)]
    assert [str(chain[-1].puzzle) for chain in chains] == exported(closed)
    assert {(str(c[0].puzzle), c[0].move) for c in chains} == {(s, None) for s in SEEDS[:12]}
    longest = max(chains, key=len)
    assert len(longest) > 2
    for before, after in pairwise(longest):
        clues, move = after.move.split(":")
        parent = before.puzzle
        assert int(clues) == parent.clue_count
        assert after.puzzle in (parent.twins() if move == "twins" else parent.near(minus=int(move)))
        assert time.time() - 3600 < before.found.timestamp() <= after.found.timestamp()


def test_the_command_takes_a_puzzle_as_typed_or_in_a_file(run, closed, tmp_path):
    puzzle = exported(closed, new=True)[0]
    out = run("trace", closed, puzzle).out
    rows = [line.split("\t")[:3] for line in out.splitlines()]
    chain = trace_puzzle(closed, puzzle)
    assert rows == [[str(a.puzzle), str(a.puzzle.clue_count), a.move or "seed"] for a in chain]
    (tmp_path / "one").write_text(chain[-1].puzzle.show())
    for argument in (puzzle.replace(".", "-"), f"{puzzle}\t38", tmp_path / "one", "-"):
        assert run("trace", closed, argument, stdin=puzzle).out == out


@pytest.mark.parametrize(
    ("argument", "cause"),
    [(FORTIES[1], "holds no morph"), (SEEDS[0][1:], "80"), (CLASHING, "clash"), ("-", "give one")],
)
def test_a_puzzle_that_cannot_be_traced(run, closed, argument, cause):
    result = run("trace", closed, argument, stdin=lines(*SEEDS[:2]))
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("parent", ["id", "7"])
def test_a_broken_lineage_is_damage(campaign, parent):
    query(campaign, f"UPDATE puzzles SET parent = {parent} WHERE id >= {FIRST_38}")
    with pytest.raises(CampaignError, match="damaged"):
        trace_puzzle(campaign, SEEDS[0])


@pytest.mark.parametrize("change", ["found = 'x'", "found = 1e18", f"key = x'{'11' * 40}10'"])
def test_an_impossible_ancestor_is_damage(campaign, change):
    [(parent, key)] = query(campaign, "SELECT parent, key FROM puzzles WHERE id = ?", FIRST_38)
    query(campaign, f"UPDATE puzzles SET {change} WHERE id = ?", parent)
    with pytest.raises(CampaignError, match="damaged"):
        trace_puzzle(campaign, key.hex()[:81])
