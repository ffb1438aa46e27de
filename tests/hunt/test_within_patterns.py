"""Hunts that keep their seeds' patterns."""

import pytest

import cluehunt
import reference
from campaigns import exported
from cluehunt import campaign_status, run_hunt
from cluehunt.core.batch import to_strings
from helpers import HARD, SEEDS, SPARSE, forms, lines, puzzle_of
from scripted_rater import command, score_of


def patterns(puzzles):
    return {tuple(reference.clue_cells(puzzle)) for puzzle in puzzles}


def test_given_moves_reach_their_closure_on_each_seed_s_own_pattern(run, tmp_path, rng):
    seeds = [reference.random_morph(puzzle, rng) for puzzle in (SEEDS[0], puzzle_of(34))]
    result = run(
        "hunt", tmp_path, "--same-pattern", "--moves", "3x", "--seed", "-", stdin=lines(*seeds)
    )
    found, fresh = set(), set(forms(seeds))
    while fresh:
        found |= fresh
        fresh = set(to_strings(cluehunt.near(list(fresh), minus=3, same_pattern=True))) - found
    assert "Closed under 39:3x,34:3x" in result.err
    assert exported(tmp_path) == sorted(found) != forms(seeds)
    lying = run("export", tmp_path, "--in-place", "--bare").out.split()
    assert (forms(lying), patterns(lying)) == (sorted(found), patterns(seeds))
    assert lying == sorted(lying)
    assert cluehunt.verify_campaign(tmp_path).faults == []


@pytest.mark.parametrize(
    ("goal", "seed", "rater"),
    [
        ("high", puzzle_of(27), None),
        ("low", SPARSE, None),
        ("hard", SPARSE, None),
        ("hard", HARD[0], command("shc")),
    ],
)
def test_an_automatic_hunt_keeps_the_pattern_in_later_runs_too(tmp_path, goal, seed, rater):
    run_hunt(tmp_path, goal=goal, seeds=seed, same_pattern=True, rater=rater, seconds=0)
    size = 81 - seed.count(".")
    assert run_hunt(tmp_path, rater=rater, until=size, seconds=120).ending == "until"
    status = run_hunt(tmp_path, rater=rater, seconds=0.5).status
    assert all(move.endswith(("x", "twins")) for move in [*status.queues, *status.moves])
    assert campaign_status(tmp_path).queues == status.queues
    assert patterns(exported(tmp_path, in_place=True)) == patterns([seed])
    if rater:
        puzzles, scores = cluehunt.export_scores(tmp_path, in_place=True)
        pairs = zip(to_strings(puzzles), scores, strict=True)
        assert {score.rating in (None, score_of(puzzle)) for puzzle, score in pairs} == {True}


def test_a_depth_of_deletion_means_so_many_changes(tmp_path):
    status = run_hunt(
        tmp_path, seeds=SEEDS[:1], same_pattern=True, moves="39:2,39:1+1,twins"
    ).status
    assert list(status.queues) == ["39:2x", "39:1x", "39:twins"]


@pytest.mark.parametrize(
    "option", ["--moves=walk", "--moves=swaps", "--moves=2+1", "--from-scratch"]
)
def test_what_would_leave_the_pattern_is_refused(run, tmp_path, option):
    result = run("hunt", tmp_path / "new", "--same-pattern", option)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert "--same-pattern" in result.err


def test_another_campaign_has_no_layouts(run, closed):
    result = run("export", closed, "--in-place")
    assert (result.status, result.out) == (2, "")
    assert "--in-place needs the seeds of a --same-pattern hunt" in result.err
