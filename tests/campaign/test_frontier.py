"""Both orders of the frontier, beside a sorted list of what waits."""

import random
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from cluehunt.campaign.connection import create
from cluehunt.campaign.frontier import HighestScoreFirst, NewestFirst
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.store import Counts, Store
from cluehunt.moves.table import Step

SIZES = (38, 39)
STEPS = [Step(move, clues) for move in ("twins", "near:2") for clues in SIZES]
RANKS = {NewestFirst: lambda id_, score: id_, HighestScoreFirst: lambda id_, score: (score, id_)}


class Model:
    def __init__(self, store, order, rng):
        self.store, self.order, self.rng = store, order, rng
        self.scores, self.sizes = {}, dict.fromkeys(SIZES, 0)
        self.done, self.flying = {step: set() for step in STEPS}, []
        store.sql("CREATE TABLE scores (id INTEGER PRIMARY KEY, score)")
        self.crash()

    def crash(self):
        """What was handed out and not finished waits again."""
        self.store.sql("DROP TABLE IF EXISTS temp.waiting")
        self.frontier, self.flying = self.order(self.store), []
        self.grow()

    def grow(self):
        clues = self.rng.choice(SIZES)
        self.sizes[clues] += self.rng.randrange(6)
        for id_ in set(ids_of_size(clues, self.sizes[clues])) - set(self.scores):
            self.scores[id_] = self.rng.randrange(4)
            self.store.sql("INSERT INTO scores VALUES (?, ?)", (id_, self.scores[id_]))
        self.frontier.update(STEPS, {size: Counts(n) for size, n in self.sizes.items()}, 0)

    def take(self):
        step, most = self.rng.choice(STEPS), self.rng.randint(1, 4)
        if waiting := self.waiting(step):
            ids = self.frontier.take(step, most).tolist()
            assert 1 <= len(ids) <= most
            assert ids == sorted(waiting[-len(ids) :])
            self.flying.append((step, ids))

    def finish(self):
        if self.flying:
            step, ids = self.flying.pop(self.rng.randrange(len(self.flying)))
            self.frontier.finish(step, np.array(ids), 0)
            self.done[step].update(ids)

    def waiting(self, step):
        """The best last."""
        flying = {id_ for other, ids in self.flying if other == step for id_ in ids}
        ids = set(ids_of_size(step.clues, self.sizes[step.clues])) - self.done[step] - flying
        return sorted(ids, key=lambda id_: RANKS[self.order](id_, self.scores[id_]))


@pytest.mark.parametrize("order", RANKS)
@pytest.mark.parametrize("seed", range(3))
def test_the_best_puzzles_that_wait_are_handed_out_once(order, seed):
    rng = random.Random(seed)
    with closing(Store(create(Path(":memory:")))) as store:
        model = Model(store, order, rng)
        actions = [model.crash, model.grow, model.take, model.finish]
        for action in rng.choices(actions, [1, 6, 12, 10], k=400):
            action()
            for step in STEPS:
                assert model.frontier.waiting(step) == len(model.waiting(step))
        assert all(model.done.values())


@pytest.mark.parametrize("order", RANKS)
def test_work_that_kept_fewer_finds_does_not_count(order):
    step, ids = STEPS[0], ids_of_size(STEPS[0].clues, 5)
    with closing(Store(create(Path(":memory:")))) as store:
        order(store).finish(step, np.array(ids[:3]), least_score=37)
        for least_score, waiting in [(36, 5), (37, 2), (38, 2)]:
            frontier = order(store)
            frontier.update([step], {step.clues: Counts(5)}, least_score)
            assert frontier.waiting(step) == waiting
