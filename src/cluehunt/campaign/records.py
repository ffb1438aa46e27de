"""Saves records to `records.txt`, for hunts and merges alike.

A record is a find of 40 clues or more, or one that is harder than any published puzzle. It is
checked and written as text before it is committed to the database. So neither a crash nor a fault
of the database can lose it.
"""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from cluehunt.campaign import checker
from cluehunt.campaign.outside_ratings import RatedPuzzle
from cluehunt.campaign.schema import RECORDS
from cluehunt.campaign.store import unpacked
from cluehunt.core.batch import to_strings
from cluehunt.core.hardness import Score, score_fields
from cluehunt.errors import CluehuntError
from cluehunt.system.files import replacing

# Matches the line of a puzzle that is a record only by its score of 20.0, which is a failure code.
_FALSE_RECORD = re.compile(rb"^([.1-9]{81})\t[1-3]\d\t20\.0(?=\r?$)", re.MULTILINE)
_WITHDRAWN = rb"# Withdrawn, as 20.0 was the rater's failure code: \1"


class Record(NamedTuple):
    """A find that is to be saved in `records.txt`."""

    puzzle: str
    score: Score | None
    remark: str = ""  # Text for the end of the comment line above the puzzle.

    @classmethod
    def of_key(cls, key: bytes, score: Score | None) -> Self:
        return cls(to_strings(unpacked([key]))[0], score)

    @classmethod
    def of_rated(cls, rated: RatedPuzzle) -> Self:
        remark = f"; {rated.score} by {rated.program!r}; only its minimality was checked"
        return cls(rated.puzzle, Score(None, rated.score.er), remark)


def save_record(directory: Path, record: Record, origin: str) -> None:
    """Checks `record` with `campaign.checker` and adds it to the file, unless it is already there.

    `origin` goes into the comment above the puzzle, as in "merged from 'east'". A puzzle that fails
    the check is written as a comment, and `CluehuntError` is raised. That error is also raised,
    with the puzzle in its message, if the file cannot be written.
    """
    path, (puzzle, score, remark) = directory / RECORDS, record
    line = f"{puzzle}\t{81 - puzzle.count('.')}" + (f"\t{score_fields(score)}" if score else "")
    note = f"# {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {origin}{remark}"
    try:
        saved = path.read_bytes().splitlines() if path.exists() else []
        if line.encode() in saved:
            return
        if fault := checker.fault(puzzle) or _depth_fault(puzzle, score):
            line = f"# Failed the check, as {fault}: {puzzle}"
        # The file is replaced whole, so that no crash leaves a torn line in it.
        with replacing(path) as file:
            file.write(b"\n".join([*saved, note.encode(), line.encode(), b""]))
    except (OSError, CluehuntError) as error:
        cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else error
        raise CluehuntError(f"{cause}\ncopy this find, which is not saved: {puzzle}") from None
    if fault:
        cause = "the search or this machine is faulty, so the work stops; please report it"
        raise CluehuntError(f"the find {puzzle} fails the check: {fault}\n{cause}")


def has_records(directory: Path) -> bool:
    path = directory / RECORDS
    lines = path.read_bytes().splitlines() if path.exists() else []
    return any(
        not line.startswith(b"#") and not _FALSE_RECORD.match(line) for line in lines if line
    )


def withdraw_failure_codes(directory: Path) -> None:
    """Turns into comments the false records that older releases saved for serate's code 20.0."""
    if (path := directory / RECORDS).exists():
        text, withdrawn = _FALSE_RECORD.subn(_WITHDRAWN, path.read_bytes())
        if withdrawn:
            with replacing(path) as file:
                file.write(text)


def _depth_fault(puzzle: str, score: Score | None) -> str | None:
    """Returns a message if the puzzle lacks the depth in `score`. Any depth above 3 counts as 3.

    Confirming a depth of 4 would take hours, so that is left to `verify`.
    """
    if score is None or score.depth is None:
        return None
    return checker.depth_fault(puzzle, min(score.depth, 3), most=3)
