"""How the walks share out the memory and the disk that they may use."""

from dataclasses import dataclass

from cluehunt.hunt.strategies.walk.seen import SLOT_BYTES

# The stored sizes include the overhead of their rows. In memory a node is also in a queue, and its
# array may be twice as long as it needs.
_STORED_FINGERPRINT_BYTES, _STORED_NODE_BYTES, _NODE_BYTES = 10, 64, 160


@dataclass(frozen=True)
class WalkLimits:
    """The bytes that the walks may use.

    Half of the memory and of the disk holds the waiting puzzles. The other half holds the
    fingerprints of visited ones.
    """

    memory: int
    disk: int

    @property
    def filter_slots(self) -> int:
        return min(max(self.memory // 2 // SLOT_BYTES, 1 << 12), 1 << 26)

    @property
    def fingerprints(self) -> int:
        """How many fingerprints are stored. More than the filter holds would be of no use."""
        return min(self.disk // 2 // _STORED_FINGERPRINT_BYTES, self.filter_slots)

    def nodes_each(self, walks: int) -> int:
        nodes = min(self.memory // _NODE_BYTES, self.disk // _STORED_NODE_BYTES) // 2 // walks
        # Every batch ranks all the waiting nodes, and few beyond the best 65,536 ever get a step.
        return min(max(nodes, 16), 1 << 16)
