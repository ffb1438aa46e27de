"""Random minimal puzzles with no constraint, for a hunt to start from."""

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch
from cluehunt.core.transforms import generator
from cluehunt.system.variant import kernel


def random_minimal(count: int, random_seed: int | None) -> Batch:
    """From random grids, delete each clue in a random order unless that adds a solution."""
    return kernel().random_minimal(CancelToken(), kernel_seed(random_seed), 0, count)


def kernel_seed(random_seed: int | None) -> int:
    """Turns a user's seed of any size, or None for a fresh one, into one that the kernel takes."""
    return int(generator(random_seed).integers(2**63))
