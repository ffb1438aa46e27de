"""The frontier of the newest, beside a sorted list of what waits."""

import random
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from cluehunt.campaign.connection import create
from cluehunt.campaign.frontier import NewestFirst
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.store import Counts, Store
from cluehunt.moves.table import Job
from frontier_model import FrontierModel

SIZES = (38, 39)
JOBS = [Job(move, clues) for move in ("twins", "near:2") for clues in SIZES]


class Model(FrontierModel):
    def __init__(self, store, rng):
        self.store, self.rng = store, rng
        self.sizes = dict.fromkeys(SIZES, 0)
        self.done, self.flying = {job: set() for job in JOBS}, []
        self.crash()

    def crash(self):
        """What was handed out and not finished waits again."""
        self.frontier, self.flying = NewestFirst(self.store), []
        self.grow()

    def grow(self):
        clues = self.rng.choice(SIZES)
        self.sizes[clues] += self.rng.randrange(6)
        self.frontier.update(JOBS, {size: Counts(n) for size, n in self.sizes.items()}, 0)

    def take(self):
        job, most = self.rng.choice(JOBS), self.rng.randint(1, 4)
        if waiting := self.waiting(job):
            ids = self.frontier.take(job, most).tolist()
            assert 1 <= len(ids) <= most
            assert ids == sorted(waiting[-len(ids) :])
            self.flying.append((job, ids))

    def waiting(self, job):
        """The best last."""
        return sorted(self.untaken(job))


@pytest.mark.parametrize("seed", range(3))
def test_the_best_puzzles_that_wait_are_handed_out_once(seed):
    rng = random.Random(seed)
    with closing(Store(create(Path(":memory:")))) as store:
        model = Model(store, rng)
        actions = [model.crash, model.grow, model.take, model.finish]
        for action in rng.choices(actions, [1, 6, 12, 10], k=400):
            action()
            for job in JOBS:
                assert model.frontier.waiting(job) == len(model.waiting(job))
        assert all(model.done.values())


def test_work_that_kept_fewer_finds_does_not_count():
    job, ids = JOBS[0], ids_of_size(JOBS[0].clues, 5)
    with closing(Store(create(Path(":memory:")))) as store:
        NewestFirst(store).finish(job, np.array(ids[:3]), least_score=37)
        for least_score, waiting in [(36, 5), (37, 2), (38, 2)]:
            frontier = NewestFirst(store)
            frontier.update([job], {job.clues: Counts(5)}, least_score)
            assert frontier.waiting(job) == waiting
