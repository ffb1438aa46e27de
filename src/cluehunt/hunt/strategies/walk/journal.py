"""What a campaign stores of its walks, so that they go on after any interruption.

A row for each puzzle that a walk meets would cost more than the step that found it. So a walk's
tree is stored as two packed arrays: its nodes, and the numbers of those that no longer wait. Each
array may be in several rows. Of every puzzle that was stepped on, only a fingerprint is kept.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cluehunt.campaign.damage import Damage, as_damage
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.compute.shared_filter import Fingerprints
from cluehunt.core.batch import clue_counts, unpack
from cluehunt.moves.walk import NO_PARENT, NODE, Tree

_NUMBER, _FINGERPRINT = np.dtype("<i4"), np.dtype("<u8")
_FINGERPRINTS_PER_ROW = 1 << 12  # Rows are dropped whole, so they are kept small.
# These are names in the strategy's state. The first two hold a `WalkState` for each walk.
UNDER_WAY, RESERVE, _FINGERPRINTS = "walks", "reserve", "fingerprints"


@dataclass
class WalkState:
    """Where one walk stands. It is stored as JSON, under the walk's id."""

    from_seeds: bool
    level: float  # A moving average of the heights that it has stepped on.
    steps: int = 0
    promise: float = 0  # A moving average of what the finds of a step are worth.
    waiting: int = 0

    def is_sound(self) -> bool:
        counts_are_sound = all(type(n) is int and n >= 0 for n in (self.steps, self.waiting))
        return counts_are_sound and 0 <= self.level <= 81 and 0 <= self.promise <= 1e9


class WalkJournal:
    """Reads and writes the walks' stored state. Every change belongs inside a transaction."""

    def __init__(self, state: StrategyState) -> None:
        self._state = state

    def states(self, group: str = UNDER_WAY) -> dict[int, WalkState]:
        """Returns the walks that are `UNDER_WAY`, or those in the `RESERVE`, by their ids."""
        with as_damage("a walk's state cannot be read"):
            states = {id_: WalkState(**json.loads(text)) for id_, text in self._state.items(group)}
            if not all(state.is_sound() for state in states.values()):
                raise Damage("a walk's state holds an impossible value")
        return states

    def tree(self, walk: int) -> Tree:
        with as_damage("a walk's journal cannot be read"):
            nodes = np.frombuffer(self._joined(f"added {walk}"), NODE)
            tree = Tree(nodes, np.unique(np.frombuffer(self._joined(f"stepped {walk}"), _NUMBER)))
        if not _is_sound(tree):
            raise Damage("a walk's journal holds an impossible value")
        return tree

    def save(self, walk: int, state: WalkState, tree: Tree, group: str = UNDER_WAY) -> None:
        """Replaces all that was stored of the walk."""
        self.remove(walk)
        self._state.put(f"added {walk}", tree.nodes.tobytes())
        self._state.put(f"stepped {walk}", tree.stepped.astype(_NUMBER).tobytes())
        self._state.put(group, json.dumps(vars(state)), walk)

    def remove(self, walk: int) -> None:
        self._state.delete(f"added {walk}")
        self._state.delete(f"stepped {walk}")
        for group in (UNDER_WAY, RESERVE):
            self._state.delete(group, range(walk, walk + 1))

    def remember(self, fingerprints: Fingerprints) -> None:
        """Notes puzzles as stepped on."""
        serial = self._next_serial()
        for start in range(0, len(fingerprints), _FINGERPRINTS_PER_ROW):
            part = fingerprints[start : start + _FINGERPRINTS_PER_ROW].astype(_FINGERPRINT)
            self._state.put(_FINGERPRINTS, part.tobytes(), serial + start)

    def forget_all_but(self, most: int) -> None:
        """Drops the oldest fingerprints, so that no more than `most` are left."""
        self._state.delete(_FINGERPRINTS, range(self._next_serial() - most))

    def remembered(self) -> Iterator[Fingerprints]:
        """Yields the stored fingerprints a row at a time, the oldest first."""
        for _, data in self._state.items(_FINGERPRINTS):
            with as_damage("the walks' fingerprints cannot be read"):
                fingerprints = np.frombuffer(data, _FINGERPRINT)
            yield fingerprints

    def remembered_in_arrays(self, length: int) -> Iterator[Fingerprints]:
        """Yields the same fingerprints, in arrays of about `length` at most."""
        rows = self.remembered()
        while some := list(islice(rows, max(length // _FINGERPRINTS_PER_ROW, 1))):
            yield np.concatenate(some)

    def merge(self, other: "WalkJournal") -> None:
        """Adds another campaign's fingerprints, and if this one has no walks, takes its walks.

        Otherwise their walks stay with them, or two hunters who swap campaigns would both go on to
        take the same steps.
        """
        ours = {hashlib.sha256(row.tobytes()).digest() for row in self.remembered()}
        for row in other.remembered():
            if hashlib.sha256(row.tobytes()).digest() not in ours:
                self.remember(row)
        if self.states(UNDER_WAY) or self.states(RESERVE):
            return
        for group in (UNDER_WAY, RESERVE):
            for id_, state in other.states(group).items():
                self.save(id_, state, other.tree(id_), group)

    def faults(self) -> Iterator[str]:
        for id_, state in (self.states(UNDER_WAY) | self.states(RESERVE)).items():
            if self.tree(id_).waiting != state.waiting:
                yield f"walk {id_}: the count of its waiting puzzles differs from its journal"

    def _joined(self, name: str) -> bytes:
        return b"".join(data for _, data in self._state.items(name))

    def _next_serial(self) -> int:
        """Fingerprints are numbered through all the rows, and a row has the number of its first."""
        first, data = self._state.last(_FINGERPRINTS) or (0, b"")
        return first + len(data) // _FINGERPRINT.itemsize


def _is_sound(tree: Tree) -> bool:
    """The kernel must never see a cell above 9, and a lineage must never loop."""
    nodes, stepped = tree
    puzzles, parents = unpack(nodes["key"].tobytes()), nodes["parent"]
    return bool(
        puzzles.max(initial=0) <= 9
        and np.array_equal(clue_counts(puzzles), nodes["clues"])
        and nodes["solutions"].all()
        and np.isfinite(nodes["merit"]).all()
        and ((parents >= NO_PARENT) & (parents < np.arange(len(nodes)))).all()
        and ((stepped >= 0) & (stepped < len(nodes))).all()
    )
