"""When to print progress where there is no terminal to redraw."""

import time

_FIRST_LINE_SECONDS = 5
_SHORTEST_SILENCE = 10
_LONGEST_SILENCE = 600


class LineTimer:
    """Lines come ever more seldom, so that the log of a long run stays short."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._due: float = _FIRST_LINE_SECONDS

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def take_turn(self) -> bool:
        """Whether a line is due. If so, the next one is not."""
        if (seconds := self.seconds) < self._due:
            return False
        self._due = seconds + min(max(_SHORTEST_SILENCE, seconds / 4), _LONGEST_SILENCE)
        return True
