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
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import reference
from campaigns import exported, key_of
from cluehunt.campaign import audit
from cluehunt.campaign.directory import writing
from cluehunt.campaign.frontier import NewestFirst
from cluehunt.campaign.lists import NewList, add_list, remove_list, settle_standings
from cluehunt.campaign.schema import ListKind, Standing, ids_of_size
from cluehunt.campaign.store import Counts
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.moves.table import Job

SIZES, MOVES = (37, 38, 39), ("twins", "near:2")
# Few, so that the same ones keep coming back. The store takes any puzzle.
POOL = [reference.random_puzzle(random.Random(seed), SIZES[seed % 3]) for seed in range(24)]
some = st.lists(st.sampled_from(POOL), max_size=5)


def size(puzzle):
    return 81 - puzzle.count(".")


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.opened = tempfile.TemporaryDirectory(), ExitStack()
        self.origins, self.seeds, self.known_lists = {}, set(), {}
        self.done, self.runs, self.ids = set(), Counter(), {}
        self.reopen()

    @property
    def known(self):
        return set().union(*self.known_lists.values())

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
            self.add_list(ListKind.SEED, [p for p in puzzles if self.store.is_seed(key_of(p))])
        self.seeds |= set(puzzles) - self.origins.keys()  # A find stays a find.
        self.origins = dict.fromkeys(puzzles, (None, None)) | self.origins

    @rule(puzzles=some)
    def add_known(self, puzzles):
        with self.store.transaction():
            id_ = self.add_list(ListKind.KNOWN, puzzles)
        assert (id_ is None) == (set(puzzles) in self.known_lists.values())
        if id_:
            self.known_lists[id_] = set(puzzles)

    def add_list(self, kind, puzzles):
        keys = sorted(set(map(key_of, puzzles)))
        id_ = add_list(self.store, NewList("list", kind, "", lambda: keys))
        settle_standings(self.store, [id_] if id_ else [])
        return id_

    @precondition(lambda self: self.known_lists)
    @rule(data=st.data())
    def remove_known(self, data):
        id_ = data.draw(st.sampled_from(sorted(self.known_lists)))
        with self.store.transaction():
            remove_list(self.store, id_)
        del self.known_lists[id_]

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
        work = Job(move, clues), finds, parents
        marks = np.array(finished), min_clues
        if crash:
            with pytest.raises(KeyboardInterrupt):
                self.commit(work, marks, KeyboardInterrupt)
            return
        fresh = {}
        for puzzle, parent in zip(finds, parents, strict=True):
            if puzzle not in self.origins:
                fresh.setdefault(puzzle, (parent, move))
        expected = [(key_of(p), size(p), self.standing(p)) for p in fresh]
        assert sorted((r.key, r.clues, r.standing) for r in self.commit(work, marks)) == sorted(
            expected
        )
        self.origins |= fresh
        self.done |= {(move, min_clues, id_) for id_ in finished}
        self.runs[move, clues] += len(finished)

    def commit(self, work, marks, crash=None):
        job, finds, parents = work
        new = self.store.unstored(list(map(key_of, finds)))
        with self.store.transaction():
            stored = self.store.add_finds(job, as_batch(finds)[new], [parents[at] for at in new])
            self.store.add_effort(job, len(marks[0]), 0.5)
            NewestFirst(self.store).finish(job, *marks)
            if crash:
                raise crash
        return stored

    def standing(self, puzzle):
        if puzzle in self.seeds:
            return Standing.SEED
        return Standing.KNOWN if puzzle in self.known else Standing.NEW

    def count(self, puzzles, clues):
        return sum(size(puzzle) == clues for puzzle in puzzles)

    @invariant()
    def rows_agree(self):
        for puzzle, origin in self.origins.items():
            row = self.store.row(self.store.id_of(key_of(puzzle)))
            assert (row.parent, row.move, row.standing) == (*origin, self.standing(puzzle))
            assert self.ids.setdefault(puzzle, row.id) == row.id
            assert to_strings(self.store.puzzles(np.array([row.id]))) == [puzzle]

    @invariant()
    def a_reader_agrees(self):
        assert exported(self.folder.name) == sorted(self.origins)
        new = [p for p in self.origins if self.standing(p) is Standing.NEW and size(p) == 38]
        assert exported(self.folder.name, clues=38, new=True) == sorted(new)
        assert exported(self.folder.name, found=True) == sorted(self.origins.keys() - self.seeds)

    @invariant()
    def counters_agree(self):
        sets = self.origins, self.seeds, self.known & set(self.origins) - self.seeds, self.known
        for clues in SIZES:
            counters = Counts(*(self.count(puzzles, clues) for puzzles in sets))
            assert self.store.sizes().get(clues, Counts()) == counters
        assert {job: runs for job, runs, _ in self.store.efforts()} == self.runs

    @invariant()
    def work_agrees(self):
        for move, clues, least in product(MOVES, SIZES, SIZES):
            ids = ids_of_size(clues)
            marks = {i for m, kept, i in self.done if m == move and kept <= least and i in ids}
            assert set().union(*NewestFirst(self.store).done(Job(move, clues), least)) == marks
        for move, clues in product(MOVES, SIZES):
            ids = ids_of_size(clues)
            finds = [size(p) for p, (i, m) in self.origins.items() if m == move and i in ids]
            assert self.store.yields()[Job(move, clues)] == Counter(finds)

    @invariant()
    def the_audit_passes(self):
        assert list(audit.broken_rules(self.store, {}, [])) == []


TestStore = Machine.TestCase
TestStore.settings = settings(max_examples=25, stateful_step_count=25)
