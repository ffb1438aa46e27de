"""The tallies against a count of the puzzles themselves, after every kind of change."""

from collections import Counter
from itertools import pairwise

import pytest

import cluehunt
from campaigns import copied, exported, faults, query
from cluehunt import campaign_lists, merge_campaigns, run_hunt, verify_campaign
from helpers import HARD, SEEDS
from scripted_rater import command

HUNTS = {
    "high": {"seeds": SEEDS[:12], "moves": "39:2,38:1,twins", "min_clues": 38},
    "hard": {"seeds": HARD[9], "moves": "twins,expand", "goal": "hard"},
}


def counted(directory):
    """What the three tallies and the total of grids should hold, from one puzzle at a time."""
    sizes, scores, totals, grids = Counter(), Counter(), Counter(), set()
    for clues, found, finder, standing, copy, score, hardness, grid in query(
        directory,
        "SELECT clues, found, finder, standing, copy, score, hardness, grid FROM puzzles"
        " LEFT JOIN members USING (id) LEFT JOIN families ON families.id = family",
    ):
        if finder:
            sizes[clues, found, finder, "listed" if standing else "new"] += 1
        if finder and score is not None:
            scores[score, found, finder, "listed" if standing else "new"] += 1
        if copy is not None:
            counts = {"families": copy == 0, "stored": 1, "known": standing == 1}
            for name, count in (counts | {"seeds": standing == 2}).items():
                totals[clues, score, hardness, name] += count
        grids.add(grid)
    return sizes, scores, totals, len(grids - {None})


def tallied(directory):
    def table(name, *counts):
        rows = query(directory, f"SELECT * FROM {name}")
        return Counter(
            {(*row[:3], one): row[3 + at] for row in rows for at, one in enumerate(counts)}
        )

    return (
        table("size_timeline", "new", "listed"),
        table("score_timeline", "new", "listed"),
        table("score_totals", "families", "stored", "seeds", "known"),
        query(directory, "SELECT grids FROM grid_total")[0][0],
    )


@pytest.mark.parametrize("goal", HUNTS)
def test_the_tallies_follow_hunts_lists_merges_and_raters(tmp_path, goal, rng):
    ours, theirs, hunt = tmp_path / "ours", tmp_path / "theirs", HUNTS[goal]
    again = {"moves": hunt["moves"], "seconds": 0}

    def some_finds(directory):
        return rng.sample(exported(directory, found=True), 2)

    changes = [
        lambda: run_hunt(ours, **hunt | {"moves": "twins" if goal == "hard" else "39:2"}),
        lambda: run_hunt(ours, known=some_finds(ours), **again),
        lambda: run_hunt(theirs, **hunt),
        lambda: run_hunt(theirs, known=some_finds(theirs), **again),
        lambda: run_hunt(ours, seeds=min({*exported(theirs)} - {*exported(ours)}), **again),
        lambda: merge_campaigns(ours, theirs),
        lambda: campaign_lists(ours, remove="(unnamed)"),
    ]
    if goal == "hard":
        changes += [
            lambda: run_hunt(ours, rater=command("serate"), **again),
            lambda: run_hunt(ours, rater=command("serate"), moves="twins"),
            lambda: run_hunt(ours, rater=command("serate"), rank_by="ed", **again),
        ]
    seen = []
    for change in changes:
        change()
        assert tallied(ours) == counted(ours)
        assert faults(ours) == []
        seen.append(counted(ours))
    assert sum(before != after for before, after in pairwise(seen)) >= 3


def test_the_stored_lengths_of_a_hard_hunts_queues_are_those_of_its_marks(tmp_path):
    """Wider moves, other sizes and others' claims all bear on the counts of the narrower moves."""
    seeds = cluehunt.minimize(cluehunt.expand(HARD[9]))
    run_hunt(tmp_path, goal="hard", seeds=seeds, seconds=0)
    for options in (
        {"seconds": 1},
        {"moves": "1+1/tridagon,twins", "max_clues": 27, "seconds": 0.5},
        {"searched": {"2+1": seeds[::2]}, "seconds": 0},
        {"moves": "1+1,2+1,1+1/tridagon", "seconds": 1},
    ):
        status = run_hunt(tmp_path, **options).status
        assert query(tmp_path, "SELECT 1 FROM done_totals WHERE puzzles")
        assert faults(tmp_path) == []
        query(plain := copied(tmp_path, tmp_path.with_name("plain")), "DELETE FROM done_totals")
        assert status == cluehunt.campaign_status(tmp_path) == cluehunt.campaign_status(plain)
    query(tmp_path, "UPDATE done_totals SET puzzles = puzzles + 1")
    assert faults(tmp_path) == ["the table done_totals differs from the marks of work done"]


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("size_timeline", "new"),
        ("score_timeline", "listed"),
        ("score_totals", "families"),
        ("grid_total", "grids"),
    ],
)
def test_verify_names_a_wrong_tally_and_a_merge_counts_it_anew(tmp_path, table, column):
    run_hunt(spoilt := tmp_path / "spoilt", goal="hard", seeds=HARD[9], moves="twins")
    query(spoilt, f"UPDATE {table} SET {column} = {column} + 1")
    assert verify_campaign(spoilt).faults == [f"the table {table} differs from the puzzles stored"]
    cluehunt.merge_campaigns(tmp_path / "copy", spoilt)
    assert tallied(tmp_path / "copy") == counted(tmp_path / "copy")
