"""A stretch of one walk, as a worker runs it: the kernel steps until its time is up.

Minimal puzzles with many clues lie far apart. Irreducible ones with a few solutions, the multis,
are over a hundred times as many, and join them up by steps of one clue. A stretch takes a walk's
tree of such puzzles, and returns the new tree with the finds. Like any other batch it keeps no
state, so the walk strategy can run it anywhere, and can run it again.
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

# A puzzle of a walk. The kernel reads this layout, and campaigns store it.
NODE = np.dtype(
    [
        ("key", f"V{KEY_BYTES}"),
        ("clues", "u1"),
        ("solutions", "u1"),
        ("is_twin", "u1"),  # Whether it was found as a twin of its parent.
        ("parent", "<i4"),  # The number of an earlier node of the same tree, or NO_PARENT.
        ("merit", "<f4"),  # The waiting node with the most is stepped on first.
        ("born", "<i8"),  # How many steps the walk had taken before it.
    ]
)
NO_PARENT = -1
Nodes: TypeAlias = NDArray[Any]

# While a stretch runs, its tree may double, and each node is also in a queue and an index.
_WORKING_BYTES_PER_NODE = 500
FEWEST_NODES = 16


class Tree(NamedTuple):
    """A walk's waiting puzzles, and the ancestors of those that the campaign has not stored."""

    nodes: Nodes
    stepped: NDArray[np.int32]  # The numbers of the nodes that do not wait, each once.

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
        """Shares out the waiting nodes between two trees: the later half, and the earlier."""
        earlier, later = np.array_split(np.delete(np.arange(len(self.nodes)), self.stepped), 2)
        return self._with_only(later), self._with_only(earlier)

    def _with_only(self, waiting: NDArray[np.intp]) -> "Tree":
        others = np.delete(np.arange(len(self.nodes), dtype=np.int32), waiting)
        return Tree(self.nodes, others).pruned(len(self.nodes))


@dataclass(frozen=True)
class Steering:
    """The constants by which the kernel chooses its steps. They are measured in clues."""

    # For a walk among automorphic puzzles, the place of its symmetry in `ALL_KINDS`.
    kind: ClassVar[int] = -1

    # A puzzle's height is its number of clues, less `penalty` each time that its solutions double.
    penalty: float = 0.23
    most_solutions: int = 12
    margin: float = 0.65  # A result is queued if it is at most this far below its walk's level.
    highest_level: float = 37.55
    twins_from: float = 35  # From this height up, a step also takes twins.
    near_twins_from: float = 37.5  # And from this one, near twins as well.

    # A puzzle's merit starts as its height plus its bonuses.
    twin_bonus: float = 0.25  # For a puzzle that was found as a twin or a near twin.
    digit_bonus: float = 0.2  # For a puzzle that has only eight digits.
    repeat_penalty: float = 0.4  # A waiting puzzle loses this each time that it is met again.

    def __post_init__(self) -> None:
        if self.most_solutions not in range(1, 256) or not self.penalty >= 0:
            raise ValueError("a walk's heights cannot be worked out from these constants")

    def first_level(self, roots: Tree) -> float:
        return min(float(self.heights(roots.nodes).max(initial=0)), self.highest_level)

    def heights(self, nodes: Nodes) -> NDArray[np.float64]:
        penalties = self.penalties().take(nodes["solutions"].astype(np.intp) - 1, mode="clip")
        return np.asarray(nodes["clues"] - penalties, np.float64)

    def penalties(self) -> NDArray[np.float64]:
        """Returns what is taken off the height of a puzzle with 1, 2, 3... solutions."""
        return self.penalty * np.log2(np.arange(1, self.most_solutions + 1))


@dataclass(frozen=True, kw_only=True)
class StretchResult(BatchResult):
    """If one step's results passed the memory, the stretch is `unfinished` and took no step."""

    tree: Tree
    level: float
    finds: Nodes  # In the order in which they came. Their parents are nodes of `tree`.
    fingerprints: Fingerprints  # Of the puzzle of each step.


@dataclass(frozen=True)
class Stretch:
    """Walks on from `tree`. The walk is its one input, so the batch that it is given is empty."""

    steering: Steering
    tree: Tree
    level: float  # An exponential moving average of the heights that the walk has stepped on.
    steps: int  # How many the walk has taken so far.
    stepped_on: SharedFilter
    to_report: Wanted  # These results are finds, however low they are and whoever has met them.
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
    """Draws the puzzles at which a walk begins, and then runs `stretch` from them."""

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
