"""The C++ kernel, built from kernel/. Its bindings are in kernel/python/bindings.hpp.

The searches release the GIL, and those that take a `CancelToken` also stop at Ctrl-C. A batch is a
C-contiguous array with a row of 81 cells for each puzzle. A cell holds a digit, or 0 for a blank,
and the kernel does not check that. Clues may clash only in the solver's functions, and where a
docstring says so. `memory` is always a limit in bytes, and `kind` is the index of a symmetry in
`ALL_KINDS` in core/patterns.py.
"""

from typing import Protocol, TypeAlias, type_check_only

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
# What a move returns: the puzzles found, the index in the input batch of each find's source, and
# the indices of the unfinished sources. A source is unfinished if it exceeded a limit, and then
# none of its results is listed.
_Finds: TypeAlias = tuple[_Bytes, NDArray[np.uint32], NDArray[np.uint32]]
# For each number of clues from 0 to 81: the most solutions that a result may have. An entry of 0
# means that no result of that size is wanted.
_Wanted: TypeAlias = NDArray[np.uint64]
# A walk's nodes as rows of bytes, and the indices of the nodes that are no longer waiting.
_Tree: TypeAlias = tuple[_Bytes, NDArray[np.int32]]

class Cancelled(Exception):
    """Raised by a kernel call after `request` has been called on its `CancelToken`."""

class CancelToken:
    """Lets one thread stop the kernel calls that other threads are running."""

    def request(self) -> None:
        """Makes the calls that were given this token raise `Cancelled`."""
    def is_requested(self) -> bool: ...

@type_check_only
class Neighbourhood(Protocol):
    """The search for the wanted puzzles that delete `minus` clues of a parent and add up to `plus`.

    `search_each` does the whole search on one thread. To share one parent between threads, call
    `reset`, and then the stages `list`, `file`, `unite` and `search`. Every thread must finish a
    stage before the next begins. The first three stages build a table of the grids that contradict
    few of the parent's clues, and do nothing if the search uses the solver instead.
    """

    def search_each(self, batch: _Bytes, cancel: CancelToken, minus: _Bytes, /) -> _Finds:
        """Searches round each parent in `batch`. `minus` has the clues to delete for each."""
    def reset(self, parent: _Bytes, cancel: CancelToken, minus: int, /) -> None:
        """Starts the search round `parent`, a batch of one puzzle, to delete `minus` clues."""
    def progress(self) -> float:
        """Estimates how much of the parent's search is done, from 0 to 1. Any thread may ask."""
    def list(self, cancel: CancelToken, /) -> None:
        """Lists the grids for the table. Several threads may share this stage."""
    def file(self, cancel: CancelToken, /) -> None:
        """Groups the grids by the clues that they contradict. Only one thread may call this."""
    def unite(self, cancel: CancelToken, /) -> None:
        """Takes the union of the candidates of each group of grids. Threads may share this."""
    def search(self, cancel: CancelToken, /) -> _Bytes:
        """Returns the results, perhaps with repeats. Threads that share this each get a part."""
    def grid_count(self) -> int:
        """Returns the number of grids in the table, once `file` has run."""
    def table_too_large(self) -> bool:
        """Says whether the search gave up because the table exceeded the memory limit."""
    def gave_up(self) -> bool:
        """Says, after `search`, whether results are missing because of the memory limit."""

@type_check_only
class Scan(Protocol):
    """The search for one grid's minimal puzzles with few clues. Every method is thread-safe."""

    def search(self, cancel: CancelToken, /) -> None:
        """Searches until every branch is finished or has been claimed by another thread."""
    def progress(self) -> float:
        """Returns the fraction of the search that is done. At 1, the search is complete."""
    def take(self) -> _Bytes:
        """Returns the puzzles found since the last call, in the grid's own layout.

        The same puzzle may be returned more than once.
        """

