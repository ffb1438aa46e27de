"""Finds the links of each kind between the puzzles of a list, with the evidence for each link."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.clusters.candidates import Candidates
from cluehunt.clusters.components import Components, Pairs
from cluehunt.clusters.distances import align
from cluehunt.clusters.groups import pairs_within_groups
from cluehunt.core.batch import Batch, Indices, clue_counts, empty_batch, join, pack
from cluehunt.core.symmetry import canon, canon_codes, subcanon
from cluehunt.core.transforms import apply_codes, inverse_codes
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_parts
from cluehunt.system.variant import kernel

_KIND = re.compile(r"(minus|floor):0*(\d|[1-7]\d|8[01])|twins|swaps|pattern|solution", re.ASCII)
_SWAPS_AT_A_TIME = 8
# A swap that changes fewer clues is not counted as a link, since `minus:2` finds those.
_LEAST_CHANGED = 3


class Links(NamedTuple):
    """All the links of one `kind`, such as "minus:2" or "twins".

    `pairs` has the shape (n, 2), and each row holds two indices into `Clustering.puzzles`.
    `evidence` has the shape (n, 81), and each row shows why that pair is linked:

    - For "minus:N" and "floor:N", it has the clues of the first puzzle that a morph of the second
      keeps.
    - For "twins" and "swaps", it has the new digits of the clues that change to turn the first
      puzzle into a morph of the second.
    - For "pattern" and "solution", it is the canonical pattern or the minlex grid that they share.
      For these two kinds, each puzzle is linked only to the first puzzle that shares it.
    """

    kind: str
    pairs: Pairs
    evidence: Batch


def checked_kind(kind: str) -> str:
    """Checks a kind of link, and returns its usual spelling, such as minus:5 for minus:05."""
    if not (match := _KIND.fullmatch(kind)):
        kinds = "minus:N or floor:N (N up to 81), twins, swaps, pattern or solution"
        raise InputError(f"{kind!r} is not a kind of link; write {kinds}")
    return f"{match[1]}:{match[2]}" if match[1] else kind


def needs_unique(kind: str) -> bool:
    return kind in ("twins", "swaps", "solution")


@dataclass(frozen=True)
class LinkFinder:
    """Finds links in a list that is sorted, in subcanon form and without duplicates."""

    puzzles: Batch
    solutions: Batch  # Each puzzle's solution. It may be empty if no kind `needs_unique`.
    max_size: int
    threads: int | None
    memory: int
    on_progress: Callable[[str, float], None]

    def all_links(self, kind: str, apart_in: Components | None = None) -> Links:
        """Returns each link of this `kind` once, sorted by the indices of its puzzles.

        With `apart_in`, it returns only the links between different components of `apart_in`.
        """
        parts = list(self._links(kind, apart_in, every=True))
        pairs = np.concatenate([np.empty((0, 2), np.intp), *(pairs for pairs, _ in parts)])
        first = np.unique(np.sort(pairs, axis=1), axis=0, return_index=True)[1]
        first = first if apart_in is None else first[apart_in.are_apart(pairs[first])]
        return Links(kind, pairs[first], join(evidence for _, evidence in parts)[first])

    def connect(self, kind: str, components: Components) -> None:
        """Joins the components that links of this `kind` connect, without keeping the links."""
        for pairs, _ in self._links(kind, components, every=False):
            components.join(pairs)

    def _links(
        self, kind: str, apart_in: Components | None, every: bool
    ) -> Iterator[tuple[Pairs, Batch]]:
        """Yields arrays of linked pairs, each with its evidence. A link may come more than once.

        Pairs that are already connected in `apart_in` may be skipped. If `every` is false, it may
        also skip the evidence, and any link that is not needed to connect the puzzles.
        """
        if kind.startswith("minus:"):
            yield from self._within_minus(kind, apart_in)
        elif kind.startswith("floor:"):
            shared = int(kind.removeprefix("floor:"))
            members = np.flatnonzero(clue_counts(self.puzzles) >= shared)
            yield from self._sharing(members, shared, kind, apart_in)
        elif kind == "swaps":
            yield from self._swap_links()
        elif kind == "twins":
            yield (
                self._twin_links()
                if every
                else (_pairs_with_first(self._twin_classes), empty_batch())
            )
        else:
            forms = self._patterns if kind == "pattern" else self._minlex_grids()
            pairs = _pairs_with_first(_classes(forms))
            yield pairs, forms[pairs[:, 0]]

    def _within_minus(
        self, kind: str, apart_in: Components | None
    ) -> Iterator[tuple[Pairs, Batch]]:
        minus, clues = int(kind.removeprefix("minus:")), clue_counts(self.puzzles)
        for size in np.unique(clues).tolist():
            members, stage = np.flatnonzero(clues == size), f"{kind}, {size}s"
            yield from self._sharing(members, max(size - minus, 0), stage, apart_in)

    def _sharing(
        self, members: Indices, shared: int, stage: str, apart_in: Components | None
    ) -> Iterator[tuple[Pairs, Batch]]:
        """Yields the pairs of `members` with `shared` clues in common, and those clues."""
        report, clues = partial(self.on_progress, stage), clue_counts(self.puzzles)
        for local in Candidates(self.puzzles[members], shared, self.threads, self.memory, report):
            candidates = members[local] if apart_in is None else apart_in.apart(members[local])
            for size in np.unique(sizes := clues[candidates[:, 0]]).tolist():
                pairs, minus = candidates[sizes == size], size - shared
                a, b = self.puzzles[pairs[:, 0]], self.puzzles[pairs[:, 1]]
                close, _, codes = align(a, b, minus, self.threads, least=1 if minus > 7 else 256)
                a, morphed = a[close], apply_codes(b[close], codes[close])
                yield pairs[close], a * (a == morphed)

    def _twin_links(self) -> tuple[Pairs, Batch]:
        """Returns every pair of twins, with the cells in which they differ.

        A puzzle's *rest* is its solution with the clue cells blanked, and twins have the same rest
        up to a morph. So one twin is laid over the other by the transform that canonicalises its
        own rest, followed by the inverse of the transform that canonicalises the other's.
        """
        pairs = _every_pair(self._twin_classes)
        rests = self.solutions - self.puzzles
        a, b = (canon_codes(rests[side], "subcanon", self.threads) for side in pairs.T)
        twins = apply_codes(apply_codes(self.puzzles[pairs[:, 1]], b), inverse_codes(a))
        return pairs, twins * (twins != self.puzzles[pairs[:, 0]])

    def _swap_links(self) -> Iterator[tuple[Pairs, Batch]]:
        # A swap keeps the pattern, and twins do not count as swaps. So a puzzle is searched only if
        # the list has another puzzle with its pattern that is not its twin.
        patterns, twins = _classes(self._patterns), self._twin_classes
        sources = np.flatnonzero(np.isin(patterns, patterns[patterns != twins]))
        starts = range(0, len(sources), _SWAPS_AT_A_TIME)
        parts = (sources[start : start + _SWAPS_AT_A_TIME] for start in starts)
        for done, (pairs, cells) in enumerate(map_parts(self._swaps_of, parts, self.threads)):
            self.on_progress("swaps", done / len(starts))
            kept = twins[pairs[:, 0]] != twins[pairs[:, 1]]
            kept &= clue_counts(cells) >= _LEAST_CHANGED
            yield pairs[kept], cells[kept]

    def _swaps_of(self, sources: Indices, cancel: CancelToken) -> tuple[Pairs, Batch]:
        """Returns the links from `sources` to their swaps in the list, and each one's new clues."""
        swaps, local, _ = kernel().swaps(self.puzzles[sources], cancel, self.max_size, None, 0)
        keys, origins = pack(subcanon(swaps, cancel)), sources[local]
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        listed = self._keys[places] == keys
        refilled = swaps * (swaps != self.puzzles[origins])
        return np.column_stack([origins, places])[listed], refilled[listed]

    def _minlex_grids(self) -> Batch:
        return canon(self.solutions, "minlex", threads=self.threads)

    @cached_property
    def _keys(self) -> np.ndarray:
        return pack(self.puzzles)

    @cached_property
    def _patterns(self) -> Batch:
        return canon(self.puzzles, "pattern", threads=self.threads)

    @cached_property
    def _twin_classes(self) -> Indices:
        """Returns the index of each puzzle's first twin in the list, which may be its own index."""
        return _classes(canon(self.solutions - self.puzzles, threads=self.threads))


def _classes(batch: Batch) -> Indices:
    """Returns, for each row, the index of the first row that equals it. That names its class."""
    _, first, inverse = np.unique(pack(batch), return_index=True, return_inverse=True)
    return first[inverse]


def _pairs_with_first(classes: Indices) -> Pairs:
    """Pairs each row with the first row of its class, which is enough to connect the class."""
    later = np.flatnonzero(classes != np.arange(len(classes)))
    return np.column_stack([classes[later], later])


def _every_pair(classes: Indices) -> Pairs:
    """Returns every pair of rows that are in the same class."""
    bits = len(classes).bit_length()
    entries = np.sort(classes << bits | np.arange(len(classes))).astype(np.uint64)
    return np.concatenate([np.empty((0, 2), np.intp), *pairs_within_groups(entries, bits)])
