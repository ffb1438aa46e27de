"""What waits in a campaign under one plan."""

from cluehunt.campaign.scores import ScoreBook
from cluehunt.hunt.plan import Plan
from cluehunt.moves.table import Step


class Queues:
    """The plan's steps for the puzzles that are stored now, and the frontier that feeds them."""

    def __init__(self, book: ScoreBook, plan: Plan) -> None:
        self.book = book
        self.plan = plan
        self.frontier = book.new_frontier()
        self.refresh()

    def refresh(self) -> None:
        """Follow what has been stored since the last call. A better find can change the steps."""
        self.by_size, self.by_score = self.book.store.sizes(), self.book.counts()
        self.least_score = self.plan.least_score(self.by_score)
        self.kept_sizes = self.plan.objective.sizes_reaching(self.least_score)
        self._steps = self.plan.steps(self.by_size, self.by_score)
        self.frontier.update(self._steps, self.by_size, self.least_score)

    def lengths(self) -> dict[Step, int]:
        """How many puzzles wait for each step, in the plan's order."""
        return {step: self.frontier.waiting(step) for step in self._steps}
