"""The store beside a model of it in dicts and sets."""

import random
import tempfile
from collections import Counter
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import reference
from campaigns import exported, key_of
from cluehunt.campaign import audit
from cluehunt.campaign.directory import writing
from cluehunt.campaign.frontier import NewestFirst
from cluehunt.campaign.schema import Novelty, ids_of_size
from cluehunt.campaign.store import Counts, Work
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.moves.table import Step

SIZES, MOVES = (37, 38, 39), ("twins", "near:2")
# Few, so that the same ones keep coming back. The store takes any puzzle.
POOL = [reference.random_puzzle(random.Random(seed), SIZES[seed % 3]) for seed in range(24)]
some = st.lists(st.sampled_from(POOL), max_size=5)


def size(puzzle):
    return 81 - puzzle.count(".")


def score(puzzle):
    return puzzle.count("1")


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.opened = tempfile.TemporaryDirectory(), ExitStack()
        self.origins, self.seeds, self.known = {}, set(), set()
        self.done, self.runs, self.ids = set(), Counter(), {}
        self.reopen()

    def teardown(self):
        self.opened.close()
        self.folder.cleanup()

    @rule()
    def reopen(self):
        self.opened.close()
        self.store = self.opened.enter_context(writing(Path(self.folder.name), lambda *_: None))

    @initialize()
    def start(self):
        self.add_seeds(POOL[:9])

    @rule(puzzles=some)
    def add_seeds(self, puzzles):
        with self.store.transaction():
            self.store.add_seeds(as_batch(puzzles))
        self.seeds |= set(puzzles) - self.origins.keys()  # A find stays a find.
        self.origins = dict.fromkeys(puzzles, (None, None)) | self.origins

    @rule(puzzles=some)
    def add_known(self, puzzles):
        with self.store.transaction():
            self.store.add_known(as_batch(puzzles))
        self.known |= set(puzzles)

    @rule(
        move=st.sampled_from(MOVES),
        clues=st.sampled_from(SIZES),
        min_clues=st.sampled_from(SIZES[:2]),
        finds=some,
        crash=st.sampled_from([False, False, True]),
        data=st.data(),
    )
    def add_work(self, move, clues, min_clues, finds, crash, data):
        ids = ids_of_size(clues, self.count(self.origins, clues))
        finished = sorted(data.draw(st.sets(st.sampled_from(ids), min_size=1)))
        parents = [data.draw(st.sampled_from(finished)) for _ in finds]
        batch = as_batch(finds), np.array(parents, np.intp), np.array(list(map(score, finds)))
        work = Work(Step(move, clues), len(finished), 0.5, *batch)
        marks = np.array(finished), min_clues
        if crash:
            with pytest.raises(KeyboardInterrupt):
                self.commit(work, marks, KeyboardInterrupt)
            return
        fresh = {}
        for puzzle, parent in zip(finds, parents, strict=True):
            if puzzle not in self.origins:
                fresh.setdefault(puzzle, (parent, move))
        expected = [(key_of(p), size(p), score(p), self.novelty(p)) for p in fresh]
        assert sorted(added[:4] for added in self.commit(work, marks)) == sorted(expected)
        self.origins |= fresh
        self.done |= {(move, min_clues, id_) for id_ in finished}
        self.runs[move, clues] += len(finished)

    def commit(self, work, marks, crash=None):
        with self.store.transaction():
            stored = self.store.add_work(work)
            NewestFirst(self.store).finish(work.step, *marks)
            if crash:
                raise crash
        return stored

    def novelty(self, puzzle):
        if puzzle in self.seeds:
            return Novelty.SEED
        return Novelty.KNOWN if puzzle in self.known else Novelty.NEW

    def count(self, puzzles, clues):
        return sum(size(puzzle) == clues for puzzle in puzzles)

    @invariant()
    def rows_agree(self):
        for puzzle, origin in self.origins.items():
            row = self.store.row(self.store.id_of(key_of(puzzle)))
            assert (row.parent, row.move, row.novelty) == (*origin, self.novelty(puzzle))
            assert self.ids.setdefault(puzzle, row.id) == row.id
            assert to_strings(self.store.puzzles(np.array([row.id]))) == [puzzle]

    @invariant()
    def a_reader_agrees(self):
        assert exported(self.folder.name) == sorted(self.origins)
        new = [p for p in self.origins if self.novelty(p) is Novelty.NEW and size(p) == 38]
        assert exported(self.folder.name, clues=38, new=True) == sorted(new)

    @invariant()
    def counters_agree(self):
        sets = self.origins, self.seeds, self.known & set(self.origins) - self.seeds, self.known
        for clues in SIZES:
            counters = Counts(*(self.count(puzzles, clues) for puzzles in sets))
            assert self.store.sizes().get(clues, Counts()) == counters
        assert {step: runs for step, runs, _ in self.store.efforts()} == self.runs

    @invariant()
    def work_agrees(self):
        for move, clues, least in product(MOVES, SIZES, SIZES):
            ids = ids_of_size(clues)
            marks = {i for m, kept, i in self.done if m == move and kept <= least and i in ids}
            assert set().union(*NewestFirst(self.store).done(Step(move, clues), least)) == marks
        for move, clues in product(MOVES, SIZES):
            ids = ids_of_size(clues)
            finds = [size(p) for p, (i, m) in self.origins.items() if m == move and i in ids]
            assert self.store.yields(Step(move, clues)) == Counter(finds)

    @invariant()
    def the_audit_passes(self):
        assert list(audit.broken_rules(self.store)) == []


TestStore = Machine.TestCase
TestStore.settings = settings(max_examples=25, stateful_step_count=25)
