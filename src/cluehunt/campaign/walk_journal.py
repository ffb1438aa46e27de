"""What a campaign stores of its walks, so that they go on after any interruption.

A row for each puzzle that a walk meets would cost more than the step that found it. So each batch
appends one row to its walk's journal, with the puzzles that it added and those that it stepped on.
When a walk ends, all that is left of it is a fingerprint of each puzzle that it stepped on.
"""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.damage import Damage, as_damage
from cluehunt.campaign.store import Store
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


@dataclass
class WalkState:
    """A row of the table `walks`."""

    from_seeds: bool
    level: float  # A running mean of the heights stepped on.
    steps: int = 0
    promise: float = 0  # A running mean of what the finds of a step are worth.
    waiting: int = 0


def waiting_in_walks(store: Store) -> int:
    waiting: int = store.sql("SELECT coalesce(sum(waiting), 0) FROM walks").fetchone()[0]
    return waiting


class WalkJournal:
    """Reads and writes the walks' tables. Every change belongs inside a transaction."""

    def __init__(self, store: Store) -> None:
        self._sql = store.sql

    def states(self) -> dict[int, WalkState]:
        rows = self._sql("SELECT id, from_seeds, level, steps, promise, waiting FROM walks")
        return {id_: WalkState(*values) for id_, *values in rows}

    def read(self, walk: int) -> tuple[Nodes, Indices]:
        """All of a walk's nodes, and the numbers of those that it has stepped on."""
        query = "SELECT added, stepped FROM walk_journal WHERE walk = ? ORDER BY id"
        rows = self._sql(query, (walk,)).fetchall()
        with as_damage("a walk's journal cannot be read"):
            nodes = np.frombuffer(b"".join(added for added, _ in rows), NODE)
            stepped = np.frombuffer(b"".join(stepped for _, stepped in rows), _NUMBER)
        if not _is_sound(nodes, stepped):
            raise Damage("a walk's journal holds an impossible value")
        return nodes, stepped.astype(np.intp)

    def begin(self, state: WalkState) -> int:
        """Add a walk, and return its id."""
        columns = "from_seeds, level, steps, promise, waiting"
        id_ = self._sql(f"INSERT INTO walks ({columns}) VALUES (?, ?, ?, ?, ?)", astuple(state))
        return int(id_.lastrowid or 0)

    def append(self, walk: int, state: WalkState, added: Nodes, stepped: Indices) -> None:
        self._sql(
            "INSERT INTO walk_journal (walk, added, stepped) VALUES (?, ?, ?)",
            (walk, added.tobytes(), stepped.astype(_NUMBER).tobytes()),
        )
        self._sql(
            "UPDATE walks SET level = ?, steps = ?, promise = ?, waiting = ? WHERE id = ?",
            (state.level, state.steps, state.promise, state.waiting, walk),
        )

    def clear(self, walk: int) -> None:
        """Empty a walk's journal."""
        self._sql("DELETE FROM walk_journal WHERE walk = ?", (walk,))

    def end(self, walk: int) -> None:
        self.clear(walk)
        self._sql("DELETE FROM walks WHERE id = ?", (walk,))

    def remember(self, fingerprints: NDArray[np.uint64], most: int) -> None:
        """Note puzzles as stepped on, and forget the oldest beyond the latest `most`."""
        for start in range(0, len(fingerprints), _FINGERPRINTS_PER_ROW):
            part = fingerprints[start : start + _FINGERPRINTS_PER_ROW].astype(_FINGERPRINT)
            row = self._next_serial(), part.tobytes()
            self._sql("INSERT INTO walked (first, fingerprints) VALUES (?, ?)", row)
        self._sql("DELETE FROM walked WHERE first < ?", (self._next_serial() - most,))

    def remembered(self) -> Iterator[NDArray[np.uint64]]:
        """The fingerprints of what ended walks stepped on, the oldest first."""
        for (data,) in self._sql("SELECT fingerprints FROM walked ORDER BY first"):
            with as_damage("the walks' fingerprints cannot be read"):
                fingerprints = np.frombuffer(data, _FINGERPRINT)
            yield fingerprints

    def _next_serial(self) -> int:
        """Fingerprints are numbered through all the rows, and a row is named by its first."""
        after = f"first + length(fingerprints) / {_FINGERPRINT.itemsize}"
        row = self._sql(f"SELECT {after} FROM walked ORDER BY first DESC LIMIT 1").fetchone()
        return row[0] if row else 0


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
