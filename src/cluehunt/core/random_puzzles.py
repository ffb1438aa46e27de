"""Random minimal puzzles with no constraint, for a hunt to start from."""

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch
from cluehunt.core.transforms import generator
from cluehunt.system.variant import kernel


def random_minimal(count: int, random_seed: int | None) -> Batch:
    """Returns `count` random minimal puzzles.

    Each starts as a random grid, whose clues are deleted in a random order unless that would add a
    solution.
    """
    return kernel().random_minimal(CancelToken(), kernel_seed(random_seed), 0, count)


def kernel_seed(random_seed: int | None) -> int:
    """Returns a 63-bit seed for the kernel from a user's seed, or a fresh seed for None."""
    return int(generator(random_seed).integers(2**63))
