"""The C++ kernel, built from kernel/. Its bindings are in kernel/python/bindings.hpp.

The searches release the GIL, and those that take a `CancelToken` also stop at Ctrl-C. A batch is a
C-contiguous array with a row of 81 cells, from 0 to 9, for each puzzle; the kernel does not check
the cells. Only the solver's functions take clues that clash. `memory` is always in bytes.
"""

from typing import Protocol, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
# A move's results, the index in the batch of each one's source, and the sources that passed a
# limit. Those are unfinished, and none of their results is listed.
_Finds: TypeAlias = tuple[_Bytes, NDArray[np.uint32], NDArray[np.uint32]]
# For each number of clues from 0 to 81: the most solutions that a result may have.
_Wanted: TypeAlias = NDArray[np.uint64]
# A walk's nodes as rows of bytes, and the numbers of those that do not wait.
_Tree: TypeAlias = tuple[_Bytes, NDArray[np.int32]]

class Cancelled(Exception):
    """Raised by a call whose `CancelToken` was requested."""

class CancelToken:
    """Lets one thread stop the kernel calls of others."""

    def request(self) -> None:
        """Make the calls that were given this object raise `Cancelled`."""
    def is_requested(self) -> bool: ...

@type_check_only
class Neighbourhood(Protocol):
    """The search for the wanted puzzles at {-minus,+plus} from a parent.

    `search_each` does it all on one thread. To share one parent between threads, call `reset`, and
    then the stages `list`, `file`, `unite` and `search`, each once the one before has ended.
    """

    def search_each(self, batch: _Bytes, cancel: CancelToken, minus: _Bytes, /) -> _Finds:
        """Search round each parent. `minus` has the number of clues to delete from each."""
    def reset(self, parent: _Bytes, cancel: CancelToken, minus: int, /) -> None:
        """Start on one parent, given as a batch of one."""
    def progress(self) -> float:
        """An estimate from 0 to 1 for that parent. Any thread may ask."""
    def list(self, cancel: CancelToken, /) -> None:
        """List the grids of the table, if one is used. Threads may share this."""
    def file(self, cancel: CancelToken, /) -> None:
        """File those grids by the clues that they contradict. Only one thread may call this."""
    def unite(self, cancel: CancelToken, /) -> None:
        """Unite the candidates of the grids that are filed together. Threads may share this."""
    def search(self, cancel: CancelToken, /) -> _Bytes:
        """Return the results. Threads that call this together each get a part."""
    def grid_count(self) -> int:
        """How many grids the table holds, once they are filed."""
    def table_too_large(self) -> bool:
        """Whether it gave up because the table passed the memory."""
    def gave_up(self) -> bool:
        """After `search`: whether it passed the memory limit, so that results are missing."""

@type_check_only
class Scan(Protocol):
    """The search for one grid's small minimal puzzles. Any thread may call it at any time."""

    def search(self, cancel: CancelToken, /) -> None:
        """Work until nothing is left that another thread has not begun."""
    def progress(self) -> float:
        """From 0 to 1. At 1 the search is complete."""
    def take(self) -> _Bytes:
        """The finds since the last call, as they lie in the grid. Some may come again."""

@type_check_only
class Filter(Protocol):
    """A set of fingerprints in bounded memory, which forgets old ones once it is full.

    Any thread may call it at any time.
    """

    def add(self, fingerprints: NDArray[np.uint64], /) -> None: ...
    def has(self, fingerprints: NDArray[np.uint64], /) -> _Bytes:
        """For each fingerprint, 1 if it is in the set, and else 0."""

