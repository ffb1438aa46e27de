"""Clusters: the connected components of a list under some kinds of link."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from cluehunt.arguments import checked
from cluehunt.clusters.components import Components
from cluehunt.clusters.links import LinkFinder, Links, checked_kind, needs_unique
from cluehunt.core.batch import Batch, Indices, Puzzles, as_batch, empty_batch, pack, to_strings
from cluehunt.core.solving import require_one_each, solve
from cluehunt.core.symmetry import canon
from cluehunt.core.unavoidable import USUAL_SIZE
from cluehunt.errors import InputError
from cluehunt.system.resources import memory_limit

# The memory for one puzzle, with its canonical form, its solution and the copies made in sorting.
_BYTES_PER_PUZZLE = 700
# This many puzzles are not counted, as they take little beside Python's own memory.
_FREE_PUZZLES = 20_000


@dataclass(frozen=True, eq=False)
class _LinksOnDemand(Sequence[Links]):
    """The links of each kind, found on first use, as they can take far more room than clusters."""

    finder: LinkFinder
    kinds: list[str]

    @cached_property
    def _found(self) -> list[Links]:
        return [self.finder.all_links(kind) for kind in self.kinds]

    def __getitem__(self, index: Any) -> Any:
        return self._found[index]

    def __len__(self) -> int:
        return len(self.kinds)

    def __repr__(self) -> str:
        return repr(self._found)


@dataclass(frozen=True)
class Clustering:
    """What `cluster` returns.

    - `puzzles` is a sorted batch of the distinct puzzles of the list, in subcanon form.
    - `numbers` has the cluster of each of those puzzles. Clusters count from 1, largest first.
    - `sizes` has the size of each puzzle's cluster.
    - `links` has a `Links` for each kind in `by`. Their indices refer to `puzzles`.
    - `bridges` has the `Links` of the kind `bridges` that join two different clusters, or is None
      if no such kind was given.
    - `positions` has, for each puzzle in the order given, the index of its form in `puzzles`.
    """

    puzzles: Batch
    numbers: Indices  # Each puzzle's cluster, from 1; the largest clusters come first.
    sizes: Indices  # The size of each puzzle's cluster.
    links: Sequence[Links] = field(repr=False)  # One entry for each kind of link.
    bridges: Links | None
    # For each puzzle as it was given, the index of its form in `puzzles`.
    positions: Indices = field(default_factory=lambda: np.empty(0, np.intp))

    def columns(self) -> dict[str, Any]:
        """Returns a dict of columns for `pandas.DataFrame`, with a row for each puzzle as given.

        The columns are "puzzle" (its subcanon form), "cluster" (the number of its cluster) and
        "size" (the size of that cluster).
        """
        at = self.positions
        return {
            "puzzle": to_strings(self.puzzles[at]),
            "cluster": self.numbers[at],
            "size": self.sizes[at],
        }

    def set_sizes(self, links: Links) -> Indices:
        """Returns, for each link, the number of cells in the unavoidable set that it refills.

        `links` is an entry of `self.links`, or `self.bridges`. The sizes are all 0 unless its kind
        is "twins" or "swaps".
        """
        if links.kind not in ("twins", "swaps"):
            return np.zeros(len(links.pairs), np.intp)
        first = self.puzzles[links.pairs[:, 0]]
        second = np.where(links.evidence, links.evidence, first)
        sizes: Indices = np.count_nonzero(solve(first).grids != solve(second).grids, axis=1)
        return sizes

    def summary(self) -> dict[int, int]:
        """Returns a dict that maps each size of cluster to the number of clusters of that size."""
        sizes, members = np.unique(self.sizes, return_counts=True)
        return dict(zip(sizes.tolist(), (members // sizes).tolist(), strict=True))


@checked
def cluster(
    puzzles: Puzzles,
    by: str | Iterable[str],
    *,
    links: bool = False,
    bridges: str | None = None,
    max_size: int = USUAL_SIZE,
    threads: int | None = None,
    memory: int | None = None,
    on_progress: Callable[[str, float], None] | None = None,
) -> Clustering:
    """Groups puzzles into clusters that links connect, and returns a `Clustering`.

    `puzzles` is one puzzle or many, as `as_batch` takes them. They are canonicalised, and
    duplicates are merged. `by` is a list of kinds of link, or one string with commas. Up to a
    morph, each kind links two puzzles as follows:

    - "minus:N": they have the same number of clues, and share all but at most N of them.
    - "floor:N": they share N clues. Their sizes may differ.
    - "twins": they have the same pattern, and the same solution in every blank cell.
    - "swaps": refilling one minimal unavoidable set of the solution turns one into the other, and
      changes more than two clues, and they are not twins. The set has at most `max_size` cells, or
      lies within two rows, two columns or two digits.
    - "pattern" and "solution": they have the same pattern, or the same solution.

    The result's `links` are found by a second search when they are first used. If the argument
    `links` is true, the first search keeps them instead. `bridges` names one more kind, of which
    only the links between different clusters are listed. `on_progress` is called with the name of a
    stage and the fraction of it that is done. `threads` defaults to all cores. `memory` is in
    bytes, or text such as "500M", and defaults to half of what the process may use.

    For "minus:N" and "floor:N", a short list has the distance of every pair measured, by branch and
    bound. In a long list, each subset of clues gets a hash that all its morphs share, the hashes
    are sorted, and only pairs with a hash in common are measured. So a hash can only rule a link
    out, and every link is confirmed by the exact distance. If the hashes do not fit `memory`, they
    are made in several passes, with a warning if that takes more than two. Twins need no search:
    two puzzles are twins exactly when their solutions, less their clues, are morphs of each other.

    The list itself is held in memory, and needs about 1 kB of `memory` for each puzzle. Raises
    `InputError` if it would take over three quarters of `memory`, if a kind is unknown, or if a
    puzzle is malformed or has clues that clash. Raises `PuzzleError` if a puzzle is not unique and
    a kind is "twins", "swaps" or "solution".
    """
    kinds = _kinds(by)
    bridges = None if bridges is None else checked_kind(bridges)
    batch = as_batch(puzzles)
    memory = memory_left(len(batch), memory_limit(memory))
    batch, solutions, positions = _distinct_puzzles(batch, [*kinds, bridges or ""], threads)
    finder = LinkFinder(batch, solutions, max_size, threads, memory, on_progress or _ignore)
    components = Components(len(batch))
    found = []
    for kind in kinds:
        if links:
            found.append(finder.all_links(kind))
            components.join(found[-1].pairs)
        else:
            finder.connect(kind, components)
    between = None if bridges is None else finder.all_links(bridges, components)
    kept = found if links else _LinksOnDemand(replace(finder, on_progress=_ignore), kinds)
    return Clustering(batch, *_numbered(components.roots), kept, between, positions)


def memory_left(puzzles: int, memory: int) -> int:
    """Returns the bytes of `memory` that are left once a list of `puzzles` puzzles is held.

    Raises `InputError` if the list would take over three quarters of `memory`.
    """
    held = max(puzzles - _FREE_PUZZLES, 0) * _BYTES_PER_PUZZLE
    if held > memory * 3 // 4:
        raise InputError(
            f"the list is too long to cluster within `memory`: {puzzles:,} puzzles need"
            f" {held * 4 // 3 // 2**20 + 1:,} MB; raise it, or cluster each size by itself"
        )
    return memory - held


def _kinds(by: str | Iterable[str]) -> list[str]:
    if not by:
        raise InputError("name at least one kind of link")
    return list(dict.fromkeys(map(checked_kind, str(by).split(","))))


def _distinct_puzzles(
    batch: Batch, kinds: list[str], threads: int | None
) -> tuple[Batch, Batch, Indices]:
    """Returns the distinct subcanon forms in sorted order, their solutions, and each input's index.

    The index says which of the forms the input has. The solutions are an empty batch unless one of
    the `kinds` needs them.
    """
    forms = canon(batch, threads=threads)
    _, first, form_of_input = np.unique(pack(forms), return_index=True, return_inverse=True)
    forms = forms[first]
    if not (kind := next(filter(needs_unique, kinds), None)):
        return forms, empty_batch(), form_of_input
    solutions, counts = solve(forms, threads=threads)
    # The counts are checked in the order of the input, so that an error names the first bad line.
    require_one_each(counts[form_of_input], f"a puzzle linked by {kind}")
    return forms, solutions, form_of_input


def _numbered(roots: Indices) -> tuple[Indices, Indices]:
    """Returns the number and the size of each puzzle's cluster. The largest cluster is number 1."""
    _, clusters, sizes = np.unique(roots, return_inverse=True, return_counts=True)
    numbers = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return numbers[clusters], sizes[clusters]


def _ignore(_stage: str, _share: float) -> None:
    pass
