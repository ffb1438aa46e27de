"""The lists that a hunt is given: seeds, known and searched puzzles, and those to focus on.

They are read and checked before the campaign is touched, so a bad line changes nothing. Until they
are stored they wait in bounded memory, because a known list may have many millions of lines.
"""

import os
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from cluehunt.campaign import trust
from cluehunt.campaign.layouts import add_layouts
from cluehunt.campaign.lists import LostFinds, NewList, add_list, settle_standings
from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store
from cluehunt.campaign.tags import add_tags
from cluehunt.core.batch import Batch, Puzzles, as_batch, clue_counts, unpack
from cluehunt.core.solving import require_minimal
from cluehunt.core.symmetry import forms_of
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import Chunk, located, read_chunks
from cluehunt.formats.streams import display_name
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.strategies.table import optional_strategies
from cluehunt.moves.table import parse_moves
from cluehunt.sets.operations import canonical_keys, in_portions
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import Spill, SpillArea
from cluehunt.sets.spilled_list import SpilledList

# What callers give: the puzzles of one list, or the path of a file, or several such paths.
Lists: TypeAlias = Puzzles | os.PathLike[str] | Sequence[os.PathLike[str]]


@dataclass(frozen=True)
class ListFile:
    """The path of a list, with the options for reading it."""

    path: str
    skip_bad: bool = False
    note: Callable[[str], None] | None = None  # It is told of lines that were passed over.

    def __fspath__(self) -> str:
        return self.path


class GivenLists:
    """Reads the lists that `run_hunt` was given."""

    def __init__(
        self,
        seeds: Lists | None,
        focus: Lists | None,
        known: Lists | None,
        searched: Mapping[str, Lists],
        threads: int | None,
        area: SpillArea,
    ) -> None:
        self.largest_seed: int | None = None  # Its number of clues.
        self.focus: list[bytes] = []  # The keys of the puzzles to focus on.
        self._threads, self._area = threads, area
        self._seeds = SpilledList(area.share(8))  # In their order, and as they were given.
        self._tags = Spill(area, held=area.memory // 32)
        self._lists: list[NewList] = []
        self._seed_lists: list[tuple[str, PuzzleSet]] = []
        seed_sources, focus_sources = _sources(seeds), _sources(focus)
        others = [(one, "") for one in _sources(known)]
        others += [(one, moves) for moves, lists in searched.items() for one in _sources(lists)]
        # All the lists together get half of the memory. One more may come, of default seeds.
        self._share = area.share(2 * (len(seed_sources) + len(focus_sources) + len(others) + 1))
        for source in seed_sources:
            self.add_seeds(source)
        for source in focus_sources:
            self.focus += _each(self.add_seeds(source))
        for source, moves in others:
            self._add_known(source, moves)

    def add_seeds(self, source: ListFile | Batch, name: str | None = None) -> PuzzleSet:
        keys = PuzzleSet(self._share)
        if isinstance(source, ListFile):
            for chunk in self._chunks(source, Tags.REST, links=True):
                with located(chunk):
                    self._add_seed_batch(keys, chunk.puzzles, chunk.tags)
        else:
            self._add_seed_batch(keys, source, None)
        self._seed_lists.append((name or _name_of(source), keys))
        return keys

    def move_into(self, store: Store, plan: Plan) -> LostFinds:
        """Stores the lists inside the caller's transaction, and frees their memory."""
        for seeds in self._seeds:
            canonical = forms_of(seeds, "subcanon", self._threads)
            plan.objective.add_seeds(store, canonical, self._threads)
            if plan.same_pattern:
                add_layouts(store, seeds, self._threads)
        for record in self._tags:
            add_tags(store, pickle.loads(record))
        seed_lists = (_seed_list(store, name, keys) for name, keys in self._seed_lists)
        lists = [*(one for one in seed_lists if any(one.read_keys())), *self._lists]
        lost = settle_standings(store, [id_ for one in lists if (id_ := add_list(store, one))])
        trust.mark_all(store)
        del self._seeds, self._tags, self._lists, self._seed_lists
        return lost

    def _chunks(self, file: ListFile, tags: Tags, *, links: bool = False) -> Iterator[Chunk]:
        return read_chunks(
            [file.path],
            note=file.note,
            skip_bad=file.skip_bad,
            tags=tags,
            links=links,
            memory=self._area.memory,
        )

    def _add_seed_batch(self, keys: PuzzleSet, batch: Batch, tags: list[bytes] | None) -> None:
        require_minimal(batch, "a seed", self._threads)
        if len(batch):
            self.largest_seed = max(self.largest_seed or 0, int(clue_counts(batch).max()))
            self._seeds.add(batch)
            keys.add(canonical := canonical_keys(batch, self._threads))
            pairs = zip(canonical.tolist(), tags or (), strict=False)
            self._tags.append(pickle.dumps([(key, tag) for key, tag in pairs if tag]))

    def _add_known(self, source: ListFile | Batch, moves: str) -> None:
        searches = parse_moves(moves, optional_strategies()) if moves else []
        if isinstance(source, ListFile):
            batches = (chunk.puzzles for chunk in self._chunks(source, Tags.NONE))
            keys = PuzzleSet(self._share, (canonical_keys(one, self._threads) for one in batches))
        else:
            portions = in_portions(source)
            keys = PuzzleSet(self._share, (canonical_keys(one, self._threads) for one in portions))
        claims = (
            (key, move)
            for move, clues in searches
            for block in keys
            for key in (block[clue_counts(unpack(block)) == clues] if clues else block).tolist()
        )
        kind = ListKind.SEARCHED if moves else ListKind.KNOWN
        self._lists.append(NewList(_name_of(source), kind, moves, lambda: _each(keys), claims))


def _sources(lists: Any) -> list[ListFile | Batch]:
    paths = lists if isinstance(lists, list | tuple) and lists else [lists]
    if all(isinstance(one, os.PathLike) for one in paths):
        return [one if isinstance(one, ListFile) else ListFile(os.fspath(one)) for one in paths]
    return [] if lists is None else [as_batch(lists)]


def _name_of(source: ListFile | Batch) -> str:
    return Path(display_name(source.path)).name if isinstance(source, ListFile) else "(unnamed)"


def _each(keys: PuzzleSet) -> Iterator[bytes]:
    return (key for block in keys for key in block.tolist())


def _seed_list(store: Store, name: str, keys: PuzzleSet) -> NewList:
    """A puzzle that the campaign has found is left out of the list, so that it stays new."""
    return NewList(name, ListKind.SEED, "", lambda: filter(store.is_seed, _each(keys)))
