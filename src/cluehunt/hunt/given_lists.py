"""The lists that a hunt is given: seeds, known and searched puzzles, and those to focus on.

They are read and checked before the campaign is touched, so a bad line changes nothing. Until they
are stored they wait in bounded memory, because a known list may have many millions of lines.
"""

import logging
import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from cluehunt.campaign import trust
from cluehunt.campaign.layouts import add_layouts
from cluehunt.campaign.lists import LostFinds, NewList, add_list, settle_standings
from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store
from cluehunt.campaign.tags import add_tags
from cluehunt.core.batch import Batch, Keys, Puzzles, clue_counts, unpack
from cluehunt.core.constraints import Constraint
from cluehunt.core.solving import require_minimal
from cluehunt.core.symmetry import forms_of
from cluehunt.errors import InputError
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import Chunk, read_chunks
from cluehunt.formats.skipping import accepted_parts
from cluehunt.formats.streams import display_name
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.strategies.table import optional_strategies
from cluehunt.moves.table import parse_moves
from cluehunt.sets.operations import Source, as_sources, canonical_keys, in_portions
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import Spill, SpillArea
from cluehunt.sets.spilled_list import SpilledList

# What callers give: the puzzles of one list, or the path of a file, or several such paths.
Lists: TypeAlias = Puzzles | os.PathLike[str] | Sequence[os.PathLike[str]]

_log = logging.getLogger("cluehunt")


class GivenLists:
    """Reads the lists that `run_hunt` was given."""

    def __init__(
        self,
        seeds: Lists | None,
        focus: Lists | None,
        known: Lists | None,
        searched: Mapping[str, Lists],
        constraint: Constraint,
        skip_bad: bool,
        threads: int | None,
        area: SpillArea,
    ) -> None:
        self.largest_seed: int | None = None  # Its number of clues.
        self._constraint = constraint
        self._skip_bad, self._threads, self._area = skip_bad, threads, area
        self._seeds = SpilledList(area.share(8))  # In their order, and as they were given.
        self._tags = Spill(area, held=area.memory // 32)
        self._seed_lists: list[tuple[str, PuzzleSet]] = []
        starts, foci = _sources(seeds), _sources(focus)
        others: list[tuple[Source, str | None]] = [(one, None) for one in _sources(known)]
        others += [(one, moves) for moves, lists in searched.items() for one in _sources(lists)]
        # All the lists together get half of the memory. One more may come, of default seeds.
        self._share = area.share(2 * (len(starts) + len(foci) + len(others) + 1))
        for source in starts:
            self.add_seeds(source)
        self.focus = [key for source in foci for key in _each(self.add_seeds(source))]
        self._lists = [self._known_list(source, moves) for source, moves in others]

    def add_seeds(self, source: Source, name: str | None = None) -> PuzzleSet:
        keys = PuzzleSet(self._share)
        if isinstance(source, str):
            for chunk in self._chunks(source, Tags.REST, links=True):
                on_skip = _log.warning if self._skip_bad else None
                for part in accepted_parts(chunk, self._require_seeds, on_skip):
                    keys.add(self._keys_of_seeds(part.puzzles, part.tags or []))
        else:
            self._require_seeds(source)
            keys.add(self._keys_of_seeds(source, []))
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
        added = {id_ for one in lists if (id_ := add_list(store, one))}
        lost = settle_standings(store, added.union(plan.objective.match_new_lists(store)))
        trust.mark_all(store)
        del self._seeds, self._tags, self._lists, self._seed_lists
        return lost

    def _require_seeds(self, batch: Batch) -> None:
        require_minimal(batch, "a seed", self._threads)
        self._constraint.require(batch, "a seed of this campaign", self._threads)

    def _chunks(self, path: str, tags: Tags, *, links: bool = False) -> Iterator[Chunk]:
        note, skip_bad, memory = _log.warning, self._skip_bad, self._area.memory
        return read_chunks(
            [path], note=note, skip_bad=skip_bad, tags=tags, links=links, memory=memory
        )

    def _keys_of_seeds(self, batch: Batch, tags: list[bytes]) -> Keys:
        """Sets the seeds and their tags aside for `move_into`."""
        if len(batch):
            self.largest_seed = max(self.largest_seed or 0, int(clue_counts(batch).max()))
        keys = canonical_keys(batch, self._threads)
        self._seeds.add(batch)
        self._tags.append(pickle.dumps([p for p in zip(keys.tolist(), tags, strict=False) if p[1]]))
        return keys

    def _known_list(self, source: Source, moves: str | None) -> NewList:
        searches = [] if moves is None else parse_moves(moves, optional_strategies())
        batches = (
            (chunk.puzzles for chunk in self._chunks(source, Tags.NONE))
            if isinstance(source, str)
            else in_portions(source)
        )
        keys = PuzzleSet(self._share, (canonical_keys(one, self._threads) for one in batches))
        if not any(_each(keys)):
            name = display_name(source) if isinstance(source, str) else "a known list"
            raise InputError(f"{name}: it holds no puzzle, so every find would pass for new")
        claims = (
            (key, move)
            for move, clues in searches
            for block in keys
            for key in (block[clue_counts(unpack(block)) == clues] if clues else block).tolist()
        )
        kind = ListKind.SEARCHED if moves else ListKind.KNOWN
        return NewList(_name_of(source), kind, moves or "", lambda: _each(keys), claims)


def _sources(lists: Any) -> list[Source]:
    are_paths = isinstance(lists, list | tuple) and lists and isinstance(lists[0], os.PathLike)
    return [] if lists is None else as_sources(*lists) if are_paths else as_sources(lists)


def _name_of(source: Source) -> str:
    return Path(display_name(source)).name if isinstance(source, str) else "(unnamed)"


def _each(keys: PuzzleSet) -> Iterator[bytes]:
    return (key for block in keys for key in block.tolist())


def _seed_list(store: Store, name: str, keys: PuzzleSet) -> NewList:
    """A puzzle that the campaign has found is left out of the list, so that it stays new."""
    return NewList(name, ListKind.SEED, "", lambda: filter(store.is_seed, _each(keys)))
