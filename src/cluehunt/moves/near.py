"""The neighbourhood search: delete n clues, add up to m, and keep the minimal puzzles.

The kernel does the work that all the subsets of a parent share only once; docs/search.md
has its two methods. A 39 takes under a second at {-4}, and each clue deeper ten times as long.
"""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from math import comb
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.move import Fallback, MoveContext, Outcome
from cluehunt.core.batch import Batch, Puzzles, clue_counts, join, require_clues
from cluehunt.errors import InputError
from cluehunt.moves.hunt_move import HuntMove
from cluehunt.moves.same_pattern import SamePattern
from cluehunt.moves.search import Search
from cluehunt.moves.twins import Twins
from cluehunt.moves.wanted import USUAL_SOLUTIONS, wanted_from
from cluehunt.sets.merging import gathered
from cluehunt.sets.spill import SpillArea
from cluehunt.system.variant import kernel

if TYPE_CHECKING:
    from cluehunt._kernel import Neighbourhood

ANY = 81  # As `plus`, this is no bound at all: no puzzle can gain more clues.

_NO_ROOM_FOR_TABLE = (
    "a puzzle's table does not fit `memory`, so the solver takes over, which may be a hundred times"
    " slower; raise `memory` to avoid that"
)
_DEPTHS = re.compile(r"(\d\d?)(?:\+(\d\d?))?", re.ASCII)


class Method(IntEnum):
    """Whether the kernel searches a table of grids, or calls the solver. The results agree."""

    QUICKEST = 0
    TABLE = 1
    SOLVER = 2


class Irreducible(NamedTuple):
    """Irreducible puzzles: those with one solution, and those with several."""

    minimal: Batch
    multi: Batch


@dataclass(frozen=True)
class Near(HuntMove):
    """{-minus,+plus}; with a floor, each parent loses as many clues as take it there.

    The results are the irreducible puzzles with `min_clues` or more and `max_solutions` or fewer.
    """

    minus: int = 0
    plus: int = ANY
    floor: int | None = None
    method: Method = Method.QUICKEST
    min_clues: int = 0
    max_solutions: int = 1

    limit = "its results alone would pass the memory limit; add fewer clues, or raise `memory`"
    usage = "CLUES:DELETED (39:3), CLUES:DELETED+ADDED (18:2+1)"

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        if self.max_solutions == 1:
            return self._search(batch, context)
        if self.minus == 1 and self.method is Method.QUICKEST:
            return self._step(batch, context)
        outcome = self._search(batch, context)
        return replace(outcome, unique=kernel().count(outcome.puzzles, context.cancel, 2) == 1)

    def _step(self, batch: Batch, context: MoveContext) -> Outcome:
        plus = np.full(len(batch), self.plus, np.uint8)
        wanted = wanted_from(self.min_clues, self.max_solutions)
        finds, solutions = kernel().step(batch, context.cancel, plus, wanted, context.memory)
        return replace(context.canonical_outcome(*finds), unique=solutions == 1)

    def _search(self, batch: Batch, context: MoveContext) -> Outcome:
        wanted = wanted_from(self.min_clues, self.max_solutions)
        neighbourhood = context.workspace.get(
            lambda: kernel().Neighbourhood(self.plus, wanted, self.method, context.memory)
        )
        deleted = self._deleted(batch)
        if len(batch) > 1:
            return context.canonical_outcome(
                *neighbourhood.search_each(batch, context.cancel, deleted)
            )
        # A batch of one holds a slow parent, or ends a list, so idle threads are asked to help.
        neighbourhood.reset(batch, context.cancel, int(deleted[0]))
        outcome = _shared_search(neighbourhood, context)
        if self.method is Method.QUICKEST and neighbourhood.table_too_large():
            fallback = Fallback(replace(self, method=Method.SOLVER), _NO_ROOM_FOR_TABLE)
            return replace(outcome, fallback=fallback)
        return outcome

    @classmethod
    def read_arguments(cls, text: str, clues: int) -> str | None:
        if not (depths := _DEPTHS.fullmatch(text)):
            return None
        if not 1 <= int(depths[1]) <= clues <= 81:
            entry = f"{clues}:{text}"
            raise InputError(f"`moves`: {entry!r} must delete from 1 to all of at most 81 clues")
        return "+".join(str(int(depth)) for depth in depths.groups() if depth)

    @classmethod
    def with_arguments(cls, arguments: str) -> Self:
        minus, _, plus = arguments.partition("+")
        return cls(int(minus), min(int(plus or ANY), ANY))

    @property
    def gain(self) -> int | None:
        return None if self.plus == ANY else self.plus - self.minus

    def likely_seconds(self, clues: int) -> float:
        # Few additions go to the solver, whose time grows with each. The table's grows as the
        # parent gets sparser.
        if self.plus <= 2:
            return comb(clues, self.minus) * 1e-4 * 60.0 ** (self.plus - 1)
        return comb(clues, self.minus) * 2e-5 * 1.6 ** max(0, 36 - clues)

    def narrowed(self, clues: int, kept: range) -> "Near":
        plus = max(0, min(self.plus, kept[-1] - clues + self.minus))
        return replace(self, plus=plus, min_clues=kept.start)

    def covers(self, other: HuntMove) -> bool:
        # A deleted clue may come back, so {-2,+2} covers {-1,+1}, but {-2,+1} does not.
        if not isinstance(other, Near) or other.minus > self.minus:
            return False
        return self.gain is None or (other.gain is not None and other.gain <= self.gain)

    def waits_for(self, other: HuntMove) -> bool:
        # A twin often differs from its source in only a few clues, so a deep search finds it too.
        return self.gain is None if isinstance(other, Twins) else super().waits_for(other)

    def within_pattern(self) -> str | None:
        return f"pattern:{self.minus}x" if self.plus >= self.minus else None

    def _deleted(self, batch: Batch) -> NDArray[np.uint8]:
        if self.floor is None:
            return np.full(len(batch), self.minus, np.uint8)
        return clue_counts(batch) - np.uint8(self.floor)