@type_check_only
class Filter(Protocol):
    """The fingerprints, or 64-bit hashes, of the puzzles that walks have stepped on.

    Its memory is bounded, so it forgets old fingerprints once it is full, and on rare occasions it
    takes a new fingerprint for a stored one. Any thread may call it at any time.
    """

    def add(self, fingerprints: NDArray[np.uint64], /) -> None: ...
    def has(self, fingerprints: NDArray[np.uint64], /) -> _Bytes:
        """Returns 1 for each fingerprint that is in the set, and 0 for each that is not."""

@type_check_only
class Variant(Protocol):
    """The kernel as compiled for one instruction set. All variants give the same results."""

    def clashes(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Returns 1 for each puzzle that repeats a digit in a row, column or box, and else 0."""
    def judge(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Returns the value of each puzzle's `Verdict`, as core/solving.py defines it."""
    def count(self, batch: _Bytes, cancel: CancelToken, limit: int, /) -> NDArray[np.uint64]:
        """Returns each puzzle's number of solutions, counted no further than `limit`."""
    def solve(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Returns 82 bytes for each puzzle: a solution, and the number of solutions up to 2.

        The 81 cells are blank if there is no solution.
        """
    def solutions(
        self, one: _Bytes, cancel: CancelToken, limit: int, forbidden: _Bytes, /
    ) -> _Bytes:
        """Returns up to `limit` solutions of the single puzzle in the batch `one`.

        `forbidden` has 729 entries. If `forbidden[9 * cell + digit - 1]` is not 0, the cell may not
        have that digit.
        """
    def witnesses(self, one: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Returns a row for each of the 81 cells of the single puzzle in the batch `one`.

        If the cell has a needed clue, its row is a grid that contradicts that clue and no other.
        Otherwise the row is blank.
        """
    def expand(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Returns 82 bytes for each puzzle: its cells after all singles are placed, and a flag.

        The flag is 0 if the singles met a contradiction, and 1 otherwise.
        """
    def rate(
        self, batch: _Bytes, cancel: CancelToken, most_depth: int, most_length: int, /
    ) -> NDArray[np.int8]:
        """Returns two numbers for each puzzle: its trial-and-error depth, and a braid length.

        The length is that of the braids which the puzzle needs at its depth. The depth is -1 if
        there is no solution, and -2 if there are several. Counting stops at `most_depth` and
        `most_length`, which may be up to 127. If the depth reaches `most_depth`, the length is left
        at 0.
        """
    def guardians(self, batch: _Bytes, cancel: CancelToken, /) -> NDArray[np.int8]:
        """Returns the fewest guardians of any tridagon in each puzzle, or -1 if it has none."""
    def tridagon(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Returns 15 bytes for each puzzle, which describe its tridagon with the fewest guardians.

        They are the three digits and then the twelve cells, or all zeros if there is no tridagon.
        """
    def count_by_guardians(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Counts each puzzle's solutions up to 2. With a tridagon, it is quicker than `count`."""
    def canon(self, batch: _Bytes, cancel: CancelToken, form: int, /) -> _Bytes:
        """Returns each puzzle in the canonical `form`, a value of `FORMS` in core/symmetry.py."""
    def transforms(self, batch: _Bytes, cancel: CancelToken, form: int, /) -> _Bytes:
        """Returns the transform, of 28 bytes, that takes each puzzle to the canonical `form`.

        `Transform` in kernel/base/types.hpp gives the layout.
        """
    def automorphisms(self, batch: _Bytes, cancel: CancelToken, /) -> NDArray[np.uint32]:
        """Counts, for each puzzle, the cell maps that leave it unchanged after a relabelling."""
    def unavoidable(self, grids: _Bytes, cancel: CancelToken, size: int, /) -> _Finds:
        """Returns each grid's minimal unavoidable sets of up to `size` cells.

        A set is written as a puzzle that has the grid's digits in the set's cells. It is listed
        once for each other way to fill it.
        """
    def twins(
        self, batch: _Bytes, cancel: CancelToken, redundant_too: bool, limit: int, /
    ) -> _Finds:
        """Returns each puzzle's irreducible twins, or all its twins if `redundant_too` is true.

        A twin refills the clue cells, and keeps the solution's digits in the blank cells. A puzzle
        with more than `limit` twins is left unfinished.
        """
    def swaps(
        self, batch: _Bytes, cancel: CancelToken, size: int, least: int | None, memory: int, /
    ) -> _Finds:
        """Returns the minimal puzzles of at least `least` clues inside each puzzle's unique swaps.

        If `least` is None, it returns the unique swaps themselves. A swap refills one minimal
        unavoidable set of the solution, and takes the new digits in the clue cells. The sets have
        up to `size` cells, or else lie within two rows, two columns or two digits.
        """
    def minimize(self, batch: _Bytes, cancel: CancelToken, least: int, memory: int, /) -> _Finds:
        """Returns the minimal puzzles of at least `least` clues inside each unique puzzle."""
    def step(
        self, batch: _Bytes, cancel: CancelToken, plus: _Bytes, wanted: _Wanted, memory: int, /
    ) -> tuple[_Finds, NDArray[np.uint64]]:
        """Returns the `wanted` irreducible neighbours of each puzzle, and their solution counts.

        A neighbour of `batch[n]` deletes one clue and adds up to `plus[n]`.
        """
    def new_filter(self, memory: int, /) -> Filter:
        """Returns an empty filter, which grows to at most `memory` bytes."""
    def fingerprints(self, keys: _Bytes, /) -> NDArray[np.uint64]:
        """Returns the 64-bit hash of each packed puzzle. The `keys` are joined end to end."""
    # A walk's `nodes` are passed as one flat array of bytes. The kernel checks neither the nodes
    # nor the indices in `stepped`.
    def prune(self, nodes: _Bytes, stepped: NDArray[np.int32], most: int, /) -> _Tree:
        """Returns a tree of the best waiting nodes and their ancestors, up to about `most` nodes.

        `stepped` has the numbers of the `nodes` that are no longer waiting.
        """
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
        """Runs one batch of a walk's steps. `Stretch` in moves/walk.py describes the arguments.

        Returns the new tree, the new level, the nodes of the finds, and the fingerprints of the
        puzzles stepped on. Returns None instead if one step's results exceeded `memory`. `kind` is
        the symmetry that the walk keeps, or -1 for the ordinary walk.
        """
    def Neighbourhood(
        self, plus: int, wanted: _Wanted, method: int, memory: int, /
    ) -> Neighbourhood:
        """Returns a search that adds up to `plus` clues, and keeps the `wanted` results.

        `method` is a value of `Method` in moves/near.py.
        """
    def symmetries(self, batch: _Bytes, cancel: CancelToken, /) -> _Bytes:
        """Returns a bit mask for each puzzle, of the symmetries of its pattern's morphs.

        Bit n stands for `KINDS[n]` in core/patterns.py. The clues may clash.
        """
    def symmetric_transforms(self, batch: _Bytes, cancel: CancelToken, kind: int, /) -> _Bytes:
        """Returns a transform for each puzzle, to a morph whose pattern shows the symmetry `kind`.

        The rows are laid out as in `transforms`. A row is all zeros if there is no such morph.
        """
    # The next three functions split each puzzle's search into `parts` parts, and run only part
    # number `part`.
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
        """Returns the minimal puzzles that put a digit into each cell that holds the value 10.

        Digits that no clue has are interchangeable. Unless `relabels` is true, they are brought in
        only in ascending order, which leaves out results that differ only in their names.
        """
    def change(
        self, batch: _Bytes, cancel: CancelToken, most: int, part: int, parts: int, memory: int, /
    ) -> _Finds:
        """Returns the minimal puzzles that change the digits of up to `most` clues of a source."""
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
        """Returns the minimal puzzles that delete and add whole orbits of the symmetry `kind`.

        Up to `minus` clues are deleted, and a result has at most `plus - minus` more clues than its
        source.
        """
    # The next four functions make `count` attempts, numbered from `first`, and return the puzzles
    # of the attempts that succeed. An attempt depends only on `seed` and on its own number.
    def random_minimal(self, cancel: CancelToken, seed: int, first: int, count: int, /) -> _Bytes:
        """Returns random minimal puzzles. Every attempt succeeds."""
    def random_symmetric(
        self, cancel: CancelToken, seed: int, first: int, count: int, kind: int, clues: int, /
    ) -> _Bytes:
        """Returns random minimal puzzles of `clues` clues, whose patterns show symmetry `kind`.

        If `clues` is 0, a far quicker method is used, which usually gives 21 to 24 clues.
        """
    def random_on_pattern(
        self, cancel: CancelToken, seed: int, first: int, count: int, pattern: _Bytes, /
    ) -> _Bytes:
        """Returns random minimal puzzles with clues where the one row of `pattern` is not 0."""
    def random_automorphic(
        self, cancel: CancelToken, seed: int, first: int, count: int, kind: int, /
    ) -> _Bytes:
        """Returns random irreducible puzzles in which the digits too have the symmetry `kind`.

        `kind` must be the half turn, the diagonal or sticks. Every attempt succeeds, and each
        puzzle has under 256 solutions.
        """
    def Scan(self, grid: _Bytes, allowed: _Bytes, cancel: CancelToken, most: int, /) -> Scan:
        """Prepares the search for the minimal puzzles of `grid` that have up to `most` clues.

        `grid` and `allowed` are batches of one row. Clues go only where `allowed` is not 0.
        """
    def align(self, pairs: _Bytes, cancel: CancelToken, most: int, /) -> _Bytes:
        """Returns 29 bytes for each pair of puzzles, where rows 2n and 2n + 1 form a pair.

        The first byte is the distance from the first puzzle to the second, or 255 if that is over
        `most`. The rest are the transform that takes the second puzzle closest to the first.
        """
    def subset_keys(
        self, batch: _Bytes, cancel: CancelToken, minus: int, bits: int, part: int, parts: int, /
    ) -> NDArray[np.uint64]:
        """Returns a hash of each subset that results from removing `minus` clues from a puzzle.

        All morphs of a subset hash alike. The low `bits` bits of each hash are replaced by the
        puzzle's index in `batch`. The hashes are split into `parts` parts, and only part number
        `part` is returned.
        """
    # A key is a puzzle packed into 41 bytes. Keys are passed as one flat array of bytes, and are
    # returned as rows. These calls cannot be cancelled, so give them one block of a list at a time.
    def count_ascending(self, keys: _Bytes, /) -> int:
        """Returns the number of keys in the longest strictly ascending prefix of `keys`."""
    def sort_distinct(self, keys: _Bytes, /) -> _Bytes:
        """Returns the `keys` sorted and without duplicates."""
    def merge(self, left: _Bytes, right: _Bytes, keep: int, /) -> tuple[_Bytes, int, int]:
        """Merges two ascending lists of keys, and stops as soon as either is used up.

        Returns the keys that it kept, and how many keys it read from `left` and from `right`. The
        bit mask `keep` selects the keys only in `left` (1), in both (2) and only in `right` (4).
        """
    def read_lines(self, text: _Bytes, /) -> _Bytes:
        """Returns the keys of `text`, or none unless every line is as `write_lines` writes it."""
    def write_lines(self, keys: _Bytes, bare: bool, /) -> _Bytes:
        """Returns a line for each key: the puzzle and, unless `bare`, a tab and its clue count."""

# A search counts each of its results as this many bytes against its limit on memory.
BYTES_PER_RESULT: int
# The variants that this CPU can run, by name, slowest first.
variants: dict[str, Variant]
