"""Reads and stores the lists that a hunt is given: seeds, known, searched and focus puzzles.

The lists are read and checked before the campaign is touched, so a bad line changes nothing. Until
they are stored they wait in bounded memory and spill to disk, because a known list may have many
millions of lines.
"""

import logging
import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign import trust
from cluehunt.campaign.layouts import add_layouts
from cluehunt.campaign.lists import LostFinds, NewList, add_list, settle_standings
from cluehunt.campaign.multis import MOST_SOLUTIONS, add_given_starts
from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.campaign.tags import add_tags
from cluehunt.core.batch import Batch, Keys, Puzzles, clue_counts, unpack
from cluehunt.core.solving import Verdict, check, count_solutions, require_minimal_verdicts
from cluehunt.core.symmetry import forms_of
from cluehunt.core.wording import counted
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.findings import Tags
from cluehunt.formats.reader import Chunk, read_chunks
from cluehunt.formats.skipping import results_of_usable
from cluehunt.formats.streams import display_name
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.strategies.table import optional_strategies, strategies_of
from cluehunt.moves.table import parse_moves
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.sets.operations import Source, as_sources, in_portions
from cluehunt.sets.puzzle_set import PuzzleSet
from cluehunt.sets.spill import Spill, SpillArea
from cluehunt.sets.spilled_list import SpilledList

# What callers give: the puzzles of one list, or the path of a file, or several such paths.
Lists: TypeAlias = Puzzles | os.PathLike[str] | Sequence[os.PathLike[str]]

_log = logging.getLogger("cluehunt")


class GivenLists:
    """Reads and checks the lists that `run_hunt` was given, and holds them until `move_into`."""

    def __init__(
        self,
        seeds: Lists | None,
        focus: Lists | None,
        known: Lists | None,
        searched: Mapping[str, Lists],
        plan: Plan,
        skip_bad: bool,
        threads: int | None,
        area: SpillArea,
    ) -> None:
        self.largest_seed: int | None = None  # The most clues that any seed has.
        self._constraint = plan.constraint
        self._walks = [kind for kind in strategies_of(plan) if kind.starts_from_multis]
        self._skip_bad, self._threads, self._area = skip_bad, threads, area
        # The minimal seeds, in the order and the morphs in which they were given.
        self._seeds = SpilledList(area.share(8))
        # The seeds that have several solutions, in subcanon form.
        self._multis = SpilledList(area.share(32))
        self._tags = Spill(area, held=area.memory // 32)
        self._seed_lists: list[tuple[str, PuzzleSet]] = []
        starts, foci = _sources(seeds), _sources(focus)
        others: list[tuple[Source, str | None]] = [(one, None) for one in _sources(known)]
        others += [(one, moves) for moves, lists in searched.items() for one in _sources(lists)]
        # The lists share half of the memory equally. One share is kept for the default seeds, which
        # may be added later.
        self._share = area.share(2 * (len(starts) + len(foci) + len(others) + 1))
        for source in starts:
            self.add_seeds(source)
        self.focus = [key for source in foci for key in _each(self.add_seeds(source))]
        # This deserves a warning, since a clue lost in copying turns a minimal puzzle into a multi.
        if len(self._multis):
            multis = counted(len(self._multis), "seed has", "seeds have")
            _log.warning("%s several solutions, so only the walk starts there", multis)
        self._lists = [self._known_list(source, moves) for source, moves in others]

    def add_seeds(self, source: Source, name: str | None = None) -> PuzzleSet:
        """Reads and checks one list of seeds, from a path or a batch. Returns their keys."""
        keys = PuzzleSet(self._share)
        if isinstance(source, str):
            on_skip = _log.warning if self._skip_bad else None
            for chunk in self._chunks(source, Tags.REST, links=True):
                for part in results_of_usable(chunk, self._take_chunk, on_skip):
                    keys.add(part)
        else:
            keys.add(self._take_seeds(source, []))
        self._seed_lists.append((name or _name_of(source), keys))
        return keys

    def move_into(self, store: Store, plan: Plan) -> LostFinds:
        """Stores the lists inside the caller's transaction, and frees their memory.

        Returns the earlier finds that are no longer new, because one of these lists holds them.
        """
        for seeds in self._seeds:
            canonical = forms_of(seeds, "subcanon", self._threads)
            plan.objective.add_seeds(store, canonical, self._threads)
            if plan.same_pattern:
                add_layouts(store, seeds, self._threads)
        for multis in self._multis:
            add_given_starts(store, multis)
            for kind in self._walks:
                kind.add_multi_seeds(StrategyState(store, kind.name), multis)
        for record in self._tags:
            add_tags(store, pickle.loads(record))
        seed_lists = (_seed_list(store, name, keys) for name, keys in self._seed_lists)
        lists = [*(one for one in seed_lists if any(one.read_keys())), *self._lists]
        added = {id_ for one in lists if (id_ := add_list(store, one))}
        lost = settle_standings(store, added.union(plan.objective.match_new_lists(store)))
        trust.mark_all(store)
        del self._seeds, self._multis, self._tags, self._lists, self._seed_lists
        return lost

    def _checked_seeds(self, batch: Batch) -> NDArray[np.bool_]:
        """Returns a mask of the multis in `batch`. Raises `PuzzleError` for an unusable seed."""
        verdicts = check(batch, threads=self._threads)
        is_multi: NDArray[np.bool_] = verdicts == Verdict.IRREDUCIBLE
        require_minimal_verdicts(np.where(is_multi, Verdict.MINIMAL, verdicts), "a seed")
        for index in np.flatnonzero(is_multi).tolist():
            if not self._walks:
                cause = "it has several solutions, and only the walk can start from such a seed"
                raise PuzzleError(index, f"{cause}; this hunt has no walk, so take it out")
            if count_solutions(batch[index], limit=MOST_SOLUTIONS + 1)[0] > MOST_SOLUTIONS:
                cause = f"it has several solutions, and the walk takes at most {MOST_SOLUTIONS}"
                raise PuzzleError(index, f"{cause}; take it out")
        self._constraint.require(batch, "a seed of this campaign", self._threads)
        return is_multi

    def _chunks(self, path: str, tags: Tags, *, links: bool = False) -> Iterator[Chunk]:
        note, skip_bad, memory = _log.warning, self._skip_bad, self._area.memory
        return read_chunks(
            [path], note=note, skip_bad=skip_bad, tags=tags, links=links, memory=memory
        )

    def _take_chunk(self, chunk: Chunk) -> Iterator[Keys]:
        yield self._take_seeds(chunk.puzzles, chunk.tags or [])

    def _take_seeds(self, batch: Batch, tags: list[bytes]) -> Keys:
        """Checks the seeds, and sets them and their tags aside for `move_into`."""
        is_multi = self._checked_seeds(batch)
        if len(batch):
            self.largest_seed = max(self.largest_seed or 0, int(clue_counts(batch).max()))
        keys = canonical_keys(batch, self._threads)
        self._seeds.add(batch[~is_multi])
        self._multis.add(unpack(keys[is_multi]))
        self._tags.append(pickle.dumps([p for p in zip(keys.tolist(), tags, strict=False) if p[1]]))
        return keys

    def _known_list(self, source: Source, moves: str | None) -> NewList:
        """Reads a known list, or a searched list if `moves` names the moves that were run on it."""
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
    """Returns the seed list to store. It omits the campaign's own finds, so that they stay new."""
    return NewList(name, ListKind.SEED, "", lambda: filter(store.is_seed, _each(keys)))
