"""Converts between a campaign's three clocks: Unix time, the time hunted, and the work.

Finds are stamped with Unix time, but a campaign stands still between its runs, and a run may have
any number of cores. So rates are measured against the *time hunted*, which is the elapsed time
within runs, and forecasts against the *work*, which is CPU seconds. The tables `runs` and
`run_progress` give all three clocks at certain moments, and values in between are interpolated
linearly.
"""

import numpy as np

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.store import Store

_PACE_SECONDS = 300  # `Clock.pace` is the average over this much of the latest time hunted.
# Each row is one moment: its run, its kind (0 for the start, 1 for a sample of progress and 2 for
# the end), its Unix time, and the CPU seconds that the run had used by then.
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
        # `_unix`, `_hunted` and `_work` each have a value for every moment. They never decrease,
        # even if the system's clock was set back.
        self._unix = np.maximum.accumulate(times)
        self._hunted, work = (_summed_within_runs(one, run) for one in (times, cpu_seconds))
        # Work that was merged in, or done before runs were recorded, has no times. It is treated as
        # if it had all been done before the first run.
        all_work = sum(seconds for _, _, seconds in store.efforts())
        self.untimed_work: float = max(all_work - float(work[-1]), 0)
        self._work = self.untimed_work + work

    @property
    def hunted(self) -> float:
        """Returns the total length of the campaign's runs, in seconds."""
        return float(self._hunted[-1])

    @property
    def work(self) -> float:
        return float(self._work[-1])

    @property
    def start(self) -> float:
        """Returns the Unix time at which the first run began, or 0 if there are no runs."""
        return float(self._unix[0])

    @property
    def end(self) -> float:
        """Returns the Unix time up to which the campaign has hunted, or 0 if there are no runs."""
        return float(self._unix[-1])

    @property
    def pace(self) -> float:
        """Returns the recent CPU seconds for each second of hunting. Two busy cores give 2."""
        seconds = min(self.hunted, _PACE_SECONDS)
        return (self.work - self.work_at_hunted(self.hunted - seconds)) / seconds if seconds else 0

    def work_at_hunted(self, seconds: float) -> float:
        return float(np.interp(seconds, self._hunted, self._work))

    def unix_time_at_hunted(self, seconds: float) -> float:
        return float(np.interp(seconds, self._hunted, self._unix))

    def unix_time_at_work(self, cpu_seconds: float) -> float:
        return float(np.interp(cpu_seconds, self._work, self._unix))


def _summed_within_runs(values: np.ndarray, run: np.ndarray) -> np.ndarray:
    """Returns the running total of the increases in `values`, leaving out those between runs.

    `run` has the id of the run to which each value belongs.
    """
    return np.append(0, np.cumsum(np.maximum(np.diff(values), 0) * (np.diff(run) == 0)))
