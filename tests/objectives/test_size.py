"""Hunts for few clues. Most tests of the hunt use the other size objective, `high`."""

import pytest

import cluehunt
import reference
from cluehunt import InputError, campaign_status, export_campaign, run_hunt
from cluehunt.core.batch import clue_counts, to_strings
from helpers import SPARSE, lines


def test_a_low_hunt_goes_down_from_random_puzzles(run, tmp_path):
    result = run("hunt", tmp_path, "--goal", "low", "--random-seed", 1, "--until", 21)
    status = campaign_status(tmp_path)
    assert (result.status, status.goal, sum(status.seeds.values())) == (0, "low", 200)
    best = next(iter(status.counts))
    assert best <= 21
    assert result.out.splitlines()[-1].split("\t")[1] == str(best)
    assert all(map(reference.is_minimal, to_strings(export_campaign(tmp_path, clues=best))[:3]))


def test_a_low_hunt_says_what_it_is_closed_under(run, tmp_path):
    options = ["--goal", "low", "--seed", "-", "--moves", "22:1+2"]
    narrow = run("hunt", tmp_path, *options, "--max-clues", 21, stdin=lines(SPARSE))
    assert "Closed under 22:1+2, for 21 clues or fewer" in narrow.err
    # Work that kept fewer sizes is done again.
    run_hunt(tmp_path, moves="22:1+2", max_clues=23, until=23)
    near = cluehunt.near(SPARSE, minus=1, plus=2)
    assert set(clue_counts(near)) >= {22, 23}
    assert set(to_strings(export_campaign(tmp_path))) >= set(to_strings(near))


def test_a_campaign_keeps_its_goal(tmp_path):
    run_hunt(tmp_path, goal="low", seeds=SPARSE, seconds=0)
    assert run_hunt(tmp_path, seconds=0).status.max_clues == 24
    with pytest.raises(InputError, match="its goal is low"):
        run_hunt(tmp_path, goal="high", seconds=0)
    with pytest.raises(InputError, match="use `max_clues`"):
        run_hunt(tmp_path, min_clues=20, seconds=0)
