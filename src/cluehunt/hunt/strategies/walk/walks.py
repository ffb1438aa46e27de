"""All the walks of a hunt: which steps next, which is given up, and when another starts.

Each walk has its own frontier and level. They share the store, and one filter of the puzzles that
any has met, so that a walk which drifts onto old ground finds nothing there and is soon given up.
"""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.campaign.store import Row
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.compute.driver import Report, Task
from cluehunt.core.batch import Batch, Indices, clue_counts, pack, unpack
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.recorder import Recorded
from cluehunt.hunt.strategies.walk.ancestors import store_node
from cluehunt.hunt.strategies.walk.journal import NO_PARENT, NODE, Nodes, WalkJournal, WalkState
from cluehunt.hunt.strategies.walk.limits import WalkLimits
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.hunt.strategies.walk.seen import SeenFilter, fingerprints_of
from cluehunt.hunt.strategies.walk.starts import Starts, start_queues, starts_at_random
from cluehunt.hunt.strategies.walk.tree import WalkTree
from cluehunt.hunt.strategies.walk.walk import Walk
from cluehunt.hunt.strategy import HuntContext, Strategy, Urgency
from cluehunt.moves.table import Job
from cluehunt.moves.walk import WalkOutcome
from cluehunt.objectives.objective import RECORD_CLUES

_NONE: Indices = np.empty(0, np.intp)


