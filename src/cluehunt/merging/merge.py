"""Adds other campaigns to one, all or nothing."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cluehunt.arguments import checked, checked_paths
from cluehunt.campaign import trust
from cluehunt.campaign.connection import MOST_CACHE
from cluehunt.campaign.damage import Damage, DamagedError
from cluehunt.campaign.directory import exists, read, writing
from cluehunt.campaign.frontier import TRUSTED
from cluehunt.campaign.scores import FamilyScores, score_book
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import to_strings
from cluehunt.errors import CampaignError, InputError
from cluehunt.hunt.records import RECORD_CLUES, keep_record
from cluehunt.merging import puzzles, scores, work
from cluehunt.merging.staging import stage
from cluehunt.moves.table import WALK, is_stored_move
from cluehunt.system.resources import memory_limit

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class MergeResult:
    """How many puzzles of each size a merge has added, the largest first."""

    added: dict[int, int]


@checked
def merge_campaigns(
    directory: str | os.PathLike[str],
    *others: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    threads: int | None = None,
    memory: int | None = None,
) -> MergeResult:
    """Add the others' puzzles, lineages, lists and work done to a campaign, which may be new.

    The others are only read, and may be running. Each puzzle that is taken is checked first. If
    anything fails or is interrupted, nothing has changed.
    """
    path, sources = Path(directory), list(map(Path, checked_paths(others)))
    _check_kinds(path, sources)
    added, records = Counter[int](), list[tuple[int, Path]]()

    def take_all(store: Store, is_new: bool) -> None:
        for number, other in enumerate(sources):
            stage(store, other)
            if is_new and not number:
                store.sql("INSERT INTO settings SELECT * FROM their_settings WHERE name != 'shard'")
            try:
                added.update(_take(store, threads))
            except Damage as error:
                raise DamagedError(f"{other}: {error}; nothing was merged") from None
            records.extend((id_, other) for id_ in _new_records(store))

    with writing(path, take_all, min(memory_limit(memory) // 4, MOST_CACHE)) as store:
        for id_, other in records:
            [puzzle] = to_strings(unpacked([store.row(id_).key]))
            keep_record(
                path, puzzle, f"merged from {other.name!r}", score_book(store).score_of(id_)
            )
    return MergeResult(dict(sorted(added.items(), reverse=True)))


def _check_kinds(path: Path, sources: list[Path]) -> None:
    """Refuse what cannot be merged before anything is made."""
    if not sources:
        raise InputError("name at least one other campaign to merge")
    kinds = {one: read(one, _kind) for one in [*[path] * exists(path), *sources]}
    first, (goal, rater) = next(iter(kinds.items()))
    for other in sources:
        if exists(path) and other.samefile(path):
            raise CampaignError(f"{other}: a campaign cannot be merged into itself")
        their_goal, their_rater = kinds[other]
        if their_goal != goal:
            raise CampaignError(f"{other}: its goal is {their_goal}, and that of {first} is {goal}")
        if bool(their_rater) != bool(rater):
            raise CampaignError(f"{other}: only one of it and {first} goes by an outside rater")
        if their_rater != rater:
            _log.warning("%s has scores from %r, and %s from %r", other, their_rater, first, rater)


def _kind(store: Store) -> tuple[str, str | int | None]:
    return score_book(store).objective.name, store.setting("rater")


def _take(store: Store, threads: int | None) -> dict[int, int]:
    """Take in the campaign that is staged, and count the added puzzles by size."""
    for (move,) in store.sql("SELECT move FROM their_done UNION SELECT move FROM their_searched"):
        if not is_stored_move(str(move).removeprefix(TRUSTED)):
            raise Damage(f"there is no move {move!r}")
    puzzles.match_ids(store)
    puzzles.check_new(store, threads)
    added = puzzles.add_puzzles(store)
    if isinstance(book := score_book(store), FamilyScores):
        scores.add_families(book, threads)
    puzzles.settle_standings(store)
    walked_before = sum(store.yields(WALK).values())
    puzzles.add_yields(store)
    work.add_marks(store)
    work.add_walks(store, sum(store.yields(WALK).values()) - walked_before)
    for table in ("lists", "searched", "layouts", "tags"):
        store.sql(f"INSERT OR IGNORE INTO {table} SELECT * FROM their_{table}")
    trust.trust_all(store)
    return added


def _new_records(store: Store) -> list[int]:
    is_record = score_book(store).objective.is_record
    rows = store.sql(
        "SELECT id, clues, score FROM moved JOIN puzzles ON id = ours LEFT JOIN families USING (id)"
        f" WHERE is_new AND parent NOTNULL AND (clues >= {RECORD_CLUES} OR score NOTNULL)"
    )
    return [id_ for id_, clues, score in rows if clues >= RECORD_CLUES or is_record(score)]
