"""Finds of 40 clues or more. Each is checked, and saved as text, before it is even stored."""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from cluehunt.campaign import checker
from cluehunt.campaign.store import Store, Work
from cluehunt.core.batch import clue_counts, pack, to_strings
from cluehunt.errors import CluehuntError
from cluehunt.system.files import replacing, sync_directory

RECORDS = "records.txt"
RECORD_CLUES = 40


def keep_records(directory: Path, store: Store, work: Work) -> None:
    """Call this before `work` is stored. A find that fails the check stops the hunt."""
    for at in np.flatnonzero(clue_counts(work.puzzles) >= RECORD_CLUES):
        found = work.puzzles[at : at + 1]
        if store.id_of(pack(found).tobytes()) is None:
            source = to_strings(store.puzzles(work.parents[at : at + 1]))[0]
            origin = f"by {work.step} from {source}"
            _keep(directory / RECORDS, to_strings(found)[0], origin)


def _keep(path: Path, puzzle: str, origin: str) -> None:
    note = f"# {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {origin}"
    if fault := checker.fault(puzzle):
        _add(path, f"# Failed the check, as {fault}: {puzzle}", note, puzzle)
        cause = "the search or this machine is faulty, so the hunt stops; please report it"
        raise CluehuntError(f"the find {puzzle} fails the check: {fault}\n{cause}")
    _add(path, f"{puzzle}\t{81 - puzzle.count('.')}", note, puzzle)


def _add(path: Path, line: str, note: str, puzzle: str) -> None:
    """The file is replaced whole, so that no crash leaves a torn line in it."""
    try:
        before = path.read_bytes().splitlines() if path.exists() else []
        if line.encode() not in before:
            with replacing(path) as file:
                file.write(b"\n".join([*before, note.encode(), line.encode(), b""]))
            sync_directory(path.parent)
    except (OSError, CluehuntError) as error:
        cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else error
        raise CluehuntError(f"{cause}\ncopy this find, which is not saved: {puzzle}") from None
