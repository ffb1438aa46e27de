"""Intervals that grow as a run goes on.

Whatever the coordinator does often costs it time that it could use to feed more cores. A run that
has just begun must still answer at once, and may be over in seconds. So an interval starts short,
and grows to a twentieth of the time so far, up to a limit.
"""

import time

_INTERVALS_SO_FAR = 20


class Pace:
    """One interval, which grows from the moment when this object is made."""

    def __init__(self, longest: float) -> None:
        self._longest, self._started = longest, time.monotonic()

    def seconds(self, shortest: float) -> float:
        grown = (time.monotonic() - self._started) / _INTERVALS_SO_FAR
        return max(shortest, min(grown, self._longest))
