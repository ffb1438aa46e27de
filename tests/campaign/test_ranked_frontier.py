"""The frontier of stored scores, beside a sorted list of what waits."""

import random
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from cluehunt.campaign import ranked_frontier
from cluehunt.campaign.connection import create
from cluehunt.campaign.families import Member, Rating
from cluehunt.campaign.ranked_frontier import RankedFrontier
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.store import Counts, Store
from cluehunt.moves.table import Job
from frontier_model import FrontierModel

SIZES = (24, 25)
JOBS = [Job(move, clues) for move in ("expand", "near:1+1") for clues in SIZES]


class Model(FrontierModel):
    def __init__(self, store, rng):
        self.store, self.rng, self.families = store, rng, store.families
        self.sizes, self.ratings, self.crowds, self.places = Counter(), {}, {}, {}
        self.done, self.flying = {job: set() for job in JOBS}, []
        self.crash()

    def crash(self):
        """What was handed out and not finished waits again."""
        self.store.sql("DROP TABLE IF EXISTS temp.waiting")
        self.frontier, self.flying = RankedFrontier(self.store), []
        self.grow()

    def grow(self):
        clues, key = self.rng.choice(SIZES), bytes([self.rng.randrange(60)])
        if key not in self.ratings:
            new = Rating(self.rng.randrange(3), bytes([self.rng.randrange(2)]))
            rivals = [one for one in self.ratings.values() if one.grid == new.grid]
            self.crowds[key] = sum(one.score >= new.score for one in rivals)
            self.ratings[key] = new
        ids = ids_of_size(clues)[self.sizes[clues] :][: self.rng.randint(1, 4)]
        for id_ in ids:
            self.places[id_] = key, sum(family == key for family, _ in self.places.values())
        self.sizes[clues] += len(ids)
        self.families.add([Member(id_, key) for id_ in ids], self.ratings)
        self.frontier.update(JOBS, {size: Counts(n) for size, n in self.sizes.items()}, 0)

    def rank(self, id_):
        key, copy = self.places[id_]
        crowd = self.crowds[key] + 4 * copy
        return crowd >= 16, -self.ratings[key].score, crowd, -id_

    def take(self):
        job, most = self.rng.choice(JOBS), self.rng.randint(1, 9)
        waiting = self.waiting(job)
        assert (self.frontier.best(job) is None) == (not waiting)
        if waiting:
            ids = self.frontier.take(job, most).tolist()
            assert 1 <= len(ids) <= most
            assert set(ids) <= set(waiting)
            best = [id_ for id_ in waiting if self.rank(id_)[:2] == self.rank(waiting[0])[:2]]
            # The crowded ones are sorted only a part at a time.
            assert ids == sorted(best[:most]) or self.rank(waiting[0])[0]
            self.flying.append((job, ids))

    def waiting(self, job):
        ids = self.untaken(job)
        wanted = (id_ for id_ in ids if job.move != "expand" or not self.places[id_][1])
        return sorted(wanted, key=self.rank)


@pytest.mark.parametrize("seed", range(3))
def test_each_puzzle_is_handed_out_once_the_best_and_least_crowded_first(seed, monkeypatch):
    monkeypatch.setattr(ranked_frontier, "_LATE_AT_A_TIME", 7)
    rng = random.Random(seed)
    with closing(Store(create(Path(":memory:")))) as store:
        model = Model(store, rng)
        actions = [model.crash, model.grow, model.take, model.finish]
        for action in rng.choices(actions, [1, 10, 10, 10], k=400) + [model.take] * 1500:
            action()
            for job in JOBS:
                assert model.frontier.waiting(job) == len(model.waiting(job))
        assert not any(map(model.waiting, JOBS))
        assert max(copy for _, copy in model.places.values()) > 4
