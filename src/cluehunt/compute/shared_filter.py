"""A set of puzzle fingerprints (64-bit hashes) that batches can read wherever they run.

A hunt's walks use it to avoid the puzzles that they have already visited. Only the process that
submits the batches adds to it. On threads it is one table in memory. On Dask each worker process
keeps a copy, which `dask/filters.py` brings up to date.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.system.variant import kernel

if TYPE_CHECKING:
    from cluehunt._kernel import Filter

Fingerprints: TypeAlias = NDArray[np.uint64]


class SharedFilter(Protocol):
    """The set that `Executor.new_filter` returns. A move may hold it, even on another machine."""

    def add(self, fingerprints: Fingerprints) -> None:
        """Adds `fingerprints`, which every batch that is submitted later will see.

        A running batch must not call this.
        """

    def table(self) -> Filter:
        """Returns the kernel's table in this process. Only a running batch may call this."""


class LocalFilter:
    """The `SharedFilter` of batches that run in this process."""

    def __init__(self, memory: int) -> None:
        self._table = kernel().new_filter(memory)

    def add(self, fingerprints: Fingerprints) -> None:
        self._table.add(fingerprints)

    def table(self) -> Filter:
        return self._table
