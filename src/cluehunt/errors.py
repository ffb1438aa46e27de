"""What cluehunt raises. Each message names the place, the cause and the cure.

A message names an argument in backticks, as Python spells it. `cli.flags` turns that into a flag.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class CluehuntError(Exception):
    """The base of all errors of this package."""


class InputError(CluehuntError, ValueError):
    """A file, a puzzle or an argument cannot be used. Nothing was changed."""


class PuzzleError(InputError):
    """The puzzle at `index` of a batch cannot be used, because of `cause`."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(index, cause)
        self.index = index
        self.cause = cause

    def __str__(self) -> str:
        return f"puzzle {self.index + 1}: {self.cause}"


class CampaignError(InputError):
    """A directory is not a campaign that can be used now: it may be damaged, too new, or busy."""


class SchedulerError(CluehuntError):
    """A Dask scheduler cannot be reached or was lost, or its workers cannot finish a batch."""


class UnfinishedError(CluehuntError):
    """A search is not complete, because some of its inputs passed a limit.

    `indices` says which inputs, `cause` says why, and `results` holds what was found.
    """

    def __init__(self, cause: str, indices: Sequence[int], results: NDArray[np.uint8]) -> None:
        super().__init__(cause, indices, results)
        self.cause = cause
        self.indices = indices
        self.results = results

    def __str__(self) -> str:
        return f"puzzle {self.indices[0] + 1}: {self.cause}"
