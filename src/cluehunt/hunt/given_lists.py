"""The lists that a hunt is given: seeds, known and searched puzzles, and those to focus on.

They are read and checked before the campaign is touched, so a bad line changes nothing. Until they
are stored they wait in bounded memory, as a known list may have many millions of lines.
"""

import pickle
from collections import Counter
from collections.abc import Sequence

from cluehunt.campaign import trust
from cluehunt.campaign.layouts import add_layouts
from cluehunt.campaign.scores import score_book
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, clue_counts, pack, unpack
from cluehunt.core.solving import require_minimal
from cluehunt.core.symmetry import forms_of
from cluehunt.moves.table import WALK, parse_moves
from cluehunt.sets.operations import canonical_keys, in_portions
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import Spill, SpillArea
from cluehunt.sets.spilled_list import SpilledList

UNNAMED = "(unnamed)"  # A list that came from Python.


class GivenLists:
    """Collects the lists. `has_seeds` says whether a list of seeds was given."""

    def __init__(self, threads: int | None, area: SpillArea, *, has_seeds: bool) -> None:
        self.has_seeds = has_seeds
        self.largest_seed: int | None = None  # Its number of clues.
        self.focus: list[bytes] = []  # Keys.
        self._threads = threads
        self._area = area
        self._clear()

    def add_seeds(self, batch: Batch, tags: Sequence[bytes] | None = None) -> None:
        require_minimal(batch, "a seed", self._threads)
        if len(batch):
            self.largest_seed = max(self.largest_seed or 0, int(clue_counts(batch).max()))
            self._seeds.add(batch)
        if tags:
            pairs = zip(canonical_keys(batch, self._threads).tolist(), tags, strict=True)
            self._tags.append(pickle.dumps([pair for pair in pairs if pair[1]]))

    def add_focus(self, batch: Batch, tags: Sequence[bytes] | None = None) -> None:
        """Those that the campaign lacks become seeds."""
        self.add_seeds(batch, tags)
        self.focus += canonical_keys(batch, self._threads).tolist()

    def add_known(self, batch: Batch, name: str = UNNAMED, searched: str | None = None) -> None:
        """`searched` lists the moves that someone has run on them."""
        self._lengths[name, searched] += len(batch)
        for portion in in_portions(batch):
            keys, sizes = canonical_keys(portion, self._threads), clue_counts(portion)
            self._known.add(keys)
            for move, clues in parse_moves(searched) if searched else ():
                chosen = keys if clues in (None, WALK.clues) else keys[sizes == clues]
                self._searched.setdefault(move, SpilledList(self._area.share(32))).add(
                    unpack(chosen)
                )

    def move_into(self, store: Store, *, with_layouts: bool) -> None:
        """Store them, inside the caller's transaction, and free their memory for the search."""
        book = score_book(store)
        for seeds in self._seeds:
            book.add_seeds(forms_of(seeds, "subcanon", self._threads), self._threads)
            if with_layouts:
                add_layouts(store, seeds, self._threads)
        for record in self._tags:
            store.sql_many(
                "INSERT OR IGNORE INTO tags (key, tag) VALUES (?, ?)", pickle.loads(record)
            )
        for keys in self._known:
            store.add_known(unpack(keys))
        for (name, searched), length in self._lengths.items():
            trust.add_list(store, trust.KnownList(name, length, searched))
        for move, puzzles in self._searched.items():
            for batch in puzzles:
                trust.add_searched(store, pack(batch).tolist(), move)
        trust.trust_all(store)
        self._clear()

    def _clear(self) -> None:
        self._seeds = SpilledList(self._area.share(8))
        self._tags = Spill(self._area, held=self._area.memory // 32)
        # In order, the keys go to the end of their table, so a small cache does not slow them.
        self._known = PuzzleSet(self._area.share(2))
        self._searched: dict[str, SpilledList] = {}
        self._lengths: Counter[tuple[str, str | None]] = Counter()
