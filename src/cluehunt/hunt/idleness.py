"""Notices when a hunt has gone for some time without a new find of a top size or score."""

import math
import time

from cluehunt.campaign.store import Store
from cluehunt.hunt.recorder import Recorded
from cluehunt.objectives.objective import Objective


class IdleTimer:
    """A timer that runs out after `seconds`, or never if `seconds` is None.

    Each new find of a top size or of the top score restarts it. A find that a list holds does not.
    """

    def __init__(self, store: Store, objective: Objective, seconds: float | None) -> None:
        self._store, self._objective = store, objective
        self._seconds = math.inf if seconds is None else seconds
        self._top_finds = self._count_top_finds()
        self._deadline = time.monotonic() + self._seconds

    @property
    def has_run_out(self) -> bool:
        return time.monotonic() >= self._deadline

    def on_commit(self, recorded: Recorded) -> None:
        """Restarts the timer if this commit has raised the count of new finds in a top tier."""
        if recorded.finds and self._seconds < math.inf:
            before, self._top_finds = self._top_finds, self._count_top_finds()
            if any(new > before.get(key, 0) for key, new in self._top_finds.items()):
                self._deadline = time.monotonic() + self._seconds

    def _count_top_finds(self) -> dict[float, int]:
        return {tier.key: tier.new for tier in self._objective.tiers(self._store) if tier.is_top}
