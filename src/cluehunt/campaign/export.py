"""A campaign's puzzles as a sorted set. This works while a hunt runs."""

import os
from collections.abc import Iterator
from pathlib import Path

from cluehunt.campaign.directory import reading
from cluehunt.campaign.multis import sorted_multis
from cluehunt.core.batch import Batch, checked_clues, join
from cluehunt.errors import InputError


def export_campaign(
    directory: str | os.PathLike[str],
    *,
    clues: int | None = None,
    new: bool = False,
    multi: bool = False,
) -> Batch:
    """A campaign's puzzles, sorted, in subcanon form; with `new`, neither seeds nor known.

    With `multi`, it gives the stored puzzles that have several solutions instead.
    """
    return join(export_batches(directory, clues, new, multi))


def export_batches(
    directory: str | os.PathLike[str], clues: int | None, new: bool, multi: bool
) -> Iterator[Batch]:
    """What `export_campaign` gives, a part at a time, so that a campaign of any size streams."""
    checked_clues(clues or 0, "`clues`")
    if new and multi:
        raise InputError("only minimal puzzles are told apart as new; give `new` or `multi`")
    with reading(Path(directory)) as store:
        yield from sorted_multis(store, clues) if multi else store.sorted_puzzles(clues, new)
