"""Adds other campaigns to one. Either all of them are added, or nothing changes.

Merging twice, or in another order, gives the same puzzles, finders and work done. Conflicts
between our campaign, which receives the merge, and theirs are settled as follows:

- A puzzle keeps its earliest find, with that find's parent, move, time and finder. A find beats a
  seed. Within one second, the finder whose name sorts first wins.
- If two hunters each found the other's seed, the parents would form a loop. The seed that was found
  last then keeps its finder, but shows no parent. `merging.origins` has the details.
- The work done, the lists, the tags and the layouts become the union of both sides. Where both have
  a tag for a puzzle, or a layout for a pattern, ours stays.
- The finds of their walks, the ancestors of those finds, and the fingerprints of the puzzles that
  they have stepped on are always taken. Their walks that are under way or in reserve are taken only
  if we have no walks of our own. Otherwise two hunters who swap campaigns would both go on to take
  the same steps.
- Our settings stay. A new campaign takes those of the first other campaign, apart from the name and
  the shard.

Each other campaign must pass the first two stages of `verify`, and the kernel checks every puzzle
that is new to us. Nothing can check that the other campaign's moves really ran.
"""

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
    """What a merge has changed, as `merge_campaigns` returns it.

    `added` maps each number of clues to the number of minimal puzzles of that size that were added,
    the largest size first. `no_longer_new` counts the finds that were new in one campaign, and are
    held by a list of another.
    """

    added: dict[int, int]
    no_longer_new: int = 0


@checked
def merge_campaigns(
    directory: str | os.PathLike[str],
    *others: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    trust: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    tmp: Directory | None = None,
) -> MergeResult:
    """Adds the puzzles, lineages, lists and work done of other campaigns to a campaign.

    `directory` is the campaign to add to, which is created if it does not exist. Each of `others`
    is the directory of a campaign, or a list of such directories. Those campaigns are only read,
    and hunts may be running in them. A puzzle that several campaigns have found keeps its earliest
    find. The searched lists of `others` are taken as plain known lists, so their moves will still
    run, unless you `trust` that those searches were really made.

    Each puzzle that is taken is checked first, on `threads` threads, or by default on every core.
    `memory` is a number of bytes or text such as "500M", and SQLite's cache of the campaign takes
    at most a quarter of it. The tables of `others` pass through temporary files in the directory
    `tmp`.

    Returns a `MergeResult`. Raises `CampaignError` if a campaign is missing or damaged, if a hunt
    is running in `directory`, if `others` includes `directory`, or if the campaigns are
    incompatible. They must have the same goal and the same symmetry or pattern, either all or none
    must use an outside rater, and a `same_pattern` campaign accepts only others of its kind. Raises
    `InputError` if `others` is empty or an argument is invalid. If anything fails or is
    interrupted, the campaign has not changed.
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
    """One merge in progress, with the totals of what it has changed so far."""

    def __init__(self, path: Path, sources: list[Path], trust: bool, threads: int | None) -> None:
        self._path, self._sources, self._trust, self._threads = path, sources, trust, threads
        self.added: Counter[int] = Counter()
        self.lost = LostFinds()
        self.distrusted: list[str] = []

    def take_all(self, store: Store, is_new: bool) -> None:
        """Merges every source into `store`, inside the caller's transaction.

        Any records are saved to `records.txt` last, but before the commit, so that a kill loses
        none.
        """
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
    """Raises an error if the campaigns are incompatible. It runs before any file is made."""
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
