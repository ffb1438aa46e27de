"""The walk's step as a filter: it reads puzzles, and prints a digest of the results of their steps.

`peers.py` runs it with two builds of cluehunt, on puzzles that a real walk has stepped on.
"""

import hashlib
import sys
import tempfile
from unittest import mock

import numpy as np

import cluehunt
from cluehunt import _kernel
from cluehunt.core.batch import Batch, join, pack
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.moves.near import ANY
from cluehunt.moves.walk import WalkStep
from cluehunt.system.variant import kernel


def frontier(seconds: float) -> Batch:
    """The puzzles that a walk from the bundled 39s steps on in that time."""
    spy = mock.patch.object(WalkStep, "__call__", autospec=True, side_effect=WalkStep.__call__)
    with tempfile.TemporaryDirectory() as folder, spy as step:
        cluehunt.run_hunt(folder, seconds=seconds, moves="walk", random_seed=1)
    return join([call.args[1] for call in step.call_args_list])


def results(puzzles: Batch) -> tuple[Batch, np.ndarray]:
    """What the steps from the puzzles give, and the number of solutions of each."""
    rule = WalkRule()
    wanted = rule.heights.wanted(rule.highest_level - rule.margin)
    plus = np.full(len(puzzles), ANY, np.uint8)
    (found, _, _), solutions = kernel().step(puzzles, _kernel.CancelToken(), plus, wanted, 1 << 32)
    return found, solutions


def main() -> None:
    found, solutions = results(cluehunt.canon(sys.stdin.read().split()))
    rows = sorted(zip(pack(cluehunt.canon(found)).tolist(), solutions.tolist(), strict=True))
    print(len(rows), hashlib.sha256(repr(rows).encode()).hexdigest())


if __name__ == "__main__":
    main()
