"""How a list is cut into batches, on an executor whose costs are known."""

from concurrent.futures import Future

import numpy as np

from cluehunt.compute.move import Outcome
from cluehunt.compute.sweep import Sweep
from cluehunt.moves.twins import Twins


class Steady:
    """It finds nothing, and 256 puzzles take as long as a batch should."""

    slots, batch_seconds, isolates = 4, 1.0, False

    def __init__(self):
        self.sizes = []

    def submit(self, move, batch, *, alone=False):
        self.sizes.append(len(batch))
        none, future = np.empty(0, np.intp), Future()
        nothing = {"puzzles": batch[:0], "sources": none, "unique": none.astype(bool)}
        future.set_result(Outcome(none, len(batch) / 256, **nothing))
        return future


def test_batches_shrink_at_the_end_of_a_list_but_not_to_nothing():
    executor, puzzles = Steady(), np.zeros((5000, 81), np.uint8)
    steps = Sweep(Twins(), [puzzles], len(puzzles), executor, memory=1 << 30).run()
    assert sum(len(step.finished) for step in steps) == sum(executor.sizes) == 5000
    *ending, _remainder = executor.sizes[executor.sizes.index(256) :]
    assert ending == sorted(ending, reverse=True)
    assert ending[-1] == 32