def _shared_search(neighbourhood: "Neighbourhood", context: MoveContext) -> Outcome:
    """Search round one parent, on every thread that is idle."""
    context.progress = neighbourhood.progress
    context.share(neighbourhood.list)
    neighbourhood.file(context.cancel)
    context.share(neighbourhood.unite)
    puzzles, source = join(context.share(neighbourhood.search)), np.zeros(1, np.intp)
    if neighbourhood.gave_up():
        return context.outcome(puzzles[:0], source[:0], unfinished=source)
    return context.canonical_outcome(puzzles, source.repeat(len(puzzles)), unfinished=source[:0])


@checked
def near(
    puzzles: Puzzles,
    *,
    minus: int | None = None,
    plus: int | None = None,
    floor: int | None = None,
    min_clues: int = 0,
    same_pattern: bool = False,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    scheduler: DaskScheduler | None = None,
) -> Batch:
    """Every minimal puzzle at {-minus,+plus} from any of `puzzles`, sorted, in subcanon form.

    Give `minus`, or the `floor` of clues to delete down to. `plus` is unlimited by default.
    `min_clues` leaves out smaller results, and the work for them. With `same_pattern`, the results
    differ from a puzzle only in the digits of at most `minus` clues. With `in_place`, as for every
    move, they stay as they lie.
    Raises `UnfinishedError` if one puzzle's results need more than `memory` bytes.
    """
    move, area = near_move(minus, plus, floor, min_clues), SpillArea.of(memory)
    search = (same_pattern_search if same_pattern else near_search)(move, threads, area, scheduler)
    return search.placed(in_place).collect(puzzles)


@checked
def near_multi(
    puzzles: Puzzles,
    *,
    minus: int | None = None,
    plus: int | None = None,
    floor: int | None = None,
    min_clues: int = 0,
    max_solutions: int = USUAL_SOLUTIONS,
    in_place: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    scheduler: DaskScheduler | None = None,
) -> Irreducible:
    """What `near` gives, and the irreducible puzzles there with 2 to `max_solutions` solutions."""
    move = near_move(minus, plus, floor, min_clues, max_solutions)
    search = near_search(move, threads, SpillArea.of(memory), scheduler).placed(in_place)
    return Irreducible(search.collect(puzzles), gathered(search.multi))


def near_move(
    minus: int | None, plus: int | None, floor: int | None, min_clues: int, max_solutions: int = 1
) -> Near:
    """The move for the depths and the bounds that a user gave."""
    if (minus is None) == (floor is None):
        raise InputError("give either `minus` or `floor`")
    plus = ANY if plus is None else min(plus, ANY)
    return Near(minus or 0, plus, floor, min_clues=min_clues, max_solutions=max_solutions)


def near_search(
    move: Near, threads: int | None, area: SpillArea, scheduler: DaskScheduler | None = None
) -> Search:
    flag, least = ("`minus`", move.minus) if move.floor is None else ("`floor`", move.floor)
    require = partial(require_clues, least=least, need=f"{flag} {least}")
    multi = move.max_solutions > 1
    return Search(move, threads, area, require=require, multi=multi, scheduler=scheduler)


def same_pattern_search(
    move: Near, threads: int | None, area: SpillArea, scheduler: DaskScheduler | None = None
) -> Search:
    if move not in (Near(move.minus), Near(move.minus, move.minus)):
        raise InputError(
            "`same_pattern` takes `minus`, and no `floor`, `plus`, `min_clues` or `multi`"
        )
    require = partial(require_clues, least=move.minus, need=f"`minus` {move.minus}")
    return Search(SamePattern(move.minus), threads, area, require=require, scheduler=scheduler)
