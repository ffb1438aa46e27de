"""The C++ kernel, built from kernel/.

Every call releases the GIL and can be cancelled. A batch is C-contiguous with cells from 0 to 9.
Only the solver's functions take clues that clash.
"""

from typing import Protocol, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
# Results, the source index of each, and the sources left unfinished.
_Finds: TypeAlias = tuple[_Bytes, NDArray[np.uint32], NDArray[np.uint32]]

class Cancelled(Exception): ...

class CancelToken:
    def request(self) -> None:
        """Make the calls that were given this object raise `Cancelled`."""

@type_check_only
class Neighbourhood(Protocol):
    """The search round parents. Its results are in subcanon form."""

    def search_each(self, batch: _Bytes, cancel: CancelToken, minus: _Bytes, /) -> _Finds: ...
    def reset(self, parent: _Bytes, minus: int, /) -> None:
        """Start on one parent. The stages follow in order; threads may share all but `file`."""
    def list(self, cancel: CancelToken, /) -> None: ...
    def file(self, cancel: CancelToken, /) -> None: ...
    def unite(self, cancel: CancelToken, /) -> None: ...
    def search(self, cancel: CancelToken, /) -> _Bytes: ...
    def gave_up(self) -> bool:
        """After `search`: whether it passed the memory limit, so that results are missing."""

@type_check_only
class Variant(Protocol):
    def clashes(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes: ...
    def judge(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes: ...
    def count(self, batch: _Bytes, cancel: CancelToken, limit: int, /) -> NDArray[np.uint64]: ...
    def solve(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Rows of 82: the first solution, then the number of solutions up to 2."""
    def solutions(
        self, one: _Bytes, cancel: CancelToken, limit: int, forbidden: _Bytes, /
    ) -> _Bytes:
        """`forbidden[9 * cell + digit - 1]` says that the cell is not that digit."""
    def witnesses(self, one: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """By cell: a grid that proves its clue needed, or blanks."""
    def expand(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Rows of 82: the expansion, then 0 if singles met a contradiction."""
    def depth(self, batch: _Bytes, cancel: CancelToken, /) -> NDArray[np.int8]: ...
    def canon(self, batch: _Bytes, cancel: CancelToken, form: int, /) -> _Bytes: ...
    def transforms(self, batch: _Bytes, cancel: CancelToken, form: int, /) -> _Bytes: ...
    def automorphisms(self, batch: _Bytes, cancel: CancelToken, /) -> NDArray[np.uint32]: ...
    def unavoidable(self, grids: _Bytes, cancel: CancelToken, size: int, /) -> _Finds:
        """Each minimal set, as the grid's digits there, once for each other filling."""
    def twins(
        self, batch: _Bytes, cancel: CancelToken, redundant_too: bool, limit: int, /
    ) -> _Finds: ...
    def swaps(
        self, batch: _Bytes, cancel: CancelToken, size: int, least: int | None, memory: int, /
    ) -> _Finds:
        """The minimal puzzles of `least` clues or more inside the swaps; with None, the swaps."""
    def minimize(
        self, batch: _Bytes, cancel: CancelToken, least: int, memory: int, /
    ) -> _Finds: ...
    def Neighbourhood(self, plus: int, method: int, memory: int, /) -> Neighbourhood: ...
    def align(self, pairs: _Bytes, cancel: CancelToken, most: int, /) -> _Bytes:
        """For each two rows: the distance, or 255 if over `most`; then the second's transform."""
    def subset_keys(
        self, batch: _Bytes, cancel: CancelToken, minus: int, bits: int, part: int, parts: int, /
    ) -> NDArray[np.uint64]:
        """Equal for morphs, but for the low `bits`, which hold the puzzle's index."""
    # Keys go in as their bytes, joined, and come out as rows of 41. One call takes one block.
    def count_ascending(self, keys: _Bytes, /) -> int:
        """How many keys from the start are each greater than the one before."""
    def sort_distinct(self, keys: _Bytes, /) -> _Bytes: ...
    def merge(self, left: _Bytes, right: _Bytes, keep: int, /) -> tuple[_Bytes, int, int]:
        """Walk two ascending lists until either ends: the keys kept, and how many each gave.

        `keep` has a bit for the keys only in `left` (1), in both (2) and only in `right` (4).
        """
    def read_lines(self, text: _Bytes, /) -> _Bytes:
        """The keys of lines such as `write_lines` makes; none if there is any other line."""
    def write_lines(self, keys: _Bytes, bare: bool, /) -> _Bytes: ...

# Those that this CPU can run, slowest first.
variants: dict[str, Variant]
