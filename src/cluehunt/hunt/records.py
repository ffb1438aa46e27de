"""Finds of 40 clues or more, and those that are harder than any published puzzle.

Each is checked, and saved as text, before it or its score is even stored.
"""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from cluehunt.campaign import checker
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, clue_counts, pack, to_strings
from cluehunt.core.hardness import Score, score_fields
from cluehunt.errors import CluehuntError
from cluehunt.moves.table import Step
from cluehunt.system.files import replacing

RECORDS = "records.txt"
RECORD_CLUES = 40


def keep_records(directory: Path, store: Store, step: Step, finds: Batch, sources: Batch) -> None:
    """Call this before the finds are stored. One that fails the check stops the hunt."""
    for at in np.flatnonzero(clue_counts(finds) >= RECORD_CLUES):
        if store.id_of(pack(finds[at : at + 1]).tobytes()) is None:
            puzzle, source = to_strings(finds[at])[0], to_strings(sources[at])[0]
            keep_record(directory, puzzle, f"by {step} from {source}")


def keep_record(directory: Path, puzzle: str, origin: str, score: Score | None = None) -> None:
    path = directory / RECORDS
    note = f"# {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {origin}"
    if fault := checker.fault(puzzle) or _depth_fault(puzzle, score):
        _add(path, f"# Failed the check, as {fault}: {puzzle}", note, puzzle)
        cause = "the search or this machine is faulty, so the hunt stops; please report it"
        raise CluehuntError(f"the find {puzzle} fails the check: {fault}\n{cause}")
    fields = f"\t{score_fields(score)}" if score else ""
    _add(path, f"{puzzle}\t{81 - puzzle.count('.')}{fields}", note, puzzle)


def _depth_fault(puzzle: str, score: Score | None) -> str | None:
    """A depth of 4 would take the checker hours, so that is left to `verify`."""
    if score is None or score.depth is None:
        return None
    return checker.depth_fault(puzzle, min(score.depth, 3), most=3)


def _add(path: Path, line: str, note: str, puzzle: str) -> None:
    """The file is replaced whole, so that no crash leaves a torn line in it."""
    try:
        before = path.read_bytes().splitlines() if path.exists() else []
        if line.encode() not in before:
            with replacing(path) as file:
                file.write(b"\n".join([*before, note.encode(), line.encode(), b""]))
    except (OSError, CluehuntError) as error:
        cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else error
        raise CluehuntError(f"{cause}\ncopy this find, which is not saved: {puzzle}") from None
