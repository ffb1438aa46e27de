"""Generates random minimal puzzles that pass some tests.

The attempts are numbered, and each depends only on the random seed and on its number. Threads make
them in parts of a fixed length, and the parts are taken in order. So a seed gives the same puzzles
at any number of threads. What the constraint cannot aim at, such as a depth, is left to chance.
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
    """`count` random minimal puzzles, of which no two are morphs of each other.

    Each has one of those numbers of `clues` and that `depth`, and lies so that the `symmetry` or
    the `pattern` shows. The same `random_seed` gives the same puzzles on any number of threads. A
    request that looks hopeless logs a warning, and goes on; `run_hunt` is for rare puzzles.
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
        """Yields the puzzles as they come. A batch may be empty."""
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
        """With no constraint there are about 10**25 puzzles to draw, so none is remembered."""
        if not self.constraint:
            return batch
        keys = pack(subcanon(batch, CancelToken())).tolist()
        firsts = {key: at for at, key in reversed(list(enumerate(keys))) if key not in seen}
        seen.update(firsts)
        return batch[sorted(firsts.values())]
