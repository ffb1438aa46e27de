"""A set of fingerprints that the coordinator adds to, and that batches read wherever they run.

On threads it is one table in memory. On Dask each worker process keeps a copy, which
`dask/filters.py` brings up to date.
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
    """An executor makes one with `new_filter`. A move may hold it, and may then be sent away."""

    def add(self, fingerprints: Fingerprints) -> None:
        """Adds fingerprints, for all the batches that are submitted later. Batches may not."""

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
