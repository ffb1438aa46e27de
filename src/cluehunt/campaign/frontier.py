"""The puzzles that still wait for each step. Queues are not stored: they are what is not done."""

from cluehunt.campaign.store import Store, ids_of_size
from cluehunt.compute.driver import BatchSizer
from cluehunt.hunt.plan import Plan, Step


class Queue:
    """Ranges of ids. The newest go first, which keeps a hunt in the region that is yielding."""

    def __init__(self, step: Step, done: list[range]) -> None:
        self.step = step
        self.sizer = BatchSizer()
        self._gaps: list[range] = []
        self._end = ids_of_size(step.clues).start
        for ids in done:
            self._extend(ids.start)
            self._end = max(self._end, ids.stop)

    def __len__(self) -> int:
        return sum(map(len, self._gaps))

    def __bool__(self) -> bool:
        return bool(self._gaps)

    def grow(self, stored: int) -> None:
        self._extend(ids_of_size(self.step.clues, stored).stop)

    def take(self) -> range:
        """The next batch."""
        gap = self._gaps.pop()
        if rest := gap[: -self.sizer.size]:
            self._gaps.append(rest)
        return gap[-self.sizer.size :]

    def _extend(self, stop: int) -> None:
        if stop > self._end:
            joined = self._gaps and self._gaps[-1].stop == self._end
            self._gaps.append(range(self._gaps.pop().start if joined else self._end, stop))
            self._end = stop


class Queues:
    """A plan's queues, in its order."""

    def __init__(self, store: Store, plan: Plan) -> None:
        self._store = store
        self.plan = plan
        self._all: dict[Step, Queue] = {}
        self.refresh()

    def refresh(self) -> None:
        """Take in what has been stored since the last call."""
        self.sizes = {clues: size for clues, size in self._store.sizes().items() if size.stored}
        worst = self.plan.worst_kept(self.sizes)
        self.kept = self.plan.goal.down_to(worst)
        self.least_merit = self.plan.goal.merit(worst)
        self.ordered = [self._queue(step) for step in self.plan.steps(self.sizes)]
        for queue in self.ordered:
            if size := self.sizes.get(queue.step.clues):
                queue.grow(size.stored)

    def lengths(self) -> dict[str, int]:
        return {str(queue.step): len(queue) for queue in self.ordered}

    def _queue(self, step: Step) -> Queue:
        # Within a hunt `least_merit` can only rise, so what was done stays done.
        if step not in self._all:
            self._all[step] = Queue(step, self._store.done(*step, self.least_merit))
        return self._all[step]
