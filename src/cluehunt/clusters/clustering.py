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

_BYTES_PER_PUZZLE = 700  # With its form, its solution, and the copies that sorting makes.
_FREE_PUZZLES = 20_000  # So many take little next to Python's own memory.


@dataclass(frozen=True, eq=False)
class _LinksOnDemand(Sequence[Links]):
    """The links of each kind, found when first used. They can take far more room than clusters."""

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
    """What `cluster` finds.

    `puzzles` are those of the list, sorted, in subcanon form, once each. Links index into them.
    """

    puzzles: Batch
    numbers: Indices  # Each puzzle's cluster, from 1; the largest clusters come first.
    sizes: Indices  # The size of each puzzle's cluster.
    links: Sequence[Links] = field(repr=False)  # For each kind.
    bridges: Links | None
    # For each puzzle as it was given, the index of its form in `puzzles`.
    positions: Indices = field(default_factory=lambda: np.empty(0, np.intp))

    def columns(self) -> dict[str, Any]:
        """A row for each puzzle, in the order given: its form, and its cluster with its size."""
        at = self.positions
        return {
            "puzzle": to_strings(self.puzzles[at]),
            "cluster": self.numbers[at],
            "size": self.sizes[at],
        }

    def set_sizes(self, links: Links) -> Indices:
        """For each twins or swaps link, the size of the unavoidable set that it refills; else 0."""
        if links.kind not in ("twins", "swaps"):
            return np.zeros(len(links.pairs), np.intp)
        first = self.puzzles[links.pairs[:, 0]]
        second = np.where(links.evidence, links.evidence, first)
        sizes: Indices = np.count_nonzero(solve(first).grids != solve(second).grids, axis=1)
        return sizes

    def summary(self) -> dict[int, int]:
        """The number of clusters of each size, by size."""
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
    """Cluster a list `by` any of "minus:N", "floor:N", "twins", "swaps", "pattern" and "solution".

    The result's `links` are found by a second search when they are first used. With `links`, the
    first search keeps them instead. `bridges` names a kind, whose links between two clusters are
    found. `max_size` bounds the sets that swaps refill. `on_progress` is called with the name of a
    stage and the share of it that is done.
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
    """What is left for the search once a list of that length is held. Refuses one too long."""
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
    """The distinct subcanon forms, sorted; their solutions, if needed; and which each input has."""
    forms = canon(batch, threads=threads)
    _, first, form_of_input = np.unique(pack(forms), return_index=True, return_inverse=True)
    forms = forms[first]
    if not (kind := next(filter(needs_unique, kinds), None)):
        return forms, empty_batch(), form_of_input
    solutions, counts = solve(forms, threads=threads)
    # In the order of the input, so that an error names the first line at fault.
    require_one_each(counts[form_of_input], f"a puzzle linked by {kind}")
    return forms, solutions, form_of_input


def _numbered(roots: Indices) -> tuple[Indices, Indices]:
    """For each puzzle, the number and the size of its cluster. The largest cluster is number 1."""
    _, clusters, sizes = np.unique(roots, return_inverse=True, return_counts=True)
    numbers = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return numbers[clusters], sizes[clusters]


def _ignore(_stage: str, _share: float) -> None:
    pass
