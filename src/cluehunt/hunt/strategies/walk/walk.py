"""Holds one walk in memory between two of its stretches."""

import time
from dataclasses import dataclass, field, replace

from cluehunt.compute.shared_filter import Fingerprints
from cluehunt.hunt.strategies.walk.journal import WalkState
from cluehunt.moves.walk import Tree


@dataclass(eq=False)
class Walk:
    """One walk's tree and state. Its methods change only memory, and `WalkKeeper` stores it."""

    id: int
    state: WalkState
    tree: Tree
    is_focused: bool = False  # Whether it began, in this run, at puzzles of the user's focus.
    random_seed: int | None = None  # The seed for drawing its first puzzle, if it starts at random.
    is_running: bool = False  # Whether a stretch of it is in flight.
    # The fingerprints of its steps since it was last saved.
    unsaved: list[Fingerprints] = field(default_factory=list)
    saved_at: float = field(default_factory=time.monotonic)

    def advance(self, tree: Tree, level: float, steps: int, promise: float) -> None:
        """Gives the walk its new tree, level and promise, after a stretch of `steps` steps."""
        total = self.state.steps + steps
        self.state = WalkState(self.state.from_seeds, level, total, promise, tree.waiting)
        self.tree, self.is_running = tree, False

    def split_off(self, id_: int) -> "Walk":
        """Moves the earlier half of the waiting puzzles to a new walk `id_`, and returns that."""
        self.tree, earlier = self.tree.halves()
        self.state = replace(self.state, waiting=self.tree.waiting)
        return Walk(id_, replace(self.state, waiting=earlier.waiting), earlier, self.is_focused)
