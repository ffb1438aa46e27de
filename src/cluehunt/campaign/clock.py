"""The three clocks of a campaign: Unix time, the time that it has hunted, and its work.

Finds are stamped with Unix time, but a campaign stands still between its runs, and a run may have
any number of cores. So rates go by the time hunted, and forecasts by the *work*, which is CPU
seconds. The tables `runs` and `run_progress` give all three clocks at some moments, and between two
of those the pace is taken to be steady.
"""

import numpy as np

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.store import Store

_PACE_SECONDS = 300  # The present pace is the average over this much of the time hunted.
_MOMENTS = """
    SELECT id, 0, began, 0 FROM runs
    UNION ALL SELECT run, 1, time, cpu_seconds FROM run_progress
    UNION ALL SELECT id, 2, coalesce(ended, active), cpu_seconds FROM runs
    ORDER BY 1, 2, 4, 3"""


class Clock:
    """The clocks of an open campaign. `now` is the Unix time if a hunt is running, or else None."""

    def __init__(self, store: Store, now: float | None) -> None:
        with as_damage("its runs cannot be read"):
            moments = np.asarray_chkfinite(store.sql(_MOMENTS).fetchall() or [(0,) * 4], float)
        run, _, times, cpu_seconds = moments.T
        if now is not None:
            times[-1] = now
        # Each array has a value for each moment, and never falls, even if the system's clock did.
        self._unix = np.maximum.accumulate(times)
        self._hunted, work = (_summed_within_runs(one, run) for one in (times, cpu_seconds))
        # Work that was merged in, or done before runs were recorded, counts as the earliest.
        all_work = sum(seconds for _, _, seconds in store.efforts())
        self.untimed_work: float = max(all_work - float(work[-1]), 0)
        self._work = self.untimed_work + work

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
        return (self.work - self.work_at_hunted(self.hunted - seconds)) / seconds if seconds else 0

    def work_at_hunted(self, seconds: float) -> float:
        return float(np.interp(seconds, self._hunted, self._work))

    def unix_time_at_hunted(self, seconds: float) -> float:
        return float(np.interp(seconds, self._hunted, self._unix))

    def unix_time_at_work(self, cpu_seconds: float) -> float:
        return float(np.interp(cpu_seconds, self._work, self._unix))


def _summed_within_runs(values: np.ndarray, run: np.ndarray) -> np.ndarray:
    """Adds up the rises from each moment to the next of the same run."""
    return np.append(0, np.cumsum(np.maximum(np.diff(values), 0) * (np.diff(run) == 0)))
