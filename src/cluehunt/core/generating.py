"""Generates random minimal puzzles that pass some tests.

The attempts to make a puzzle are numbered, and each depends only on the random seed and on its
number. Threads run the attempts in ranges of a fixed length, and the results are read in order. So
a seed gives the same puzzles on any number of threads. A test that the generator cannot aim at,
such as a depth, is met by discarding the puzzles that fail it.
"""

import itertools
import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import cast

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.batch import Batch, Puzzles, join, pack
from cluehunt.core.constraints import FEWEST_CLUES, Constraint
from cluehunt.core.random_puzzles import kernel_seed
from cluehunt.core.selection import select
from cluehunt.core.symmetry import subcanon
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_parts

_HOPELESS_SECONDS = 3  # A request that gives no new puzzle for this long gets a warning.
_HOPELESS = (
    f"no new puzzle has passed the tests for {_HOPELESS_SECONDS} s, so this may never end;"
    " `cluehunt hunt` can search for rare puzzles"
)

_log = logging.getLogger("cluehunt")


@checked
def generate(
    count: int = 1,
    *,
    clues: int | Iterable[int] | None = None,
    symmetry: str | None = None,
    pattern: Puzzles | None = None,
    depth: int | None = None,
    random_seed: int | None = None,
    threads: int | None = None,
) -> Batch:
    """Returns a batch of `count` random minimal puzzles, no two of which are morphs of each other.

    Every puzzle meets each of these conditions that is given:

    - `clues` is its number of clues, or a list of the numbers that are allowed.
    - `symmetry` is visible in its pattern. It is one of the kinds that `symmetries` lists, or
      "sticks", in which the outer bands swap and so do the outer columns of each stack.
    - `pattern` has the cells that hold its clues. It is a puzzle, or 81 characters with `x` for a
      clue. If `symmetry` is given too, it is only checked that a morph of the pattern has it.
    - `depth` is its trial-and-error depth (see `rate`).

    The same `random_seed` gives the same puzzles on any number of `threads`, and a larger `count`
    gives the same puzzles first. By default the seed is fresh and all cores are used.

    The method depends on the request. None of the methods samples evenly from all minimal puzzles,
    so do not take statistics from the results.

    - With no symmetry or pattern, it takes a random grid, and deletes each clue in a random order
      unless that adds a solution. This usually gives 22 to 27 clues.
    - With a symmetry, it starts from an empty grid and adds orbits of clues (a cell with its
      images), each time the best of eight random ones. It then lists the few solutions that are
      left, and tests each last orbit that makes the puzzle unique. This usually gives 21 to 24
      clues.
    - With a pattern, it fills the pattern from a random grid, and changes one digit at a time so
      that the numbers of solutions and of spare clues tend to fall.
    - With a symmetry and `clues` that leave out 24, it draws a symmetric pattern of an allowed
      size, and fills that as it would any pattern. This serves for about 20 to 30 clues.

    Otherwise `clues` and `depth` only discard the puzzles that fail them. With a symmetry or a
    pattern, every puzzle is remembered so that no morph of it comes again.

    Raises `InputError` if the request is plainly impossible, such as 16 clues, or 26 clues with a
    quarter turn. If no new puzzle comes for three seconds, it logs a warning and keeps trying. Use
    `run_hunt` for puzzles that are too rare to come by chance, such as those with 18 or 33 clues.
    """
    request = Request(Constraint.of(symmetry, pattern), cast("list[int] | None", clues), depth)
    return join(request.batches(count, random_seed, threads))


@dataclass(frozen=True)
class Request:
    """The tests that generated puzzles must pass."""

    constraint: Constraint
    sizes: list[int] | None
    depth: int | None

    def __post_init__(self) -> None:
        if self.sizes is None or any(map(self.constraint.allows_size, self.sizes)):
            return
        if max(self.sizes, default=0) < FEWEST_CLUES:
            raise InputError(f"`clues`: no unique puzzle has fewer than {FEWEST_CLUES}")
        raise InputError(f"`clues`: no puzzle with {self.constraint} has such a number of clues")

    def batches(self, count: int, random_seed: int | None, threads: int | None) -> Iterator[Batch]:
        """Yields `count` puzzles in all, in batches as they are made. A batch may be empty."""
        seed, length = kernel_seed(random_seed), self.constraint.attempts_at_a_time(self.sizes)
        parts = (range(first, first + length) for first in itertools.count(0, length))
        seen, last_found, has_warned = set[bytes](), time.monotonic(), False
        results = map_parts(lambda part, cancel: self._passing(seed, part, cancel), parts, threads)
        with closing(results):
            while count:
                batch = self._unseen(next(results), seen)[:count]
                count -= len(batch)
                yield batch
                if len(batch):
                    last_found = time.monotonic()
                elif not has_warned and time.monotonic() - last_found > _HOPELESS_SECONDS:
                    has_warned = True
                    _log.warning(_HOPELESS)

    def _passing(self, seed: int, numbers: range, cancel: CancelToken) -> Batch:
        puzzles = self.constraint.attempts(seed, numbers, cancel, self.sizes)
        return puzzles[select(puzzles, clues=self.sizes, depth=self.depth, threads=1)]

    def _unseen(self, batch: Batch, seen: set[bytes]) -> Batch:
        """Drops the puzzles whose canonical form is in `seen`, and adds the new forms to `seen`.

        With no constraint there are about 10**25 puzzles to draw from, so repeats are not checked.
        """
        if not self.constraint:
            return batch
        keys = pack(subcanon(batch, CancelToken())).tolist()
        firsts = {key: at for at, key in reversed(list(enumerate(keys))) if key not in seen}
        seen.update(firsts)
        return batch[sorted(firsts.values())]
