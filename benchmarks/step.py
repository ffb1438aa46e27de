"""The walk's step as a filter: it reads puzzles, and prints a digest of the results of their steps.

`peers.py` runs it with two builds of cluehunt, on puzzles that a real walk has stepped on.
"""

import hashlib
import sys
import tempfile

import numpy as np

import cluehunt
from cluehunt import _kernel
from cluehunt.core.batch import Batch, pack
from cluehunt.moves.near import ANY
from cluehunt.system.variant import kernel


def frontier(seconds: float) -> Batch:
    """The multis that lead a walk from the bundled 39s to its finds in that time."""
    with tempfile.TemporaryDirectory() as folder:
        cluehunt.run_hunt(folder, seconds=seconds, moves="walk", random_seed=1)
        return cluehunt.export_campaign(folder, multi=True)


def results(puzzles: Batch) -> tuple[Batch, np.ndarray]:
    """The minimal 37s, and the larger puzzles with at most 12 solutions, that the steps give."""
    wanted = np.array([0] * 37 + [1] + [12] * 44, np.uint64)
    plus = np.full(len(puzzles), ANY, np.uint8)
    (found, _, _), solutions = kernel().step(puzzles, _kernel.CancelToken(), plus, wanted, 1 << 32)
    return found, solutions


def main() -> None:
    found, solutions = results(cluehunt.canon(sys.stdin.read().split()))
    rows = sorted(zip(pack(cluehunt.canon(found)).tolist(), solutions.tolist(), strict=True))
    print(len(rows), hashlib.sha256(repr(rows).encode()).hexdigest())


if __name__ == "__main__":
    main()
