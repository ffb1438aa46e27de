"""Splits puzzles into shares by a hash, so that people can divide a hunt with no scheduler."""

import zlib
from typing import NamedTuple


class Shard(NamedTuple):
    """One of `shares` equal shares of all puzzles. Its `number` counts from 1."""

    number: int
    shares: int

    def __str__(self) -> str:
        return f"{self.number}/{self.shares}"

    def has(self, key: bytes) -> bool:
        """Returns whether the puzzle with the packed form `key` belongs to this share.

        People who divide a hunt may run different releases, so this rule must never change.
        """
        return zlib.crc32(key) % self.shares == self.number - 1
