"""A new objective and a new move each take one class and one line in a table."""

import threading
from dataclasses import dataclass
from math import comb

import numpy as np
import pytest

import cluehunt
from campaigns import exported, faults, query
from cluehunt import CampaignError, campaign_status, run_hunt, trace_puzzle
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.moves import table as move_table
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.objectives import table as objective_table
from cluehunt.objectives.rated import RatedObjective
from helpers import forms, puzzle_of
from walking import Enough


class Lopsided(RatedObjective):
    """A toy objective: the score is the number of pairs of clues that have the same digit."""

    name = "lopsided"
    top_score_cap = always_kept = 81

    def scores(self, puzzles, cancel):
        counts = (puzzles[:, :, None] == np.arange(1, 10)).sum(axis=1)
        return (counts * (counts - 1) // 2).sum(axis=1)

    def default_seeds(self, random_seed):
        return as_batch([puzzle_of(24), puzzle_of(25)])

    def automatic_moves(self, clues, top_score):
        return ["twins", "near:1+1"]


@dataclass(frozen=True)
class Relabel(HuntMove):
    """A toy move: every minimal puzzle that has another digit in place of one clue."""

    limit = "it is never left unfinished"

    def __call__(self, batch, context):
        sources, cells = (np.repeat(column, 9) for column in np.nonzero(batch))
        changed = batch[sources]
        changed[np.arange(len(changed)), cells] = np.arange(len(changed)) % 9 + 1
        is_minimal = cluehunt.check(changed, threads=1) == cluehunt.Verdict.MINIMAL
        return context.canonical_outcome(changed[is_minimal], sources[is_minimal], sources[:0])

    def likely_seconds(self, clues):
        return 0.001


@pytest.fixture(autouse=True)
def table_lines():
    objective_table.OBJECTIVES.append(Lopsided())
    move_table.MOVES["relabel"] = Relabel
    yield
    objective_table.OBJECTIVES.pop()
    del move_table.MOVES["relabel"]


SEEDS = forms(puzzle_of(clues, index) for clues in (30, 31, 32) for index in range(3))


def score(puzzle):
    return sum(comb(str(puzzle).count(digit), 2) for digit in "123456789")


def closure(seeds):
    found, fresh = set(), set(seeds)
    while fresh:
        found |= fresh
        changed = [
            f"{puzzle[:cell]}{digit}{puzzle[cell + 1 :]}"
            for puzzle in fresh
            for cell in range(81)
            for digit in range(1, 10)
            if puzzle[cell] != "."
        ]
        verdicts = zip(changed, cluehunt.check(changed), strict=True)
        minimal = [one for one, verdict in verdicts if verdict == cluehunt.Verdict.MINIMAL]
        fresh = set(forms(minimal)) - found
    return sorted(found)


def test_a_hunt_is_closed_under_the_toy_move(run, tmp_path):
    result = run("hunt", tmp_path, "--moves", "relabel", "--seed", "-", stdin="\n".join(SEEDS))
    assert "Closed under 32:relabel,31:relabel,30:relabel, for 30 clues or more" in result.err
    assert exported(tmp_path) == closure(SEEDS) != SEEDS
    find = trace_puzzle(tmp_path, exported(tmp_path, new=True)[0])[-1]
    assert find.move == f"{find.puzzle.clue_count}:relabel"


def test_the_toy_objective_admits_nothing_worse_than_its_worst_seed(tmp_path):
    neighbours = closure([SEEDS[3]])
    assert sorted(map(score, neighbours)) == [49, 49, 51]
    for seed, expected in [(SEEDS[3], [49, 49, 51]), (max(neighbours, key=score), [51])]:
        directory = tmp_path / str(score(seed))
        run_hunt(directory, goal="lopsided", seeds=seed, seconds=0)
        assert run_hunt(directory, moves="relabel").ending == "closed"
        assert sorted(map(score, exported(directory))) == expected
        assert cluehunt.verify_campaign(directory).faults == []


def test_an_automatic_hunt_climbs_the_toy_score_and_announces_its_best(tmp_path):
    def note(find):
        announced.append(score(find.puzzle))
        if announced[-1] >= start + 6:
            raise Enough

    announced, start = [], max(map(score, to_strings(Lopsided().default_seeds(None))))
    with pytest.raises(Enough):
        run_hunt(tmp_path, goal="lopsided", seconds=60, on_find=note)
    assert [start, *announced] == sorted({start, *announced})
    assert campaign_status(tmp_path).goal == "lopsided"
    puzzles, scores = cluehunt.export_scores(tmp_path)
    assert [one.rating for one in scores] == list(map(score, to_strings(puzzles)))


def test_the_best_scores_go_first_and_workers_do_the_scoring(tmp_path, monkeypatch):
    def noting(method, notes, note):
        return lambda self, batch, *rest: notes.append(note(batch)) or method(self, batch, *rest)

    seeds, batches, threads = seed_with_31s(tmp_path), [], []
    monkeypatch.setattr(Relabel, "__call__", noting(Relabel.__call__, batches, to_strings))
    scoring = noting(Lopsided.scores, threads, lambda batch: len(batch) and threading.get_ident())
    monkeypatch.setattr(Lopsided, "scores", scoring)
    run_hunt(tmp_path, moves="31:relabel", threads=1)
    assert score(batches[0][0]) == max(map(score, seeds)) > score(seeds[-1])
    assert any(threads)
    assert threading.get_ident() not in threads


def seed_with_31s(directory):
    """Seed a campaign with 31s so that the newest has the worst score, and return them."""
    seeds = sorted((seed for seed in SEEDS if seed.count(".") == 50), key=score, reverse=True)
    run_hunt(directory, goal="lopsided", seeds=seeds, seconds=0)
    return seeds


def test_the_toy_objective_takes_bounds_on_sizes(tmp_path):
    status = run_hunt(tmp_path, goal="lopsided", min_clues=20, seconds=0).status
    assert (status.min_clues, status.max_clues) == (20, 81)


def test_a_lost_score_is_damage(tmp_path):
    run_hunt(tmp_path, goal="lopsided", seconds=0)
    query(tmp_path, "DELETE FROM families WHERE id = (SELECT min(id) FROM families)")
    assert "it has no family, and so no score" in faults(tmp_path)[0]
    query(tmp_path, "UPDATE score_totals SET stored = stored - 1")
    with pytest.raises(CampaignError, match="a puzzle has no score"):
        campaign_status(tmp_path)
