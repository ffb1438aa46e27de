"""A campaign's puzzles as a sorted set. This works while a hunt runs."""

import os
from collections.abc import Iterator
from pathlib import Path

from cluehunt.campaign.directory import reading
from cluehunt.core.batch import Batch, checked_clues, join


def export_campaign(
    directory: str | os.PathLike[str], *, clues: int | None = None, new: bool = False
) -> Batch:
    """A campaign's puzzles, sorted, in subcanon form; with `new`, neither seeds nor known."""
    return join(export_batches(directory, clues, new))


def export_batches(
    directory: str | os.PathLike[str], clues: int | None, new: bool
) -> Iterator[Batch]:
    """What `export_campaign` gives, a part at a time, so that a campaign of any size streams."""
    checked_clues(clues or 0, "`clues`")
    with reading(Path(directory)) as store:
        yield from store.sorted_puzzles(clues, new)
