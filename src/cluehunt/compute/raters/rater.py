"""What the rest of the program needs of an outside rater, whether it is a command or a function."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from cluehunt._kernel import CancelToken
from cluehunt.formats.rater_output import Reading

MOST_PER_RUN = 256  # Enough to hide the start of Java, and few enough for a failure to cost little.
FAILURE_CODE = "the rater gave its failure code in place of a score"
ONE_NUMBER = "the rater gave only one number, and EP and ED need all three"


class Rater(ABC):
    """Rates a list of puzzles at a time. It never raises an error for a failure, but reports it."""

    @property
    @abstractmethod
    def name(self) -> str:
        """A campaign stores this with each score, and never compares scores of different names."""

    @property
    @abstractmethod
    def seconds_per_run(self) -> float:
        """How long one call of `rate` should take in a hunt."""

    @abstractmethod
    def rate(self, puzzles: Sequence[str], cancel: CancelToken) -> Reading:
        """Rates the puzzles, which must be distinct and have one solution each."""

    def require_program(self) -> None:  # noqa: B027
        """Raises an error if the rater cannot start on this machine."""


def is_breakdown(reading: Reading) -> bool:
    """Whether the rater gave no answer for any puzzle. A failure code is an answer."""
    return not any(reading.scores) and reading.fault != FAILURE_CODE
