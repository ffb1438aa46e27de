"""All the walks of a hunt: which steps next, which is given up, and when another starts.

Each walk has its own frontier and level. They share the store, and one filter of the puzzles that
any has met, so that a walk which drifts onto old ground finds nothing there and is soon given up.
"""

from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.frontier import Rank
from cluehunt.campaign.store import Added
from cluehunt.campaign.walk_journal import NO_PARENT, NODE, Nodes, WalkJournal, WalkState
from cluehunt.compute.driver import Report, Task
from cluehunt.compute.executor import Executor
from cluehunt.core.batch import Batch, Indices, clue_counts, pack, unpack
from cluehunt.hunt.dealer import FOCUSED, Dealer
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.records import RECORD_CLUES
from cluehunt.hunt.walk.finds import new_finds, store_finds, store_node
from cluehunt.hunt.walk.room import WalkRoom
from cluehunt.hunt.walk.seen import SeenFilter, fingerprints_of
from cluehunt.hunt.walk.settings import WalkSettings
from cluehunt.hunt.walk.starts import Starts
from cluehunt.hunt.walk.tree import WalkTree
from cluehunt.hunt.walk.walk import Walk
from cluehunt.moves.table import WALK
from cluehunt.moves.walk import WalkOutcome, WalkStep

_NONE: Indices = np.empty(0, np.intp)


