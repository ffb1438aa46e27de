"""The interface that is common to both kinds of outside rater: commands and Python functions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from cluehunt._kernel import CancelToken
from cluehunt.formats.rater_output import Reading

# The most puzzles in one run of a rater. That is enough to make Java's start-up time unimportant,
# and few enough that a failed run loses little.
MOST_PER_RUN = 256
FAILURE_CODE = "the rater gave its failure code in place of a score"
ONE_NUMBER = "the rater gave only one number, and EP and ED need all three"


class Rater(ABC):
    """Rates a list of puzzles at a time. A failed run is reported in its `Reading`, not raised."""

    @property
    @abstractmethod
    def name(self) -> str:
        """Returns the name that a campaign stores with each score.

        Scores that have different names are never compared with each other.
        """

    @property
    @abstractmethod
    def seconds_per_run(self) -> float:
        """Returns how long one call of `rate` should take. A hunt sizes its batches by this."""

    @abstractmethod
    def rate(self, puzzles: Sequence[str], cancel: CancelToken) -> Reading:
        """Returns a score or None for each of `puzzles`, with the reason for any missing score.

        The puzzles must be distinct, and must have exactly one solution each.
        """

    def require_program(self) -> None:  # noqa: B027
        """Raises `InputError` if the rater cannot start on this machine."""


def is_breakdown(reading: Reading) -> bool:
    """Returns whether a run gave no answer for any puzzle. A failure code counts as an answer."""
    return not any(reading.scores) and reading.fault != FAILURE_CODE
