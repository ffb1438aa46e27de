"""How the walks share out the memory and the disk that they may use."""

from dataclasses import dataclass

from cluehunt.moves.walk import FEWEST_NODES, NODE

# The stored sizes include the overhead of their rows.
_STORED_FINGERPRINT_BYTES, _STORED_NODE_BYTES = 8.1, 68
_TAG_BYTES = 4  # What the filter takes for a fingerprint, when it is full.
_TREES_SHARE, _RESERVE_SHARE = 0.2, 0.05
RESERVE_NODES = 2048  # The tree of a walk in the reserve is pruned to this size.
_MOST_IN_RESERVE = 1000


@dataclass(frozen=True)
class WalkLimits:
    """The bytes that the walks may use.

    A fifth of the memory and of the disk holds the waiting puzzles. The reserve has a twentieth of
    the disk. The rest holds the fingerprints of the puzzles that were stepped on.
    """

    memory: int
    disk: int

    @property
    def filter_bytes(self) -> int:
        return int(self.memory * (1 - _TREES_SHARE))

    @property
    def fingerprints(self) -> int:
        """How many fingerprints are stored. More than the filter holds would be of no use."""
        on_disk = int(self.disk * (1 - _TREES_SHARE - _RESERVE_SHARE) / _STORED_FINGERPRINT_BYTES)
        return min(on_disk, self.filter_bytes // _TAG_BYTES)

    @property
    def loaded_at_once(self) -> int:
        """How many fingerprints a run reads before it adds them. Longer arrays go in faster."""
        return min(self.filter_bytes // 128, 1 << 22)

    @property
    def walks_in_reserve(self) -> int:
        fitting = int(self.disk * _RESERVE_SHARE) // (RESERVE_NODES * _STORED_NODE_BYTES)
        return min(fitting, _MOST_IN_RESERVE)

    def nodes_each(self, walks: int) -> int:
        # When a stretch ends, its walk's old tree and its new one are both in memory.
        nodes = min(self.memory // (2 * NODE.itemsize), self.disk // _STORED_NODE_BYTES)
        return max(int(nodes * _TREES_SHARE) // walks, FEWEST_NODES)
