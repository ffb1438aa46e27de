"""Hard hunts that keep to a range of sizes."""

import pytest

import cluehunt
from campaigns import exported, faults, runs
from cluehunt import campaign_status, run_hunt
from helpers import HARD

HUNT = {"goal": "hard", "seeds": HARD[9], "moves": "expand"}


def test_only_those_sizes_are_kept_and_a_later_hunt_finds_the_rest(run, tmp_path):
    whole, part = tmp_path / "whole", tmp_path / "part"
    run_hunt(whole, **HUNT)
    size = 81 - HARD[9].count(".")
    options = "--goal=hard", "--moves=expand", f"--max-clues={size}"
    result = run("hunt", part, *options, "--seed", "-", stdin=HARD[9])
    assert f"with at most {size} clues" in result.err
    assert exported(part) == exported(whole, clues=range(size + 1)) != exported(whole)
    before = runs(part)
    run_hunt(part, moves="expand", min_clues=size, max_clues=size)
    assert (runs(part), campaign_status(part).min_clues) == (before, size)
    assert run_hunt(part, moves="expand").ending == "closed"
    assert (exported(part), faults(part)) == (exported(whole), [])


def test_a_hunt_for_the_hardest_21_needs_no_seed(tmp_path):
    finds = []
    bounds = {"min_clues": 21, "max_clues": 21, "random_seed": 1}
    status = run_hunt(tmp_path, goal="hard", **bounds, until=21, on_find=finds.append).status
    assert (list(status.counts), status.new[21] > 0) == ([21], True)


def test_harder_puzzles_of_other_sizes_do_not_set_the_level(tmp_path):
    seeds = [HARD[0], *cluehunt.as_strings(cluehunt.generate(20, clues=22, random_seed=1))]
    status = run_hunt(tmp_path, goal="hard", seeds=seeds, max_clues=22, until=22, seconds=60).status
    assert status.new[22] > 0
    assert all(clues <= 22 for clues, count in status.new.items() if count)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--max-clues=18"], "too rare; give --seed"),
        (["--min-clues=25", "--max-clues=24"], "above"),
    ],
)
def test_hopeless_bounds_are_refused(run, tmp_path, options, cause):
    result = run("hunt", tmp_path / "new", "--goal=hard", *options)
    assert (result.status, cause in result.err, list(tmp_path.iterdir())) == (2, True, [])
