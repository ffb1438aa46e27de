"""The seeds and known puzzles that a hunt is given.

They are read and checked before the campaign is touched, so a bad line changes nothing. Until they
are stored they wait in bounded memory, as a known list may have many millions of lines.
"""

from cluehunt.campaign.layouts import add_layouts
from cluehunt.campaign.scores import score_book
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, clue_counts, unpack
from cluehunt.core.solving import require_minimal
from cluehunt.core.symmetry import forms_of
from cluehunt.sets.operations import canonical_keys, in_portions
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import SpillArea
from cluehunt.sets.spilled_list import SpilledList


class GivenLists:
    """Collects both lists. `has_seeds` says whether a list of seeds was given."""

    def __init__(self, threads: int | None, area: SpillArea, *, has_seeds: bool) -> None:
        self.has_seeds = has_seeds
        self.largest_seed: int | None = None  # Its number of clues.
        self._threads = threads
        self._area = area
        self._clear()

    def add_seeds(self, batch: Batch) -> None:
        require_minimal(batch, "a seed", self._threads)
        if len(batch):
            self.largest_seed = max(self.largest_seed or 0, int(clue_counts(batch).max()))
            self._seeds.add(batch)

    def add_known(self, batch: Batch) -> None:
        for portion in in_portions(batch):
            self._known.add(canonical_keys(portion, self._threads))

    def move_into(self, store: Store, *, with_layouts: bool) -> None:
        """Store them, inside the caller's transaction, and free their memory for the search."""
        book = score_book(store)
        for seeds in self._seeds:
            book.add_seeds(forms_of(seeds, "subcanon", self._threads), self._threads)
            if with_layouts:
                add_layouts(store, seeds, self._threads)
        for keys in self._known:
            store.add_known(unpack(keys))
        self._clear()

    def _clear(self) -> None:
        self._seeds = SpilledList(self._area.share(8))
        # In order, the keys go to the end of their table, so a small cache does not slow them.
        self._known = PuzzleSet(self._area.share(2))
