"""Saves records to `records.txt`, for hunts and merges alike.

A record is checked and written as text before it is committed to the database. So no crash, and no
fault of the database, can lose a find that matters.
"""

from datetime import UTC, datetime
from pathlib import Path

from cluehunt.campaign import checker
from cluehunt.campaign.schema import RECORDS
from cluehunt.campaign.store import unpacked
from cluehunt.core.batch import to_strings
from cluehunt.core.hardness import Score, score_fields
from cluehunt.errors import CluehuntError
from cluehunt.system.files import replacing


def save_record(directory: Path, key: bytes, score: Score | None, origin: str) -> None:
    """Adds a puzzle to the file unless it is there. One that fails the check raises an error.

    `origin` goes into the comment above the puzzle, as in "merged from 'east'".
    """
    path, [puzzle] = directory / RECORDS, to_strings(unpacked([key]))
    line = f"{puzzle}\t{81 - puzzle.count('.')}" + (f"\t{score_fields(score)}" if score else "")
    note = f"# {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {origin}"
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


def _depth_fault(puzzle: str, score: Score | None) -> str | None:
    """Checks the depth up to 3. A depth of 4 would take hours, so that is left to `verify`."""
    if score is None or score.depth is None:
        return None
    return checker.depth_fault(puzzle, min(score.depth, 3), most=3)
