"""A score that another program gave to a puzzle.

Sudoku Explainer gives three numbers, as in `ED=9.1/1.5/1.2`. They rate the hardest step of the
solution (ER), the hardest step up to the first placement (EP), and the first step (ED). Any other
rater gives one number, which takes the place of ER.
"""

from typing import NamedTuple

OUTSIDE_FIELDS = "er", "ep", "ed"
# Sudoku Explainer and its ports print these for an error, and for a puzzle that they did not solve.
EXPLAINER_FAILURE_CODES = 0.0, 20.0
# The highest ER that has been published.
_EXPLAINER_RECORD = 11.9


class OutsideScore(NamedTuple):
    """A rater's numbers. They keep the type that was printed, so 7 stays 7 and 11.0 stays 11.0."""

    er: float
    ep: float | None = None
    ed: float | None = None
    is_explainer: bool = False  # Whether the numbers are on the scale of Sudoku Explainer.

    def field(self, name: str) -> float | None:
        """Returns the number that has this name in `OUTSIDE_FIELDS`."""
        return self[OUTSIDE_FIELDS.index(name)]

    @property
    def three_numbers(self) -> tuple[float, float, float] | None:
        return None if self.ep is None or self.ed is None else (self.er, self.ep, self.ed)

    @property
    def is_failure(self) -> bool:
        return self.is_explainer and self.er in EXPLAINER_FAILURE_CODES

    @property
    def is_record(self) -> bool:
        """Returns whether `er` beats the highest published Sudoku Explainer rating."""
        return self.is_explainer and self.er > _EXPLAINER_RECORD

    def __str__(self) -> str:
        if numbers := self.three_numbers:
            return as_posted(numbers)
        return f"{'ER' if self.is_explainer else 'score'}={self.er}"


def as_posted(three_numbers: tuple[float, float, float]) -> str:
    """Formats ER, EP and ED as they are posted on the forum, such as "ED=9.1/1.5/1.2"."""
    return "ED=" + "/".join(map(str, three_numbers))
