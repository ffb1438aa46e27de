"""Remembers which puzzles the walks have met, in a fixed amount of memory.

Three in four of a step's results have been met before. Each puzzle has one slot in a hash table,
and overwrites the puzzle that had that slot. So the table forgets old puzzles as it fills, which
only means that some steps are repeated. It mistakes a new puzzle for an old one about once in four
billion times. That decides only where to step: the store, which is exact, sees every minimal
puzzle.
"""

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import KEY_BYTES, Indices, Keys

SLOT_BYTES = 4
# These are odd, and their bits are well mixed. Fingerprints are stored, so they must never change.
_MULTIPLIERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1342543DE82EF95)
_WORDS = -(-KEY_BYTES // 8)


def fingerprints_of(keys: Keys) -> NDArray[np.uint64]:
    """Returns a hash of 64 bits for each key, which is the same on every machine."""
    padded = np.zeros((len(keys), 8 * _WORDS), np.uint8)
    padded[:, :KEY_BYTES] = np.frombuffer(keys.tobytes(), np.uint8).reshape(-1, KEY_BYTES)
    mixed = np.zeros(len(keys), np.uint64)
    for word in padded.view("<u8").T:
        mixed ^= word
        for multiplier in _MULTIPLIERS:
            mixed *= multiplier
            mixed ^= mixed >> 32
    return mixed


class SeenFilter:
    """A table of slots. A fingerprint's low half chooses a slot, which stores its high half."""

    def __init__(self, slots: int) -> None:
        self._table = np.zeros(slots, np.uint32)

    def add(self, fingerprints: NDArray[np.uint64]) -> None:
        slots, tags = self._split(fingerprints)
        self._table[slots] = tags

    def admit(self, fingerprints: NDArray[np.uint64]) -> Indices:
        """Adds the fingerprints, and returns the first index of each new one, in order."""
        slots, tags = self._split(fingerprints)
        new = np.flatnonzero(self._table[slots] != tags)
        self._table[slots] = tags
        return new[np.sort(np.unique(fingerprints[new], return_index=True)[1])]

    def _split(self, fingerprints: NDArray[np.uint64]) -> tuple[Indices, NDArray[np.uint32]]:
        slots = (fingerprints & 0xFFFFFFFF) * len(self._table) >> 32
        # A tag of 0 would look like an empty slot.
        return slots.astype(np.intp), (fingerprints >> 32).astype(np.uint32).clip(min=1)
