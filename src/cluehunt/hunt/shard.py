"""Shares of the puzzles, on which people with no common scheduler can agree."""

import zlib
from typing import NamedTuple


class Shard(NamedTuple):
    """One of `shares` equal shares. Its `number` counts from 1."""

    number: int
    shares: int

    def __str__(self) -> str:
        return f"{self.number}/{self.shares}"

    def has(self, key: bytes) -> bool:
        """Other people's releases must agree with this rule, so it never changes."""
        return zlib.crc32(key) % self.shares == self.number - 1