class Walks:
    """Gives the hunt the walk's tasks, and stores their outcomes."""

    def __init__(
        self,
        directory: Path,
        queues: Queues,
        dealer: Dealer,
        executor: Executor,
        room: WalkRoom,
        random: Random,
        settings: WalkSettings,
    ) -> None:
        self._directory = directory
        self._queues = queues
        self._store = queues.book.store
        self._executor = executor
        self._room = room
        self._settings = settings
        self._heights = settings.heights
        self._starts = Starts(queues, dealer, random)
        self._journal = WalkJournal(self._store)
        self._seen = SeenFilter(room.filter_slots)
        self._is_halted = False
        # Over all the walks that this campaign has had.
        self._steps = sum(runs for step, runs, _ in self._store.efforts() if step == WALK)
        finds = self._store.yields(WALK).items()
        self._worth_found = sum(count * self._worth(clues) for clues, count in finds)
        for fingerprints in self._journal.remembered():
            self._seen.add(fingerprints)
        # The walk that has waited longest for its turn is first.
        self._walks = [self._load(*walk) for walk in self._journal.states().items()]
        with self._store.transaction():
            self._journal.remember(np.empty(0, np.uint64), room.fingerprints)
            for walk in self._walks.copy():
                self._tidy(walk)

    def rank(self) -> Rank | None:
        """As `Dealer.best`."""
        if self._is_halted:
            return None
        ready = self._ready()
        if self._starts.has_focus() or any(walk.is_focused for walk in ready):
            return FOCUSED
        return (0,) if ready or self._can_start() else None

    def next_task(self) -> Task[Walk] | None:
        """A walk climbs best one batch at a time, so it gets a second only as a last resort."""
        ready, can_start = self._ready(), self._can_start()
        if self.rank() == FOCUSED:
            ready, can_start = [walk for walk in ready if walk.is_focused], self._starts.has_focus()
        idle = [walk for walk in ready if not walk.in_flight]
        if not (walk := idle[0] if idle else self._start() if can_start else ready[0]):
            return None
        self._walks.sort(key=lambda other: other is walk)
        nodes = walk.tree.nodes[numbers := walk.take()]
        move = WalkStep(
            self._heights, walk.least_height, self._queues.least_score, self._to_twin(nodes)
        )
        return Task(move, unpack(nodes["key"].tobytes()), numbers, walk)

    def commit(self, report: Report[Walk]) -> list[Added]:
        """Store a batch's finds and its walk's progress in one transaction. Returns the finds."""
        walk, new = report.task.label, new_finds(self._directory, self._queues, report)
        walk.sizer.learn(report)
        # A step that passes the memory waits for a later run, and so do all the walks.
        self._is_halted |= len(report.refused) > 0
        with self._store.transaction():
            added = store_finds(self._queues, report, new)
            nodes = self._worth_a_step(report)
            worth = sum(self._worth(find.clues) for find in added)
            self._steps += len(report.finished)
            self._worth_found += worth
            numbers = walk.advance(report.finished, nodes, worth)
            self._journal.append(walk.id, walk.state, nodes, report.finished)
            for number in numbers[nodes["clues"] >= RECORD_CLUES].tolist():
                store_node(self._store, walk.tree, number)
            self._tidy(walk)
        return added

    def _to_twin(self, nodes: Nodes) -> frozenset[bytes]:
        """The keys of the highest, less those found as twins: their own twins came with them."""
        is_high = self._heights.of(nodes["clues"], nodes["solutions"]) >= self._settings.twins_from
        return frozenset(nodes["key"][is_high & (nodes["is_twin"] == 0)].tolist())

    def _worth(self, clues: int) -> float:
        """What a find adds to a walk's promise. 39s alone are too rare to judge a walk by."""
        top = self._queues.plan.objective.plentiful_score
        return self._settings.rare_find if clues >= top else float(clues == top - 1)

    def _worth_a_step(self, report: Report[Walk]) -> Nodes:
        """The results that are high enough, and that no walk has met."""
        outcome, walk = report.outcome, report.task.label
        assert isinstance(outcome, WalkOutcome)
        nodes = _nodes(outcome.puzzles, outcome.solutions, report.task.ids[outcome.sources])
        heights = self._heights.of(nodes["clues"], nodes["solutions"])
        nodes["merit"] = heights + self._bonuses(outcome)
        nodes["born"], nodes["is_twin"] = walk.state.steps, outcome.is_twin
        nodes = nodes[heights >= walk.least_height]
        return nodes[self._seen.admit(fingerprints_of(nodes["key"]))]

    def _bonuses(self, outcome: WalkOutcome) -> NDArray[np.floating]:
        """A twin lies on fresh ground, and a puzzle that lacks a digit has more high neighbours."""
        lacks_a_digit = outcome.puzzles.max(axis=1) < 9  # Subcanon form names digits from 1 up.
        twin, digit = self._settings.twin_bonus, self._settings.digit_bonus
        bonuses: NDArray[np.floating] = twin * outcome.is_twin + digit * lacks_a_digit
        return bonuses

    def _load(self, id_: int, state: WalkState) -> Walk:
        nodes, stepped = self._journal.read(id_)
        self._seen.add(fingerprints_of(nodes["key"]))
        return Walk(id_, state, WalkTree(nodes, stepped), self._settings)

    def _ready(self) -> list[Walk]:
        """The walks that may take a batch. One that is to be tidied first lets its batches end."""
        return [
            walk
            for walk in self._walks
            if walk.tree.has_waiting
            and not (walk.in_flight and (self._is_over(walk) or self._is_too_large(walk)))
        ]

    def _may_start_at_random(self) -> bool:
        on_seeds = any(walk.state.from_seeds for walk in self._walks)
        return self._queues.plan.starts_at_random and not on_seeds

    def _can_start(self) -> bool:
        has_room = len(self._walks) < self._executor.slots
        return has_room and self._starts.has_one(self._may_start_at_random())

    def _start(self) -> Walk | None:
        vacancies = max(1, self._executor.slots - len(self._walks))
        with self._store.transaction():
            if not (start := self._starts.take(self._may_start_at_random(), vacancies)):
                return None
            nodes = _nodes(start.puzzles, 1, NO_PARENT)
            nodes["merit"] = nodes["clues"]
            level = min(float(nodes["clues"][0]), self._settings.highest_level)
            state = WalkState(start.from_seeds, level, waiting=len(nodes))
            id_ = self._journal.begin(state)
            self._journal.append(id_, state, nodes, _NONE)
        self._walks.append(self._load(id_, state))
        self._walks[-1].is_focused = start.is_focused
        return self._walks[-1]

    def _tidy(self, walk: Walk) -> None:
        """Once a walk has nothing in flight, end it if it is over, or prune it if it is large."""
        if walk.in_flight:
            return
        if not walk.tree.has_waiting or self._is_over(walk):
            self._remember_steps(walk)
            self._journal.end(walk.id)
            self._walks.remove(walk)
        elif self._is_too_large(walk):
            self._remember_steps(walk)
            walk.tree = tree = walk.tree.pruned(self._most_nodes() // 2, walk.ranks)
            walk.state.waiting = len(tree.nodes) - len(tree.stepped)
            self._journal.clear(walk.id)
            self._journal.append(walk.id, walk.state, tree.nodes, tree.stepped)

    def _is_over(self, walk: Walk) -> bool:
        """Whether it has run dry, and another walk can take its place."""
        has_heir = self._queues.plan.starts_at_random or self._starts.has_one(random_too=False)
        return has_heir and walk.has_run_dry(self._worth_found / max(self._steps, 1))

    def _is_too_large(self, walk: Walk) -> bool:
        return len(walk.tree.nodes) > self._most_nodes()

    def _most_nodes(self) -> int:
        return self._room.nodes_each(max(self._executor.slots, len(self._walks)))

    def _remember_steps(self, walk: Walk) -> None:
        keys = walk.tree.nodes["key"][walk.tree.stepped]
        self._journal.remember(fingerprints_of(keys), self._room.fingerprints)


def _nodes(puzzles: Batch, solutions: np.ndarray | int, parents: Indices | int) -> Nodes:
    nodes = np.zeros(len(puzzles), NODE)
    nodes["key"], nodes["clues"] = pack(puzzles), clue_counts(puzzles)
    nodes["solutions"], nodes["parent"] = solutions, parents
    return nodes