@type_check_only
class Variant(Protocol):
    """The kernel as compiled for one instruction set. All variants give the same results."""

    def clashes(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """For each puzzle, 1 if a digit is repeated in a row, column or box, and else 0."""
    def judge(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """For each puzzle, the value of its `Verdict`."""
    def count(self, batch: _Bytes, cancel: CancelToken, limit: int, /) -> NDArray[np.uint64]:
        """For each puzzle, its number of solutions, counted no further than `limit`."""
    def solve(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Rows of 82: the first solution or blanks, then the number of solutions up to 2."""
    def solutions(
        self, one: _Bytes, cancel: CancelToken, limit: int, forbidden: _Bytes, /
    ) -> _Bytes:
        """Up to `limit` solutions of one puzzle.

        If `forbidden[9 * cell + digit - 1]` is not 0, the cell may not have that digit.
        """
    def witnesses(self, one: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """81 rows: for each cell, a grid that proves its clue needed, or blanks."""
    def expand(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Rows of 82: the puzzle with all that singles place, then 0 at a contradiction."""
    def rate(
        self, batch: _Bytes, cancel: CancelToken, most_depth: int, most_length: int, /
    ) -> NDArray[np.int8]:
        """Rows of 2: the trial-and-error depth, and the length of braid needed at that depth.

        The depth is -1 for no solution, and -2 for several. Neither figure is counted beyond its
        bound, which is at most 127. At `most_depth`, the length is left at 0.
        """
    def guardians(self, batch: _Bytes, cancel: CancelToken, /) -> NDArray[np.int8]:
        """For each puzzle, the fewest guardians of any tridagon, or -1 if it has none."""
    def tridagon(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Rows of 15: the three digits and the twelve cells of that tridagon, or zeros."""
    def count_by_guardians(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Each puzzle's solutions, up to 2. It is quicker than `count` if there is a tridagon."""
    def canon(self, batch: _Bytes, cancel: CancelToken, form: int, /) -> _Bytes:
        """Each puzzle in the canonical form that has this number in `FORMS`."""
    def transforms(self, batch: _Bytes, cancel: CancelToken, form: int, /) -> _Bytes:
        """Rows of 28: the transform that takes each puzzle to that form.

        `Transform` in kernel/base/types.hpp gives the layout.
        """
    def automorphisms(self, batch: _Bytes, cancel: CancelToken, /) -> NDArray[np.uint32]:
        """For each puzzle, how many cell maps give it back with some relabelling."""
    def unavoidable(self, grids: _Bytes, cancel: CancelToken, size: int, /) -> _Finds:
        """Each grid's minimal unavoidable sets of up to `size` cells.

        A set is written as the grid's digits in its cells, once for each other way to fill it.
        """
    def twins(
        self, batch: _Bytes, cancel: CancelToken, redundant_too: bool, limit: int, /
    ) -> _Finds:
        """The irreducible twins, or all of them. A source with over `limit` twins is unfinished."""
    def swaps(
        self, batch: _Bytes, cancel: CancelToken, size: int, least: int | None, memory: int, /
    ) -> _Finds:
        """The minimal puzzles of `least` clues or more inside the swaps; with None, the swaps.

        `size` bounds the unavoidable sets, but for those within two rows, columns or digits.
        """
    def minimize(self, batch: _Bytes, cancel: CancelToken, least: int, memory: int, /) -> _Finds:
        """The minimal puzzles of `least` clues or more inside each unique puzzle."""
    def step(
        self, batch: _Bytes, cancel: CancelToken, plus: _Bytes, wanted: _Wanted, memory: int, /
    ) -> tuple[_Finds, NDArray[np.uint64]]:
        """The wanted puzzles at {-1,+plus}, and how many solutions each has."""
    def new_filter(self, memory: int, /) -> Filter:
        """Make an empty filter, which grows to `memory` at most."""
    def fingerprints(self, keys: _Bytes, /) -> NDArray[np.uint64]:
        """The fingerprint of each key. The keys are joined end to end."""
    # A walk's nodes go in joined end to end. The kernel does not check them, or their numbers.
    def prune(self, nodes: _Bytes, stepped: NDArray[np.int32], most: int, /) -> _Tree:
        """The best waiting nodes with their ancestors, up to about `most` in all."""
    def stretch(
        self,
        cancel: CancelToken,
        stepped_on: Filter,
        nodes: _Bytes,
        stepped: NDArray[np.int32],
        level: float,
        steps: int,
        constants: dict[str, float],
        penalties: NDArray[np.float64],
        to_report: _Wanted,
        seconds: float,
        most_steps: int,
        most_nodes: int,
        memory: int,
        kind: int,
        /,
    ) -> tuple[_Tree, float, _Bytes, NDArray[np.uint64]] | None:
        """The new tree and level, the finds and the fingerprints; see `Stretch` in moves/walk.py.

        `kind` is the number of the symmetry that the walk keeps, or -1 for the ordinary walk. It
        returns None if one step's results passed the memory.
        """
    def Neighbourhood(
        self, plus: int, wanted: _Wanted, method: int, memory: int, /
    ) -> Neighbourhood:
        """Make a search that adds up to `plus` clues. `method` is a `Method` of moves/near.py."""
    def symmetries(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """For each pattern, a bit for each symmetry that some morph has. Clues may clash."""
    def symmetric_transforms(self, batch: _Bytes, cancel: CancelToken, kind: int, /) -> _Bytes:
        """As `transforms`, to a morph with the symmetry of that number; else a row of zeros."""
    # The next three do only one of so many parts of each puzzle's search.
    def fill(
        self,
        batch: _Bytes,
        cancel: CancelToken,
        relabels: bool,
        part: int,
        parts: int,
        memory: int,
        /,
    ) -> _Finds:
        """The minimal puzzles with a digit in each cell that holds 10.

        Without `relabels`, the digits that no clue has are brought in only in ascending order.
        """
    def change(
        self, batch: _Bytes, cancel: CancelToken, most: int, part: int, parts: int, memory: int, /
    ) -> _Finds:
        """The minimal puzzles that differ from each in the digits of at most so many clues."""
    def replace_orbits(
        self,
        batch: _Bytes,
        cancel: CancelToken,
        kind: int,
        minus: int,
        plus: int,
        part: int,
        parts: int,
        memory: int,
        /,
    ) -> _Finds:
        """The minimal puzzles at {-minus,+plus} that differ from each in whole orbits of cells."""
    # The next four make the `count` attempts from number `first` on, and return the puzzles of
    # those that succeed. An attempt depends only on the seed and on its own number.
    def random_minimal(self, cancel: CancelToken, seed: int, first: int, count: int, /) -> _Bytes:
        """Every attempt succeeds. These puzzles are minimal, as are those of the next two."""
    def random_symmetric(
        self, cancel: CancelToken, seed: int, first: int, count: int, kind: int, clues: int, /
    ) -> _Bytes:
        """The patterns show that symmetry. With 0 for `clues`, a far quicker method chooses it."""
    def random_on_pattern(
        self, cancel: CancelToken, seed: int, first: int, count: int, pattern: _Bytes, /
    ) -> _Bytes:
        """The puzzles have their clues where the one row of `pattern` is not 0."""
    def random_automorphic(
        self, cancel: CancelToken, seed: int, first: int, count: int, kind: int, /
    ) -> _Bytes:
        """Irreducible puzzles whose digits have a walk's symmetry too. Every attempt succeeds."""
    def Scan(self, grid: _Bytes, allowed: _Bytes, cancel: CancelToken, most: int, /) -> Scan:
        """Prepare the search of one grid, for up to `most` clues among those of `allowed`."""
    def align(self, pairs: _Bytes, cancel: CancelToken, most: int, /) -> _Bytes:
        """For each pair of rows, a row of 29.

        It has the distance from the first puzzle to the second, or 255 if that is over `most`, and
        then the transform that takes the second onto the first.
        """
    def subset_keys(
        self, batch: _Bytes, cancel: CancelToken, minus: int, bits: int, part: int, parts: int, /
    ) -> NDArray[np.uint64]:
        """A hash of each subset that lacks `minus` clues, the same for all its morphs.

        The low `bits` hold the puzzle's index instead. The hashes are split into `parts` parts, and
        only those of `part` are returned.
        """
    # A key is a puzzle packed into 41 bytes. Keys go in joined end to end, and come out as rows.
    # These calls cannot be cancelled, so give them one block of a list at a time.
    def count_ascending(self, keys: _Bytes, /) -> int:
        """How many keys from the start are each greater than the one before."""
    def sort_distinct(self, keys: _Bytes, /) -> _Bytes:
        """The keys in order, each once."""
    def merge(self, left: _Bytes, right: _Bytes, keep: int, /) -> tuple[_Bytes, int, int]:
        """Walk two ascending lists until either ends: the keys kept, and how many each gave.

        `keep` has a bit for the keys only in `left` (1), in both (2) and only in `right` (4).
        """
    def read_lines(self, text: _Bytes, /) -> _Bytes:
        """The keys of lines such as `write_lines` makes; none if there is any other line."""
    def write_lines(self, keys: _Bytes, bare: bool, /) -> _Bytes:
        """A line for each key: the puzzle and, unless `bare`, a tab and its number of clues."""

# The variants that this CPU can run, by name, slowest first.
variants: dict[str, Variant]
