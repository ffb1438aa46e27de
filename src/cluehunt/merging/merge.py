"""Adds other campaigns to one. Either all of them are added, or nothing changes."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cluehunt.arguments import checked, checked_paths
from cluehunt.campaign import trust as trusted_work
from cluehunt.campaign.connection import MOST_CACHE
from cluehunt.campaign.damage import Damage, DamagedError
from cluehunt.campaign.directory import exists, read, warn_if_cut_short, writing
from cluehunt.campaign.lists import LostFinds, settle_standings
from cluehunt.campaign.records import Record, save_record
from cluehunt.campaign.scratch import scratch_files_in
from cluehunt.campaign.store import Store
from cluehunt.errors import CampaignError, InputError
from cluehunt.merging import lists, origins, puzzles, scores, work
from cluehunt.merging.staging import stage
from cluehunt.objectives.fixed_options import FixedOptions
from cluehunt.objectives.table import objective_of
from cluehunt.sets.spill import Directory, SpillArea

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class MergeResult:
    """What a merge has changed."""

    added: dict[int, int]  # How many puzzles of each size it added, the largest size first.
    no_longer_new: int = 0  # How many finds were new on one side, and are in a list of the other.


@checked
def merge_campaigns(
    directory: str | os.PathLike[str],
    *others: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    trust: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> MergeResult:
    """Add the others' puzzles, lineages, lists and work done to a campaign, which may be new.

    A puzzle that several have found keeps its earliest find. The others' searched lists come in as
    plain known lists, unless you `trust` that those searches were really run.

    The others are only read, and may be running. Each puzzle that is taken is checked first. If
    anything fails or is interrupted, the campaign has not changed. The others' tables pass through
    temporary files in `tmp`.
    """
    path, sources = Path(directory), list(map(Path, checked_paths(others)))
    _check_kinds(path, sources)
    merge = _Merge(path, sources, trust, threads)
    area = SpillArea.of(memory, tmp)
    with scratch_files_in(area), writing(path, merge.take_all, min(area.memory // 4, MOST_CACHE)):
        pass
    for name in merge.distrusted:
        _log.info("the searched list %r counts only as known; `trust` would accept its moves", name)
    if merge.lost.count:
        _log.warning("%s", merge.lost)
    return MergeResult(dict(sorted(merge.added.items(), reverse=True)), merge.lost.count)


class _Merge:
    """One merge, and the account of what it has changed so far."""

    def __init__(self, path: Path, sources: list[Path], trust: bool, threads: int | None) -> None:
        self._path, self._sources, self._trust, self._threads = path, sources, trust, threads
        self.added: Counter[int] = Counter()
        self.lost = LostFinds()
        self.distrusted: list[str] = []

    def take_all(self, store: Store, is_new: bool) -> None:
        """The records are saved last, but still before the commit, so that a kill loses none."""
        records: list[tuple[Record, str]] = []
        for number, other in enumerate(self._sources):
            warn_if_cut_short(other)
            stage(store, other)
            if is_new and not number:
                store.sql(
                    "INSERT INTO settings SELECT * FROM their_settings"
                    " WHERE name NOT IN ('shard', 'name')"
                )
            try:
                self._take_staged(store)
            except Damage as error:
                raise DamagedError(f"{other}: {error}; nothing was merged") from None
            origin = f"merged from {other.resolve().name!r}"
            records += [(record, origin) for record in scores.records(store, objective_of(store))]
        for record in records:
            save_record(self._path, *record)

    def _take_staged(self, store: Store) -> None:
        puzzles.match_ids(store)
        puzzles.check_new(store, self._threads)
        self.added.update(puzzles.add_puzzles(store))
        scores.add_families(store, objective_of(store), self._threads)
        origins.take_earlier_origins(store)
        new_lists, distrusted = lists.add_lists(store, self._trust)
        self.distrusted += distrusted
        new_lists += objective_of(store).match_new_lists(store, has_new_puzzles=True)
        self.lost.add(settle_standings(store, set(new_lists), "their_puzzles"))
        origins.cut_loops(store)
        puzzles.count_again(store)
        work.add_marks(store)
        work.add_strategies(store)
        for table in ("layouts", "tags"):
            store.sql(f"INSERT OR IGNORE INTO {table} SELECT * FROM their_{table}")
        trusted_work.mark_all(store)


def _check_kinds(path: Path, sources: list[Path]) -> None:
    """Refuses what cannot be merged, before anything is made."""
    if not sources:
        raise InputError("name at least one other campaign to merge")
    first = path if exists(path) else sources[0]
    ours, our_rater = read(first, _kind)
    for other in sources:
        theirs, their_rater = read(other, _kind)
        if first == path and other.samefile(path):
            cause = "a campaign cannot be merged into itself"
        elif theirs.objective.name != ours.objective.name:
            cause = (
                f"its goal is {theirs.objective.name}, and that of {first} is {ours.objective.name}"
            )
        elif theirs.objective.needs_rater != ours.objective.needs_rater:
            cause = f"only one of it and {first} goes by an outside rater"
        elif not ours.constraint.is_same_as(theirs.constraint):
            cause = f"it keeps to {theirs.constraint}, and {first} to {ours.constraint}"
        elif ours.same_pattern and not theirs.same_pattern:
            cause = f"its puzzles may have any pattern, and {first} keeps to those of its seeds"
        else:
            if their_rater != our_rater:
                message = "%s has scores from %r; they are kept, but only those from %r rank here"
                _log.warning(message, other, their_rater, our_rater)
            continue
        raise CampaignError(f"{other}: {cause}")


def _kind(store: Store) -> tuple[FixedOptions, str | int | None]:
    return FixedOptions.load(store), store.setting("rater")
