"""Time intervals that grow as a run goes on, such as the time between two saves.

One thread coordinates a hunt, and the less often it commits, saves and shows progress, the more
cores it can keep busy. But a run that has just begun must respond at once, and may be over in
seconds. So an interval starts short, and grows as a twentieth of the time so far, up to a limit.
"""

import time

_INTERVALS_SO_FAR = 20


class GrowingInterval:
    """An interval that grows from the moment when this object is made, up to `longest` seconds."""

    def __init__(self, longest: float) -> None:
        self._longest, self._started = longest, time.monotonic()

    def seconds(self, shortest: float) -> float:
        """Returns the interval's present length, or `shortest` if that is longer."""
        grown = (time.monotonic() - self._started) / _INTERVALS_SO_FAR
        return max(shortest, min(grown, self._longest))
