"""The C++ kernel, built from kernel/.

Every call releases the GIL and can be cancelled. A batch is C-contiguous with cells from 0 to 9.
Only the solver's functions take clues that clash.
"""

from typing import Protocol, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
# Results in subcanon form, the source index of each, and the sources left unfinished.
_Finds: TypeAlias = tuple[_Bytes, NDArray[np.uint32], NDArray[np.uint32]]

class Cancelled(Exception): ...

class Cancel:
    def request(self) -> None:
        """Make the calls that were given this object raise `Cancelled`."""

@type_check_only
class Neighbourhood(Protocol):
    """The search round one parent, in stages. Threads may share every stage but `file`."""

    def reset(self, parent: _Bytes, minus: int, /) -> None: ...
    def list(self, cancel: Cancel, /) -> None: ...
    def too_large(self) -> bool:
        """After `list`: whether the table passed the memory limit. If so, no stage may follow."""
    def file(self, cancel: Cancel, /) -> None: ...
    def unite(self, cancel: Cancel, /) -> None: ...
    def search(self, cancel: Cancel, /) -> _Bytes: ...

@type_check_only
class Variant(Protocol):
    def clashes(self, batch: _Bytes, cancel: Cancel, /) -> _Bytes: ...
    def judge(self, batch: _Bytes, cancel: Cancel, /) -> _Bytes: ...
    def count(self, batch: _Bytes, cancel: Cancel, limit: int, /) -> NDArray[np.uint64]: ...
    def solve(self, batch: _Bytes, cancel: Cancel, /) -> _Bytes:
        """Rows of 82: the first solution, then the number of solutions up to 2."""
    def solutions(self, one: _Bytes, cancel: Cancel, limit: int, forbidden: _Bytes, /) -> _Bytes:
        """`forbidden[9 * cell + digit - 1]` says that the cell is not that digit."""
    def subcanon(self, batch: _Bytes, cancel: Cancel, /) -> _Bytes: ...
    def twins(self, batch: _Bytes, cancel: Cancel, limit: int, /) -> _Finds: ...
    def near(
        self, batch: _Bytes, cancel: Cancel, minus: _Bytes, plus: int, memory: int, /
    ) -> _Finds: ...
    def Neighbourhood(self, plus: int, memory: int, /) -> Neighbourhood: ...

# Those that this CPU can run, slowest first.
variants: dict[str, Variant]
