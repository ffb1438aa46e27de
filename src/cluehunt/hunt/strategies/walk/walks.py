"""Schedules the walks of a hunt: which runs next, which is given up, and when another starts.

A hunt runs a walk in each of the executor's slots, so it has a few more walks than threads. Each
walk has its own tree and level, and at most one stretch in flight. The walks share the store, and
one filter of the puzzles that any of them has stepped on. So a walk that drifts into a searched
region finds nothing there, and is soon given up. The filter learns a stretch's steps only once its
finds are committed, so a stretch that is lost hides nothing from later walks.

A walk that is given up goes to the reserve, and may be revived when the hunt's average has fallen.
If there is nothing to start a walk from and a core would stand idle, a walk is split in two.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.compute.driver import Report, Task
from cluehunt.compute.move import BatchFunction
from cluehunt.core.batch import Batch
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.recorder import Recorded
from cluehunt.hunt.strategies.walk.finds import record_finds, to_report
from cluehunt.hunt.strategies.walk.journal import WalkJournal, WalkState
from cluehunt.hunt.strategies.walk.keeper import WalkKeeper
from cluehunt.hunt.strategies.walk.limits import WalkLimits
from cluehunt.hunt.strategies.walk.multi_seeds import MultiSeeds
from cluehunt.hunt.strategies.walk.promise import Promises
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.hunt.strategies.walk.starts import Starts, start_queues, starts_at_random
from cluehunt.hunt.strategies.walk.walk import Walk
from cluehunt.hunt.strategy import HuntContext, Strategy, Urgency
from cluehunt.moves.table import Job
from cluehunt.moves.walk import FirstStretch, StretchResult, Tree

_FEWEST_TO_SPLIT = 8  # A walk with fewer waiting puzzles than this is not split.


class Walks(Strategy):
    """The strategy that runs walks. `Walks.by(rule)` makes its subclass for one `WalkRule`."""

    needs_seeds, starts_from_multis = False, True
    memory_share = 0.4
    longest_batch_seconds = 3
    replaced_moves = ("near:1",)  # {-1,+any} would only repeat the walk's steps.
    symmetric_rule: ClassVar[Callable[[str], WalkRule] | None] = None

    def __init__(self, context: HuntContext, rule: WalkRule) -> None:
        super().__init__(context, rule)
        # The walk's finds come in bursts, and the other moves get the credit for any that they
        # reach first. So its measured yield understates it, and it needs a fixed share as well.
        self.least_share = rule.least_share
        self._queues, self._executor, self._rule = context.queues, context.executor, rule
        self._limits = WalkLimits(int(context.memory * self.memory_share), context.disk)
        self._starts = Starts(context, self.name)
        self._keeper = WalkKeeper(context, WalkJournal(self.state), self._limits)
        # This list is kept in the order of turns: the walk that has waited longest is first.
        self._walks = self._keeper.load(self._most_nodes)
        top_size = self._queues.objective.top_score_cap
        self._promises = Promises(rule, top_size, [walk.state for walk in self._walks])
        self._stretch_seconds, self._is_halted = self._executor.batch_seconds, False

    @classmethod
    def by(
        cls, rule: type[WalkRule], symmetric: Callable[[str], WalkRule] | None = None
    ) -> type[Self]:
        """Returns a subclass that walks by `rule`, to be listed in `STRATEGIES`.

        In a campaign with a symmetry, the subclass walks by the rule that `symmetric` returns for
        that symmetry's name. Without `symmetric`, it refuses such campaigns.
        """
        fields = {"name": rule.name, "is_automatic": rule.is_automatic, "default_settings": rule()}
        name = f"{cls.__name__}By{rule.__name__}"
        return type(name, (cls,), fields | {"symmetric_rule": symmetric})

    @classmethod
    def objection(cls, plan: Plan) -> str | None:
        if plan.same_pattern:
            return super().objection(plan)
        if not plan.climbs_by_walking:
            return f"the walk climbs to many clues, so a {plan.objective.name} hunt has none"
        if plan.constraint.symmetry and not cls.symmetric_rule:
            return f"`symmetry` does not go with the move {cls.name}"
        return None

    @classmethod
    def settings_for(cls, plan: Plan) -> Any:
        if plan.constraint.symmetry and plan.climbs_by_walking and cls.symmetric_rule:
            return cls.symmetric_rule(plan.constraint.symmetry)
        return super().settings_for(plan)

    @classmethod
    def waiting(cls, queues: Queues) -> dict[Job, int]:
        state = StrategyState(queues.store, cls.name)
        walks = WalkJournal(state).states().values()
        starts = sum(map(queues.frontier.waiting, start_queues(queues, cls.name)))
        multis = sum(map(len, MultiSeeds(state).groups()))
        return {Job(cls.name): starts + multis + sum(walk.waiting for walk in walks)}

    @classmethod
    def add_multi_seeds(cls, state: StrategyState, multis: Batch) -> None:
        MultiSeeds(state).add(multis)

    @classmethod
    def merge_state(cls, ours: StrategyState, theirs: StrategyState) -> None:
        WalkJournal(ours).merge(WalkJournal(theirs))
        for multis in MultiSeeds(theirs).groups():
            MultiSeeds(ours).add(multis)

    @classmethod
    def audit_state(cls, state: StrategyState) -> Iterator[str]:
        return WalkJournal(state).faults()

    def on_commit(self, recorded: Recorded) -> None:
        if recorded.finds:
            self._starts.refresh()

    def save(self) -> None:
        self._keeper.save(self._walks)

    def urgency(self) -> Urgency:
        has_focus = self._starts.has_focus() or any(walk.is_focused for walk in self._idle())
        return Urgency.FOCUSED if has_focus else Urgency.USUAL

    def next_task(self) -> Task[StretchResult] | None:
        if self._is_halted or not (walk := self._next_walk()):
            return None
        walk.is_running = True
        self._walks.sort(key=lambda other: other is walk)
        no_puzzles, on_report = np.empty((0, 81), np.uint8), partial(self._take_result, walk)
        return Task(self._stretch_of(walk), no_puzzles, np.array([walk.id]), on_report)

    def _stretch_of(self, walk: Walk) -> BatchFunction[StretchResult]:
        stretch = self._rule.stretch(
            self._rule,
            walk.tree,
            walk.state.level,
            walk.state.steps,
            self._keeper.stepped_on,
            to_report(self._queues.least_score, self._rule.most_solutions),
            self._stretch_seconds,
            self._most_nodes(len(self._walks)),
        )
        if walk.state.steps or walk.random_seed is None:
            return stretch
        return FirstStretch(stretch, partial(self._rule.random_start, walk.random_seed))

    def _idle(self) -> list[Walk]:
        return [walk for walk in self._walks if not walk.is_running]

    def _next_walk(self) -> Walk | None:
        """Returns the walk that should take the next stretch, or None if no walk can.

        It revives or starts a walk if none is idle and a slot is free, or if the user's focus has
        no idle walk of its own.
        """
        while True:
            is_focused = self.urgency() == Urgency.FOCUSED
            if idle := [walk for walk in self._idle() if walk.is_focused or not is_focused]:
                return idle[0]
            if not is_focused and len(self._walks) >= self._executor.slots:
                return None
            if not is_focused and self._should_revive():
                self._walks.append(self._keeper.revive())
            elif not self._has_a_start():
                return None
            elif walk := self._start():  # This is None if all the waiting puzzles were skipped.
                self._walks.append(walk)

    def _may_start_at_random(self) -> bool:
        on_seeds = any(walk.state.from_seeds for walk in self._walks)
        return starts_at_random(self._queues.plan) and not on_seeds

    def _has_a_start(self) -> bool:
        return self._starts.has_one(self._may_start_at_random())

    def _should_revive(self) -> bool:
        """Returns whether to revive the best walk of the reserve.

        In a hunt with random starts, that walk is revived in place of a random start if its promise
        beats the hunt's average. In any other hunt, it is revived only when there is nothing else
        to start from.
        """
        if not (best := self._keeper.best_in_reserve()):
            return False
        if not starts_at_random(self._queues.plan):
            return not self._has_a_start()
        return self._may_start_at_random() and self._promises.is_worth_reviving(best)

    def _start(self) -> Walk | None:
        vacancies = max(1, self._executor.slots - len(self._walks))
        with self._queues.store.transaction():
            if not (start := self._starts.take(self._may_start_at_random(), vacancies)):
                return None
            tree = Tree.of_roots(start.puzzles)
            state = WalkState(start.from_seeds, self._rule.first_level(tree), waiting=tree.waiting)
            walk = self._keeper.begin(state, tree)
        walk.is_focused, walk.random_seed = start.is_focused, start.random_seed
        return walk

    def _take_result(self, walk: Walk, report: Report[StretchResult]) -> None:
        finds, tree = record_finds(self.context, self.job, report)
        self._stretch_seconds = report.best_seconds
        # The driver reruns a stretch that ran out of memory, alone. If that fails too, the stretch
        # is refused, and all the walks stop until a later run.
        self._is_halted |= len(report.refused) > 0
        if not len(report.finished):
            return
        # The walk advances only now that its finds are committed, as it may be saved at any time.
        result, steps = report.outcome, len(report.outcome.fingerprints)
        promise = self._promises.learn(walk.state, [row.clues for row in finds], steps)
        walk.advance(tree, result.level, steps, promise)
        self._keeper.note(walk, result.fingerprints)
        if not walk.tree.waiting or self._should_give_up(walk):
            self._walks.remove(walk)
            self._keeper.end(walk)
        elif self._should_split(walk):
            self._walks.append(self._keeper.split(walk))

    def _should_give_up(self, walk: Walk) -> bool:
        """Returns whether `walk` finds too little, and another walk could start in its place."""
        has_replacement = starts_at_random(self._queues.plan) or self._starts.has_one(
            random_too=False
        )
        return has_replacement and self._promises.has_run_dry(walk.state)

    def _should_split(self, walk: Walk) -> bool:
        """Returns whether to split `walk` in two.

        A walk is split if cores would otherwise stand idle, or would work outside the user's focus.
        """
        peers = [other for other in self._walks if other.is_focused or not walk.is_focused]
        if len(peers) >= self._executor.slots or walk.tree.waiting < _FEWEST_TO_SPLIT:
            return False
        return not (self._starts.has_focus() if walk.is_focused else self._has_a_start())

    def _most_nodes(self, walks: int) -> int:
        each = self._limits.nodes_each(max(self._executor.slots, walks))
        return min(each, int(self._rule.most_nodes))
