"""The move that keeps the clues in their cells, and changes the digits of a few of them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import comb
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import BYTES_PER_RESULT, CancelToken
from cluehunt.compute.move import MoveContext, Outcome
from cluehunt.core.batch import Batch, join
from cluehunt.errors import InputError
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.system.variant import kernel

_Finds: TypeAlias = tuple[Batch, NDArray[Any], NDArray[Any]]

_PARTS_PER_THREAD = 16
_CHANGES = re.compile(r"(\d\d?)x", re.ASCII)


@dataclass(frozen=True)
class SamePattern(HuntMove):
    """The move that changes the digits of up to `changed` clues, and keeps the minimal puzzles."""

    changed: int = 1

    limit = "its results alone would pass the memory limit; change fewer clues, or raise `memory`"
    usage = "CLUES:CHANGEDx (22:3x)"
    keeps_pattern = True

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        return shared_outcome(
            lambda stop, *rest: kernel().change(batch, stop, self.changed, *rest), batch, context
        )

    @classmethod
    def read_arguments(cls, text: str, clues: int) -> str | None:
        if not (match := _CHANGES.fullmatch(text)):
            return None
        if not 1 <= int(match[1]) <= clues <= 81:
            entry = f"{clues}:{text}"
            raise InputError(f"`moves`: {entry!r} must change from 1 to all of at most 81 clues")
        return f"{int(match[1])}x"

    @classmethod
    def with_arguments(cls, arguments: str) -> Self:
        return cls(int(arguments.removesuffix("x")))

    def likely_seconds(self, clues: int) -> float:
        # The sparser the puzzle, the more digits fit each cell.
        return comb(clues, self.changed) * 2e-6 * max(1, 90 / max(clues, 17) - 1) ** self.changed

    def covers(self, other: HuntMove) -> bool:
        return isinstance(other, SamePattern) and other.changed <= self.changed


def shared_outcome(
    search: Callable[[CancelToken, int, int, int], _Finds], batch: Batch, context: MoveContext
) -> Outcome:
    """Runs a kernel search over `batch`. If the batch is one puzzle, idle threads share the work.

    `search(cancel, part, parts, memory)` must divide the work into `parts` parts, do only the part
    numbered `part` within `memory` bytes, and return the kernel's finds.
    """
    if len(batch) > 1 or not context.spare_threads:
        return context.canonical_outcome(*search(context.cancel, 0, 1, context.memory))
    threads, source = context.spare_threads + 1, np.zeros(1, np.intp)
    parts = _PARTS_PER_THREAD * threads
    tickets, found = iter(range(parts)), list[_Finds]()

    def is_too_much() -> bool:
        held = sum(len(puzzles) for puzzles, _, _ in found) * BYTES_PER_RESULT
        return held > context.memory or any(len(left) for _, _, left in found)

    def stage(cancel: CancelToken) -> None:
        for part in tickets:
            if not is_too_much():
                found.append(search(cancel, part, parts, context.memory // threads))

    context.share(stage)
    if is_too_much():
        return context.outcome(batch[:0], source[:0], unfinished=source)
    puzzles = join(puzzles for puzzles, _, _ in found)
    return context.canonical_outcome(puzzles, source.repeat(len(puzzles)), source[:0])
