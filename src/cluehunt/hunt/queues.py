"""Tracks which jobs a plan has for a campaign, and which stored puzzles wait for each job."""

from collections.abc import Iterable

from cluehunt.campaign.store import Store
from cluehunt.hunt.plan import Plan
from cluehunt.moves.table import Job


class Queues:
    """The plan's `jobs` for the puzzles that are stored now, and the `frontier` that feeds them.

    It also caches the campaign's counts (`by_size`, `by_score`) and what follows from them
    (`top_score`, `least_score`, `kept_sizes`). `refresh` updates all of these.
    """

    def __init__(self, store: Store, plan: Plan, *, only_counts: bool = False) -> None:
        """With `only_counts`, it is quicker and writes nothing, but cannot hand out puzzles."""
        self.store, self.plan, self.objective = store, plan, plan.objective
        self.frontier = plan.objective.new_frontier(store)
        self.frontier.only_counts = only_counts
        self._planned_for: tuple[set[int], set[int]] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Catches up with newly stored puzzles. A better find can change the jobs."""
        self.by_size, self.by_score = self.store.sizes(), self.plan.score_counts(self.store)
        families = {score: counts.stored for score, counts in self.by_score.items()}
        self.least_score = self.plan.least_score(families)
        # The jobs depend only on which sizes and scores are stored, and those seldom change.
        if (present := (set(self.by_size), set(self.by_score))) != self._planned_for:
            self._planned_for = present
            self.top_score = self.plan.top_score(self.by_score)
            self.kept_sizes = self.objective.sizes_reaching(self.least_score)
            self.jobs = self.plan.jobs(self.by_size, families)
        self.track(self.jobs)

    def track(self, jobs: Iterable[Job]) -> None:
        """Updates the frontier's queues for `jobs`, which need not be among the plan's jobs."""
        self.frontier.update(jobs, self.by_size, self.least_score)
