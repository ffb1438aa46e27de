"""What waits in a campaign under one plan."""

from collections import Counter

from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.scores import ScoreBook
from cluehunt.campaign.store import Added, Counts
from cluehunt.campaign.walk_journal import waiting_in_walks
from cluehunt.hunt.plan import Plan
from cluehunt.moves.table import WALK, Step


class Queues:
    """The plan's steps for the puzzles that are stored now, and the frontier that feeds them."""

    def __init__(self, book: ScoreBook, plan: Plan) -> None:
        self.book = book
        self.plan = plan
        self.frontier = book.new_frontier()
        self._planned_for: tuple[set[int], set[int]] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Follow what has been stored since the last call. A better find can change the steps."""
        self.by_size, self.by_score = self.book.store.sizes(), self.book.counts()
        self._tally = {score: counts.stored for score, counts in self.by_score.items()}
        self.least_score = self.plan.least_score(self._tally)
        if (present := (set(self.by_size), set(self.by_score))) != self._planned_for:
            self._planned_for = present
            self._follow_plan()
        self.frontier.update([*self.steps, *self.walk_starts], self.by_size, self.least_score)

    def lengths(self) -> dict[Step, int]:
        """How many puzzles wait for each step, in the plan's order."""
        return {step: self._waiting(step) for step in self.steps}

    def mark_as_walked(self, finds: list[Added]) -> None:
        """A walk steps on its own finds, which it has just stored, so no other starts from them."""
        for clues, count in Counter(find.clues for find in finds).items():
            before = self.by_size.get(clues, Counts()).stored
            ids = ids_of_size(clues, before + count)[before:]
            self.frontier.pass_over(Step(WALK.move, clues), ids, self.least_score)

    def _follow_plan(self) -> None:
        """The steps depend only on which sizes and scores are stored, and those seldom change."""
        self.top_score = self.plan.top_score(self.by_score)
        self.kept_sizes = self.plan.objective.sizes_reaching(self.least_score)
        self.steps = self.plan.steps(self.by_size, self._tally)
        self.walk_starts = self.plan.walk_starts(self.by_size, self.top_score)

    def _waiting(self, step: Step) -> int:
        if step != WALK:
            return self.frontier.waiting(step)
        return waiting_in_walks(self.book.store) + sum(map(self.frontier.waiting, self.walk_starts))