class Walks(Strategy):
    """The walk. Another kind of walk is a subclass with its own `name` and `WalkRule`."""

    name = "walk"
    is_automatic = True
    needs_seeds = False
    memory_share = 0.25
    replaced_moves = ("near:1",)  # {-1,+any} would only take the walk's steps a second time.
    default_settings: ClassVar[WalkRule] = WalkRule()

    def __init__(self, context: HuntContext, rule: WalkRule) -> None:
        super().__init__(context, rule)
        # The walk's finds come in bursts, and the other moves get the credit for any that they
        # reach first. So its measured yield understates it, and it needs a fixed share as well.
        self.least_share = rule.least_share
        self._queues, self._store = context.queues, context.queues.store
        self._executor = context.executor
        self._limits = WalkLimits(int(context.memory * self.memory_share), context.disk)
        self._rule, self._heights = rule, rule.heights
        self._starts = Starts(context, self.name)
        self._journal = WalkJournal(self.state)
        self._seen = SeenFilter(self._limits.filter_slots)
        self._is_halted = False
        # These two totals are over all the walks that this campaign has had.
        self._steps = sum(runs for job, runs, _ in self._store.efforts() if job == self.job)
        finds = self._store.yields(self.job).items()
        self._worth_found = sum(count * self._worth(clues) for clues, count in finds)
        for fingerprints in self._journal.remembered():
            self._seen.add(fingerprints)
        # The walk that has waited longest for its turn is first.
        self._walks = [self._load(*walk) for walk in self._journal.states().items()]
        with self._store.transaction():
            self._journal.forget_all_but(self._limits.fingerprints)
            for walk in self._walks.copy():
                self._tidy(walk)

    @classmethod
    def objection(cls, plan: Plan) -> str | None:
        """The walk climbs towards many clues, so it serves objectives that score by the clues."""
        if plan.objective.score_of_size(RECORD_CLUES) != RECORD_CLUES:
            return f"the walk climbs to many clues, so a {plan.objective.name} hunt has none"
        return super().objection(plan)

    @classmethod
    def waiting(cls, queues: Queues) -> dict[Job, int]:
        states = WalkJournal(StrategyState(queues.store, cls.name)).states().values()
        starts = sum(map(queues.frontier.waiting, start_queues(queues, cls.name)))
        return {Job(cls.name): starts + sum(state.waiting for state in states)}

    @classmethod
    def merge_state(cls, ours: StrategyState, theirs: StrategyState) -> None:
        """Our walks will keep off their ground, and if we have none under way, we take theirs.

        Otherwise their walks stay with them, or two hunters who swap campaigns would both go on to
        take the same steps.
        """
        journal, other = WalkJournal(ours), WalkJournal(theirs)
        journal.take_fingerprints(other)
        if not journal.states():
            for id_, state in other.states().items():
                journal.append(journal.begin(state), state, *other.read(id_))

    @classmethod
    def audit_state(cls, state: StrategyState) -> Iterator[str]:
        journal = WalkJournal(state)
        for id_, walk in journal.states().items():
            nodes, stepped = journal.read(id_)
            if len(nodes) - len(np.unique(stepped)) != walk.waiting:
                yield f"walk {id_}: the count of its waiting puzzles differs from its journal"

    def hear(self, recorded: Recorded) -> None:
        if recorded.finds:
            self._starts.refresh()

    def urgency(self) -> Urgency:
        has_focus = self._starts.has_focus() or any(
            walk.is_focused and self._is_ready(walk) for walk in self._walks
        )
        return Urgency.FOCUSED if has_focus else Urgency.USUAL

    def next_task(self) -> Task[WalkOutcome] | None:
        if self._is_halted or not (walk := self._next_walk()):
            return None
        self._walks.sort(key=lambda other: other is walk)
        nodes = walk.tree.nodes[numbers := walk.take()]
        step = self._rule.step(walk.least_height, self._queues.least_score, self._to_twin(nodes))
        return Task(step, unpack(nodes["key"].tobytes()), numbers, partial(self._take_result, walk))

    def _next_walk(self) -> Walk | None:
        """A walk climbs best one batch at a time, so it gets a second only as a last resort."""
        # A start can fail, if all the puzzles that waited for a walk had to be passed over.
        while True:
            ready = list(filter(self._is_ready, self._walks))
            if is_focused := self.urgency() == Urgency.FOCUSED:
                ready = [walk for walk in ready if walk.is_focused]
            if idle := [walk for walk in ready if not walk.in_flight]:
                return idle[0]
            if not (self._starts.has_focus() if is_focused else self._can_start()):
                return ready[0] if ready else None
            if walk := self._start():
                return walk

    def _take_result(self, walk: Walk, report: Report[WalkOutcome]) -> None:
        walk.sizer.learn(report)
        # A step that passes the memory waits for a later run, and so do all the walks.
        self._is_halted |= len(report.refused) > 0
        # The walk needs every result, so the finds are picked out here and not on the worker.
        queues = self._queues
        candidates = queues.objective.screen(report.outcome, queues.least_score, CancelToken())
        self.context.recorder.record(
            self.job,
            report.with_outcome(candidates),
            save_progress=partial(self._advance, walk, report),
            parent_of=partial(store_node, self._store, self.name, walk.tree),
        )

    def _advance(self, walk: Walk, report: Report[WalkOutcome], finds: list[Row]) -> None:
        """Moves a walk on by one batch, in the transaction that stores the batch's finds."""
        # A walk steps on its own finds, so no other walk is to start from them.
        self.context.picker.pass_over(self.name, finds)
        nodes = self._worth_a_step(walk, report)
        worth = sum(self._worth(row.clues) for row in finds)
        self._steps += len(report.finished)
        self._worth_found += worth
        numbers = walk.advance(report.finished, nodes, worth)
        self._journal.append(walk.id, walk.state, nodes, report.finished)
        for number in numbers[nodes["clues"] >= RECORD_CLUES].tolist():
            store_node(self._store, self.name, walk.tree, number)
        self._tidy(walk)

    def _to_twin(self, nodes: Nodes) -> frozenset[bytes]:
        """Returns the keys of the nodes that are high enough to have their twins taken.

        A node that was found as a twin is left out, because all its twins were found with it.
        """
        is_high = self._heights.of(nodes["clues"], nodes["solutions"]) >= self._rule.twins_from
        return frozenset(nodes["key"][is_high & (nodes["is_twin"] == 0)].tolist())

    def _worth(self, clues: int) -> float:
        """What a find adds to a walk's promise. 39s alone are too rare to judge a walk by."""
        top = self._queues.plan.objective.plentiful_score
        return self._rule.rare_find if clues >= top else float(clues == top - 1)

    def _worth_a_step(self, walk: Walk, report: Report[WalkOutcome]) -> Nodes:
        """Returns the results that are high enough, and that no walk has met."""
        outcome = report.outcome
        nodes = _nodes(outcome.puzzles, outcome.solutions, report.task.ids[outcome.sources])
        heights = self._heights.of(nodes["clues"], nodes["solutions"])
        nodes["merit"] = heights + self._bonuses(outcome)
        nodes["born"], nodes["is_twin"] = walk.state.steps, outcome.is_twin
        nodes = nodes[heights >= walk.least_height]
        return nodes[self._seen.admit(fingerprints_of(nodes["key"]))]

    def _bonuses(self, outcome: WalkOutcome) -> NDArray[np.floating]:
        """A twin lies on fresh ground, and a puzzle that lacks a digit has more high neighbours."""
        lacks_a_digit = outcome.puzzles.max(axis=1) < 9  # Subcanon form names digits from 1 up.
        twin, digit = self._rule.twin_bonus, self._rule.digit_bonus
        bonuses: NDArray[np.floating] = twin * outcome.is_twin + digit * lacks_a_digit
        return bonuses

    def _load(self, id_: int, state: WalkState) -> Walk:
        nodes, stepped = self._journal.read(id_)
        self._seen.add(fingerprints_of(nodes["key"]))
        return Walk(id_, state, WalkTree(nodes, stepped), self._rule)

    def _is_ready(self, walk: Walk) -> bool:
        """A walk that is to be ended or pruned takes no new batch until its others have ended."""
        must_rest = walk.in_flight and (self._is_over(walk) or self._is_too_large(walk))
        return walk.tree.has_waiting and not must_rest

    def _may_start_at_random(self) -> bool:
        on_seeds = any(walk.state.from_seeds for walk in self._walks)
        return starts_at_random(self._queues.plan) and not on_seeds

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
            level = min(float(nodes["clues"][0]), self._rule.highest_level)
            state = WalkState(start.from_seeds, level, waiting=len(nodes))
            id_ = self._journal.begin(state)
            self._journal.append(id_, state, nodes, _NONE)
        self._walks.append(self._load(id_, state))
        self._walks[-1].is_focused = start.is_focused
        return self._walks[-1]

    def _tidy(self, walk: Walk) -> None:
        """Once a walk has nothing in flight, ends it if it is over, or prunes it if it is large."""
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
        """Returns whether the walk has run dry, and another walk can take its place."""
        has_heir = starts_at_random(self._queues.plan) or self._starts.has_one(random_too=False)
        return has_heir and walk.has_run_dry(self._worth_found / max(self._steps, 1))

    def _is_too_large(self, walk: Walk) -> bool:
        return len(walk.tree.nodes) > self._most_nodes()

    def _most_nodes(self) -> int:
        return self._limits.nodes_each(max(self._executor.slots, len(self._walks)))

    def _remember_steps(self, walk: Walk) -> None:
        keys = walk.tree.nodes["key"][walk.tree.stepped]
        self._journal.remember(fingerprints_of(keys))
        self._journal.forget_all_but(self._limits.fingerprints)


def _nodes(puzzles: Batch, solutions: np.ndarray | int, parents: Indices | int) -> Nodes:
    nodes = np.zeros(len(puzzles), NODE)
    nodes["key"], nodes["clues"] = pack(puzzles), clue_counts(puzzles)
    nodes["solutions"], nodes["parent"] = solutions, parents
    return nodes
