"""The three clocks of a campaign: Unix time, the time that it has hunted, and its work.

Finds are stamped with Unix time, but a campaign stands still between its runs, and a run may have
any number of cores. So rates go by the time hunted, and forecasts by the *work*, which is CPU
seconds. The table `runs` gives all three clocks at each end of each run. In between, a run is taken
to work at a steady pace.
"""

import numpy as np

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.store import Store

_PACE_SECONDS = 300  # The present pace is the average over this much of the time hunted.


class Clock:
    """The clocks of an open campaign. `now` is the Unix time if a hunt is running, or else None."""

    def __init__(self, store: Store, now: float | None) -> None:
        query = "SELECT began, coalesce(ended, active), cpu_seconds FROM runs ORDER BY id"
        with as_damage("its runs cannot be read"):
            runs = np.array(store.sql(query).fetchall() or [(0, 0, 0)], float)
            began, ended, cpu_seconds = np.asarray_chkfinite(runs).T
        if now is not None:
            ended[-1] = now
        # Each array has a value for the start and for the end of each run, and never falls, even
        # if the system's clock was set back.
        self._unix = np.maximum.accumulate(np.column_stack([began, ended]).ravel())
        self._hunted = _at_both_ends(np.maximum(ended - began, 0))
        # Work that was merged in, or done before runs were recorded, counts as the earliest.
        all_work = sum(seconds for _, _, seconds in store.efforts())
        self.untimed_work: float = max(all_work - float(cpu_seconds.sum()), 0)
        self._work = self.untimed_work + _at_both_ends(cpu_seconds)

    @property
    def hunted(self) -> float:
        """The seconds for which its runs have lasted, all together."""
        return float(self._hunted[-1])

    @property
    def work(self) -> float:
        return float(self._work[-1])

    @property
    def start(self) -> float:
        """The Unix time at which its first run began, or 0 if it has no runs."""
        return float(self._unix[0])

    @property
    def end(self) -> float:
        """The Unix time up to which it has hunted, or 0 if it has no runs."""
        return float(self._unix[-1])

    @property
    def pace(self) -> float:
        """How much work it has lately done in each second of hunting. Two busy cores give 2."""
        seconds = min(self.hunted, _PACE_SECONDS)
        before = float(np.interp(self.hunted - seconds, self._hunted, self._work))
        return (self.work - before) / seconds if seconds else 0

    def unix_time_at_hunted(self, seconds: float) -> float:
        return float(np.interp(seconds, self._hunted, self._unix))

    def unix_time_at_work(self, cpu_seconds: float) -> float:
        return float(np.interp(cpu_seconds, self._work, self._unix))


def _at_both_ends(amounts: np.ndarray) -> np.ndarray:
    """Returns the running total before and after each amount: 2, 3 give 0, 2, 2, 5."""
    after = np.cumsum(amounts)
    return np.column_stack([np.append(0, after[:-1]), after]).ravel()
