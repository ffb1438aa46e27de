"""Shares out the memory and the disk that the walks may use.

The walks get two fifths of the hunt's `memory` (`Walks.memory_share`), and all of its `disk`. Finds
and their ancestors come on top of that, and are never dropped. Three things share the space:

- The filter, which holds the fingerprints of the puzzles that were stepped on, gets four fifths of
  the walks' memory and three quarters of the disk. A step takes 8 bytes of disk. The filter
  doubles as it fills, and so takes 11 to 21 bytes of memory for each step, until it reaches its
  limit. It then packs the steps more densely, down to 4 bytes each, and at last forgets the oldest,
  which may then be repeated.
- The trees of the active walks get a fifth of both, in equal parts, and at most
  `WalkRule.most_nodes` puzzles each. A full tree drops the waiting puzzles with the least merit,
  though another walk may still reach them.
- The reserve of walks that were given up gets a twentieth of the disk, and at most 1,000 walks of
  2,048 puzzles. When full, it drops the walk with the least promise.
"""

from dataclasses import dataclass

from cluehunt.moves.walk import FEWEST_NODES, NODE

# The bytes of disk for one fingerprint and for one node, including the overhead of their rows.
_STORED_FINGERPRINT_BYTES, _STORED_NODE_BYTES = 8.1, 68
_TAG_BYTES = 4  # The bytes of memory for each fingerprint in a full filter.
_TREES_SHARE, _RESERVE_SHARE = 0.2, 0.05
RESERVE_NODES = 2048  # The tree of a walk in the reserve is pruned to this many nodes.
_MOST_IN_RESERVE = 1000


@dataclass(frozen=True)
class WalkLimits:
    """The limits that follow from the bytes of `memory` and of `disk` that the walks may use."""

    memory: int
    disk: int

    @property
    def filter_bytes(self) -> int:
        return int(self.memory * (1 - _TREES_SHARE))

    @property
    def fingerprints(self) -> int:
        """Returns how many fingerprints to store: as many as fit both the disk and the filter."""
        on_disk = int(self.disk * (1 - _TREES_SHARE - _RESERVE_SHARE) / _STORED_FINGERPRINT_BYTES)
        return min(on_disk, self.filter_bytes // _TAG_BYTES)

    @property
    def loaded_at_once(self) -> int:
        """Returns how many stored fingerprints to load at once. Longer arrays load faster."""
        return min(self.filter_bytes // 128, 1 << 22)

    @property
    def walks_in_reserve(self) -> int:
        fitting = int(self.disk * _RESERVE_SHARE) // (RESERVE_NODES * _STORED_NODE_BYTES)
        return min(fitting, _MOST_IN_RESERVE)

    def nodes_each(self, walks: int) -> int:
        """Returns how many nodes each tree may have, if there are `walks` active walks."""
        # A node counts twice, since a walk's old and new tree are both in memory as a stretch ends.
        nodes = min(self.memory // (2 * NODE.itemsize), self.disk // _STORED_NODE_BYTES)
        return max(int(nodes * _TREES_SHARE) // walks, FEWEST_NODES)
