"""What a campaign stores of its walks, so that they go on after any interruption.

A row for each puzzle that a walk meets would cost more than the step that found it. So each batch
appends two packed arrays to its walk's journal: the puzzles that it added, and the numbers of those
that it stepped on. When a walk ends, only a fingerprint of each puzzle that it stepped on is kept.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.damage import Damage, as_damage
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.core.batch import KEY_BYTES, Indices, clue_counts, unpack

# A puzzle of a walk.
NODE = np.dtype(
    [
        ("key", f"V{KEY_BYTES}"),
        ("clues", "u1"),
        ("solutions", "u1"),
        ("is_twin", "u1"),  # Whether it was found as a twin of its parent.
        ("parent", "<i4"),  # The number of an earlier node of the same walk, or NO_PARENT.
        ("merit", "<f4"),
        ("born", "<i8"),  # How many steps the walk had taken before it.
    ]
)
NO_PARENT = -1
Nodes: TypeAlias = NDArray[Any]

_NUMBER, _FINGERPRINT = np.dtype("<i4"), np.dtype("<u8")
_FINGERPRINTS_PER_ROW = 1 << 12  # Rows are dropped whole, so they are kept small.
_WALKS, _FINGERPRINTS = "walks", "fingerprints"  # Names in the strategy's state.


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

    def states(self) -> dict[int, WalkState]:
        with as_damage("a walk's state cannot be read"):
            states = {id_: WalkState(**json.loads(text)) for id_, text in self._state.items(_WALKS)}
            if not all(state.is_sound() for state in states.values()):
                raise Damage("a walk's state holds an impossible value")
        return states

    def read(self, walk: int) -> tuple[Nodes, Indices]:
        """Returns all of a walk's nodes, and the numbers of those that it has stepped on."""
        with as_damage("a walk's journal cannot be read"):
            nodes = np.frombuffer(self._joined(f"added {walk}"), NODE)
            stepped = np.frombuffer(self._joined(f"stepped {walk}"), _NUMBER)
        if not _is_sound(nodes, stepped):
            raise Damage("a walk's journal holds an impossible value")
        return nodes, stepped.astype(np.intp)

    def begin(self, state: WalkState) -> int:
        """Adds a walk, and returns its id."""
        return self._state.append(_WALKS, json.dumps(vars(state)))

    def append(self, walk: int, state: WalkState, added: Nodes, stepped: Indices) -> None:
        self._state.append(f"added {walk}", added.tobytes())
        self._state.append(f"stepped {walk}", stepped.astype(_NUMBER).tobytes())
        self._state.put(_WALKS, json.dumps(vars(state)), walk)

    def clear(self, walk: int) -> None:
        self._state.delete(f"added {walk}")
        self._state.delete(f"stepped {walk}")

    def end(self, walk: int) -> None:
        self.clear(walk)
        self._state.delete(_WALKS, range(walk, walk + 1))

    def remember(self, fingerprints: NDArray[np.uint64]) -> None:
        """Notes puzzles as stepped on."""
        for start in range(0, len(fingerprints), _FINGERPRINTS_PER_ROW):
            part = fingerprints[start : start + _FINGERPRINTS_PER_ROW].astype(_FINGERPRINT)
            self._state.put(_FINGERPRINTS, part.tobytes(), self._next_serial())

    def forget_all_but(self, most: int) -> None:
        """Drops the oldest fingerprints, so that no more than `most` are left."""
        self._state.delete(_FINGERPRINTS, range(self._next_serial() - most))

    def remembered(self) -> Iterator[NDArray[np.uint64]]:
        """Yields the stored fingerprints a row at a time, the oldest first."""
        for _, data in self._state.items(_FINGERPRINTS):
            with as_damage("the walks' fingerprints cannot be read"):
                fingerprints = np.frombuffer(data, _FINGERPRINT)
            yield fingerprints

    def take_fingerprints(self, other: "WalkJournal") -> None:
        """Adds the rows of another campaign's fingerprints that this one lacks."""
        ours = {hashlib.sha256(row.tobytes()).digest() for row in self.remembered()}
        for row in other.remembered():
            if hashlib.sha256(row.tobytes()).digest() not in ours:
                self.remember(row)

    def _joined(self, name: str) -> bytes:
        return b"".join(data for _, data in self._state.items(name))

    def _next_serial(self) -> int:
        """Fingerprints are numbered through all the rows, and a row has the number of its first."""
        first, data = self._state.last(_FINGERPRINTS) or (0, b"")
        return first + len(data) // _FINGERPRINT.itemsize


def _is_sound(nodes: Nodes, stepped: NDArray[np.int32]) -> bool:
    """The kernel must never see a cell above 9, and a lineage must never loop."""
    puzzles, parents = unpack(nodes["key"].tobytes()), nodes["parent"]
    return bool(
        puzzles.max(initial=0) <= 9
        and np.array_equal(clue_counts(puzzles), nodes["clues"])
        and nodes["solutions"].all()
        and ((parents >= NO_PARENT) & (parents < np.arange(len(nodes)))).all()
        and ((stepped >= 0) & (stepped < len(nodes))).all()
    )
