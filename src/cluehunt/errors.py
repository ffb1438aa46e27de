"""The exceptions that cluehunt raises. Each message says where, what is wrong and what to do.

A message names an argument in backticks, as Python spells it. On the command line, `cli.flags`
replaces that name with the matching option (see cli/flags.py).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class CluehuntError(Exception):
    """The base class of all of cluehunt's own errors."""


class InputError(CluehuntError, ValueError):
    """A file, a puzzle or an argument cannot be used. Nothing was changed."""


class PuzzleError(InputError):
    """One puzzle of a batch cannot be used.

    `index` is the puzzle's position in the batch, counted from 0, and `cause` is a text that says
    what is wrong with it. The message counts puzzles from 1.
    """

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(index, cause)
        self.index = index
        self.cause = cause

    def __str__(self) -> str:
        return f"puzzle {self.index + 1}: {self.cause}"


class CampaignError(InputError):
    """A directory cannot be used as a campaign, which is a stored hunt.

    It may hold no campaign, or one that is damaged, was written by a newer cluehunt, is in use by
    another process, or does not agree with the options given. `climb` also raises this error if its
    directory is in use.
    """


class SchedulerError(CluehuntError):
    """A Dask scheduler cannot be reached or was lost, or its workers cannot finish a batch."""


class UnfinishedError(CluehuntError):
    """A search is not complete, because some input puzzle passed a limit, such as that on memory.

    `cause` is a text that names the limit. `indices` lists the positions, counted from 0, of the
    inputs that were not finished, starting with an input that passed the limit. `results` holds the
    puzzles that were found, as an array of shape (n, 81).
    """

    def __init__(self, cause: str, indices: Sequence[int], results: NDArray[np.uint8]) -> None:
        super().__init__(cause, indices, results)
        self.cause = cause
        self.indices = indices
        self.results = results

    def __str__(self) -> str:
        return f"puzzle {self.indices[0] + 1}: {self.cause}"
