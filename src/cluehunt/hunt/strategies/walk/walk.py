"""One walk between two stretches: its tree, its level, and how much it still promises."""

import time
from dataclasses import dataclass, field, replace

from cluehunt.compute.shared_filter import Fingerprints
from cluehunt.hunt.strategies.walk.journal import WalkState
from cluehunt.moves.walk import Tree


@dataclass(eq=False)
class Walk:
    """Its methods change only memory. `WalkKeeper` stores the changes."""

    id: int
    state: WalkState
    tree: Tree
    is_focused: bool = False  # Whether it began, in this run, at puzzles of the user's focus.
    random_seed: int | None = None  # For its first puzzle, if that is drawn at random.
    is_running: bool = False  # Whether a stretch of it is in flight.
    unsaved: list[Fingerprints] = field(default_factory=list)  # Its steps since it was saved.
    saved_at: float = field(default_factory=time.monotonic)

    def advance(self, tree: Tree, level: float, steps: int, promise: float) -> None:
        """Takes in a stretch of `steps` steps, which has left the walk with the other values."""
        total = self.state.steps + steps
        self.state = WalkState(self.state.from_seeds, level, total, promise, tree.waiting)
        self.tree, self.is_running = tree, False

    def split_off(self, id_: int) -> "Walk":
        """Returns a new walk, which takes over the earlier half of the waiting puzzles."""
        self.tree, earlier = self.tree.halves()
        self.state = replace(self.state, waiting=self.tree.waiting)
        return Walk(id_, replace(self.state, waiting=earlier.waiting), earlier, self.is_focused)
