"""The neighbourhood search {-n,+m}: delete n clues, add up to m, and keep the minimal puzzles.

The subsets of one input puzzle, the parent, have most of their work in common, and the kernel does
that work only once; docs/how-it-works/searches.md has its two methods. A puzzle with 39 clues takes
under a second at {-4}, and each further deleted clue makes that ten times as long.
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

ANY = 81  # The value of `plus` that sets no bound, since no puzzle can gain more clues than this.

_NO_ROOM_FOR_TABLE = (
    "a puzzle's table does not fit `memory`, so the solver takes over, which may be a hundred times"
    " slower; raise `memory` to avoid that"
)
_DEPTHS = re.compile(r"(\d\d?)(?:\+(\d\d?))?", re.ASCII)


class Method(IntEnum):
    """Whether the kernel searches a table of grids or calls the solver. The results are the same.

    `QUICKEST` lets the kernel choose for each puzzle, by the rule that `near` describes.
    """

    QUICKEST = 0
    TABLE = 1
    SOLVER = 2


class Irreducible(NamedTuple):
    """The results of `near_multi` or `plus_multi`, as two batches of puzzles with no spare clue.

    `minimal` holds the puzzles with one solution, and `multi` holds those with several.
    """

    minimal: Batch
    multi: Batch


@dataclass(frozen=True)
class Near(HuntMove):
    """The move that deletes `minus` clues and adds up to `plus`.

    If `floor` is set, it deletes clues until `floor` are left instead. The results have no spare
    clue, at least `min_clues` clues, and from 1 to `max_solutions` solutions.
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
        """Runs {-1,+plus} by the walk's step, which also counts the solutions of each result."""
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
        # A batch of one usually holds a slow puzzle or the last of a list, so idle threads help.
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
        # With few added clues the solver method usually runs, and its time grows with each of them.
        # Otherwise the table method runs, and its time grows as the puzzle has fewer clues.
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
        # A twin often differs from its source in only a few clues, so a search that adds any number
        # of clues finds it too.
        return self.gain is None if isinstance(other, Twins) else super().waits_for(other)

    def within_pattern(self) -> str | None:
        return f"pattern:{self.minus}x" if self.plus >= self.minus else None

    def _deleted(self, batch: Batch) -> NDArray[np.uint8]:
        if self.floor is None:
            return np.full(len(batch), self.minus, np.uint8)
        return clue_counts(batch) - np.uint8(self.floor)


def _shared_search(neighbourhood: "Neighbourhood", context: MoveContext) -> Outcome:
    """Searches round the one parent that `neighbourhood` was reset to, helped by idle threads."""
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
    """Returns every minimal puzzle made by deleting `minus` clues and adding up to `plus`.

    `puzzles` is one puzzle or many, as `as_batch` takes them. Give either `minus`, or `floor` to
    delete clues from each puzzle until that many are left. A deleted clue may be added again, so an
    input can be among the results. `plus` is unlimited by default. Always give it for puzzles with
    few clues, which have far too many neighbours to list. `min_clues` leaves out smaller results,
    and saves the work for them.

    With `same_pattern`, the clues stay in their cells, and at most `minus` of them change their
    digits. Do not give `floor`, `plus` or `min_clues` with it.

    The result is a sorted batch of shape (n, 81) without repeats, in subcanon form (see `canon`).
    With `in_place`, the results are not canonicalised: each keeps the layout and the digits of its
    input, so several may be morphs of one puzzle.

    `threads` defaults to all cores. `memory` limits the working memory, in bytes or as text such as
    "500M", and defaults to half of what the process may use. With a `DaskScheduler` as `scheduler`,
    the search runs on its workers.

    There are two methods, which give the same results. The table method makes one table of the
    grids that nearly agree with the input, and uses it for every set of deleted clues. The solver
    method searches each set by itself, in almost no memory. The table is used if deleting leaves at
    least this many clues:

        `plus`        0    1    2    3    more
        clues left   34   33   30   27   23

    The solver is used otherwise. It is also used if the input has over 47 clues, or if at most one
    clue is deleted or added in all. If a table does not fit `memory`, the solver takes over and a
    warning is logged, because that may be a hundred times slower.

    Raises `InputError` if the arguments conflict, and `PuzzleError` if a puzzle is malformed, has
    clues that clash, or has fewer clues than `minus` or `floor`. Raises `UnfinishedError`, which
    holds the results so far, if one puzzle's results do not fit `memory`. Raises `SchedulerError`
    if the scheduler cannot be reached or is lost.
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
    """Searches as `near` does, and also keeps the puzzles with several solutions and no spare clue.

    Returns an `Irreducible` pair of batches. Its `minimal` is what `near` returns, and its `multi`
    has the puzzles with 2 to `max_solutions` solutions. The other arguments, the order and form of
    the results, and the errors are those of `near`.

    The table method cannot find puzzles with several solutions, so the solver method is used. The
    exception is `minus=1` on a puzzle with many clues, which uses the search that the walk of a
    hunt uses for its steps.
    """
    move = near_move(minus, plus, floor, min_clues, max_solutions)
    search = near_search(move, threads, SpillArea.of(memory), scheduler).placed(in_place)
    return Irreducible(search.collect(puzzles), gathered(search.multi))


def near_move(
    minus: int | None, plus: int | None, floor: int | None, min_clues: int, max_solutions: int = 1
) -> Near:
    """Returns the `Near` move for a user's arguments, which must give `minus` or `floor`."""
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
