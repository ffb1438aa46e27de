"""Takes the puzzles and their tags out of what a caller gives to `write`."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from cluehunt.core.batch import Batch, as_batch
from cluehunt.core.wording import counted
from cluehunt.errors import InputError, PuzzleError

# Maps names to columns. A data frame can be used as a `Table`.
Table: TypeAlias = Mapping[str, Any]

_MISSING = {"None", "nan", "NaT", "<NA>"}  # How Python and pandas print a value that is not there.


def tagged_batch(puzzles: Any, tags: Iterable[object] | None) -> tuple[Batch, list[bytes] | None]:
    """Returns the checked puzzles, and the tag of each in UTF-8, or None if there are no tags."""
    is_table = isinstance(puzzles, Mapping) or "puzzle" in getattr(puzzles, "columns", ())
    if is_table and "puzzle" not in puzzles:
        raise InputError('the table has no column "puzzle"')
    batch = as_batch(puzzles["puzzle"] if is_table else puzzles, allow_clashes=True)
    columns = [list(puzzles[name]) for name in puzzles if name != "puzzle"] if is_table else []
    if tags is not None:
        columns = [
            [tags] if isinstance(tags, str) or not isinstance(tags, Iterable) else list(tags)
        ]
    for column in columns:
        if len(column) != len(batch):
            counts = f"{counted(len(column), 'tag')} for {counted(len(batch), 'puzzle')}"
            raise InputError(f"there must be a tag for each puzzle, not {counts}")
    return batch, [_tag(*row) for row in enumerate(zip(*columns, strict=True))] or None


def _tag(index: int, values: tuple[object, ...]) -> bytes:
    """Joins `values` with tabs, as the tag of puzzle `index`. A missing value is an empty field."""
    texts = (
        "" if not isinstance(one, str) and str(one) in _MISSING else str(one) for one in values
    )
    if "\n" in (tag := "\t".join(texts).rstrip("\t")) or "\r" in tag:
        raise PuzzleError(index, "its tag has a line break, and must fit on the puzzle's line")
    return tag.encode(errors="replace")
