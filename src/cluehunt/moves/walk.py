"""Runs a stretch of a walk: the steps that a worker takes as one task, until its time is up.

Minimal puzzles with many clues lie far apart. Puzzles with no spare clue and a few solutions,
called multis, are over a hundred times as many, and connect them by steps that delete one clue. A
walk is a best-first search through both kinds. A stretch takes the walk's tree of puzzles, and
returns the new tree with the finds. It keeps no state, so it can run on any worker, and can run
again.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.compute.move import BatchResult, MoveContext
from cluehunt.compute.shared_filter import Fingerprints, SharedFilter
from cluehunt.core.batch import KEY_BYTES, Batch, clue_counts, pack
from cluehunt.moves.near import Near
from cluehunt.moves.wanted import Wanted
from cluehunt.system.variant import kernel

# The record for one puzzle of a walk's tree. The kernel reads this layout, and campaigns store it.
NODE = np.dtype(
    [
        ("key", f"V{KEY_BYTES}"),
        ("clues", "u1"),
        ("solutions", "u1"),
        ("is_twin", "u1"),  # Whether it was found as a twin of its parent.
        ("parent", "<i4"),  # The index of an earlier node of the same tree, or NO_PARENT.
        ("merit", "<f4"),  # The priority. The waiting node with the highest is stepped on next.
        ("born", "<i8"),  # How many steps the walk had taken when the puzzle was found.
    ]
)
NO_PARENT = -1
Nodes: TypeAlias = NDArray[Any]

# The memory to allow for each node. While a stretch runs, its tree may double, and each node is
# also in a priority queue and a hash table.
_WORKING_BYTES_PER_NODE = 500
# A tree is allowed at least this many nodes, however little memory there is.
FEWEST_NODES = 16


class Tree(NamedTuple):
    """The puzzles that wait for a step in one walk, and those of their ancestors not yet stored."""

    nodes: Nodes
    stepped: NDArray[np.int32]  # The indices of the nodes that are not waiting, without repeats.

    @classmethod
    def of_roots(cls, puzzles: Batch) -> "Tree":
        """Returns a tree in which these irreducible puzzles wait. They must be in subcanon form."""
        nodes = np.zeros(len(puzzles), NODE)
        nodes["key"], nodes["parent"] = pack(puzzles), NO_PARENT
        nodes["solutions"] = kernel().count(puzzles, CancelToken(), 255)
        nodes["merit"] = nodes["clues"] = clue_counts(puzzles)
        return cls(nodes, np.empty(0, np.int32))

    @property
    def waiting(self) -> int:
        return len(self.nodes) - len(self.stepped)

    def pruned(self, most: int) -> "Tree":
        """Returns the best waiting nodes with their ancestors, up to about `most` in all."""
        nodes, stepped = kernel().prune(self.nodes.view(np.uint8), self.stepped, most)
        return Tree(_as_nodes(nodes), stepped)

    def halves(self) -> tuple["Tree", "Tree"]:
        """Splits the waiting nodes into two trees, and returns the later half first."""
        earlier, later = np.array_split(np.delete(np.arange(len(self.nodes)), self.stepped), 2)
        return self._with_only(later), self._with_only(earlier)

    def _with_only(self, waiting: NDArray[np.intp]) -> "Tree":
        """Returns a tree with only the nodes at the indices `waiting`, and their ancestors."""
        others = np.delete(np.arange(len(self.nodes), dtype=np.int32), waiting)
        return Tree(self.nodes, others).pruned(len(self.nodes))


@dataclass(frozen=True)
class Steering:
    """The constants by which the kernel chooses a walk's steps.

    A walk takes the waiting puzzle with the highest *merit*, steps on it, and queues the results.
    Of puzzles with equal merit, the one that was queued last goes first. Heights, levels and merits
    are all measured in clues.

    - A puzzle's *height* is its number of clues, less `penalty` each time that its solutions
      double. By default, 38 clues with four solutions give a height of 37.54.
    - The walk's *level* is an exponential moving average of the heights that it has stepped on,
      capped at `highest_level`. Each step has a weight of 1/100, or of 1/5 while the level is below
      33.
    - A result is queued if its height is at most `margin` below the level, and no walk has stepped
      on it.
    - A puzzle's merit starts as its height plus its bonuses, and falls by `repeat_penalty` each
      time that the walk finds it again, because it then lies beside ground that is covered.

    A step of the ordinary walk deletes one clue and adds any number, or at most two if the puzzle
    has under 31 clues. It gives each result that has no spare clue and at most `most_solutions`
    solutions. From the height `twins_from`, it also gives the twins that have no spare clue. From
    `near_twins_from`, it also gives the near twins that change at most 11 clues; a near twin is a
    twin in which one blank cell of the solution changes too. A puzzle gives no twins if it has over
    10,000, and no near twins if it has over 10,000 of both kinds together. It gives neither if it
    was itself found as a twin. The numbers in this paragraph are fixed in the kernel.
    """

    # The index in `ALL_KINDS` of the symmetry that a walk keeps, or -1 for the ordinary walk.
    kind: ClassVar[int] = -1

    # What a puzzle's height loses each time that its solutions double.
    penalty: float = 0.23
    most_solutions: int = 12
    margin: float = 0.65  # A result is queued if it is at most this far below its walk's level.
    highest_level: float = 37.55
    twins_from: float = 35  # From this height up, a step also gives twins.
    near_twins_from: float = 37.5  # From this height up, a step also gives near twins.

    # A puzzle's merit starts as its height plus its bonuses.
    twin_bonus: float = 0.25  # For a puzzle that was found as a twin or a near twin.
    digit_bonus: float = 0.2  # For a puzzle that has only eight digits.
    repeat_penalty: float = 0.4  # A waiting puzzle loses this each time that it is met again.

    def __post_init__(self) -> None:
        if self.most_solutions not in range(1, 256) or not self.penalty >= 0:
            raise ValueError("a walk's heights cannot be worked out from these constants")

    def first_level(self, roots: Tree) -> float:
        """Returns the level at which a walk starts: the greatest height in `roots`, capped."""
        return min(float(self.heights(roots.nodes).max(initial=0)), self.highest_level)

    def heights(self, nodes: Nodes) -> NDArray[np.float64]:
        penalties = self.penalties().take(nodes["solutions"].astype(np.intp) - 1, mode="clip")
        return np.asarray(nodes["clues"] - penalties, np.float64)

    def penalties(self) -> NDArray[np.float64]:
        """Returns what is taken off the height of a puzzle with 1, 2, 3... solutions."""
        return self.penalty * np.log2(np.arange(1, self.most_solutions + 1))


@dataclass(frozen=True, kw_only=True)
class StretchResult(BatchResult):
    """What a stretch returns: the walk's new tree and level, its finds, and the steps taken.

    If one step's results did not fit the memory, `unfinished` is not empty, and the tree and the
    level are those that the stretch was given.
    """

    tree: Tree
    level: float
    finds: Nodes  # In the order in which they were found. Their parents are nodes of `tree`.
    fingerprints: Fingerprints  # A hash of each puzzle that was stepped on.


@dataclass(frozen=True)
class Stretch:
    """A task that continues a walk from `tree`, for up to `seconds` and up to `most_steps` steps.

    It is called as a move is, but with an empty batch, because the walk is its only input.
    """

    steering: Steering
    tree: Tree
    level: float  # An exponential moving average of the heights that the walk has stepped on.
    steps: int  # The number of steps that the walk has taken so far.
    # The fingerprints of the puzzles that any walk has stepped on.
    stepped_on: SharedFilter
    # Which results to report as finds, even if they are too low to queue or have been met before.
    to_report: Wanted
    seconds: float
    most_nodes: int  # The tree is pruned to this size at the end.
    most_steps: int = 2**63

    limit = Near.limit

    def __call__(self, batch: Batch, context: MoveContext) -> StretchResult:
        fitting = max(context.memory // 2 // _WORKING_BYTES_PER_NODE, FEWEST_NODES)
        result = kernel().stretch(
            context.cancel,
            self.stepped_on.table(),
            self.tree.nodes.view(np.uint8),
            self.tree.stepped,
            self.level,
            self.steps,
            vars(self.steering),
            self.steering.penalties(),
            self.to_report,
            self.seconds,
            self.most_steps,
            min(self.most_nodes, fitting),
            context.memory // 2,
            self.steering.kind,
        )
        no_step = self.tree, self.level, np.empty(0, np.uint8), np.empty(0, np.uint64)
        (nodes, stepped), level, finds, fingerprints = result or no_step
        return StretchResult(
            np.flatnonzero([result is None]),
            context.cpu_seconds,
            tree=Tree(_as_nodes(nodes), stepped),
            level=level,
            finds=_as_nodes(finds),
            fingerprints=fingerprints,
        )


@dataclass(frozen=True)
class FirstStretch:
    """A task that calls `draw` for the puzzles at which a walk begins, and then runs `stretch`."""

    stretch: Stretch
    draw: Callable[[], Batch]

    limit = Stretch.limit

    def __call__(self, batch: Batch, context: MoveContext) -> StretchResult:
        tree = Tree.of_roots(self.draw())
        level = self.stretch.steering.first_level(tree)
        return replace(self.stretch, tree=tree, level=level)(batch, context)


def fingerprints_of(nodes: Nodes) -> Fingerprints:
    """Returns a hash of 64 bits for each node's puzzle, which is the same on every machine."""
    return kernel().fingerprints(np.frombuffer(nodes["key"].tobytes(), np.uint8))


def _as_nodes(data: NDArray[Any]) -> Nodes:
    return data.reshape(-1).view(NODE)
