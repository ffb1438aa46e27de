"""Stores the walks in the campaign, so that they go on after any interruption.

A database row for each puzzle that a walk meets would cost more than the step that found it. So a
walk's tree is stored as two packed arrays: its nodes, and the indices of the nodes that no longer
wait. Each array may span several rows. The lasting record of a puzzle that was stepped on is only
its fingerprint, a hash of 64 bits.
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
# Old fingerprints are dropped a whole row at a time, so the rows are kept small.
_FINGERPRINTS_PER_ROW = 1 << 12
# These are names in the strategy's state. The first two hold a `WalkState` for each active walk,
# and for each walk that was given up but may be revived.
UNDER_WAY, RESERVE, _FINGERPRINTS = "walks", "reserve", "fingerprints"


@dataclass
class WalkState:
    """The figures of one walk, apart from its tree. They are stored as JSON under the walk's id."""

    # Whether it began at seeds. Random starts wait until all such walks have ended.
    from_seeds: bool
    level: float  # A moving average of the heights of the puzzles that it has stepped on.
    steps: int = 0
    promise: float = 0  # A moving average of the worth of its new finds per step.
    waiting: int = 0  # How many puzzles of its tree wait to be stepped on.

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
        """Stores `state` and `tree` under the id `walk`, in place of all that the id had before."""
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
        """Appends `fingerprints` to the stored record of the puzzles that were stepped on."""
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
        """Yields the stored fingerprints, with whole rows joined into arrays of about `length`."""
        rows = self.remembered()
        while some := list(islice(rows, max(length // _FINGERPRINTS_PER_ROW, 1))):
            yield np.concatenate(some)

    def merge(self, other: "WalkJournal") -> None:
        """Adds the fingerprints of `other`, and also its walks if this campaign has none.

        A campaign with walks of its own takes no others. If it did, two people who merge each
        other's campaigns would both go on to take the same steps.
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
        """Returns the serial number for the next fingerprint.

        Fingerprints are numbered consecutively across rows, and each row is stored under the number
        of its first fingerprint.
        """
        first, data = self._state.last(_FINGERPRINTS) or (0, b"")
        return first + len(data) // _FINGERPRINT.itemsize


def _is_sound(tree: Tree) -> bool:
    """Returns whether a tree that was read from the database is safe to use.

    Above all, the kernel must never see a cell above 9, and a chain of parents must never loop.
    """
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
