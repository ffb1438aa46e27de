"""Where a stored puzzle came from."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from numpy.typing import ArrayLike

from cluehunt.arguments import checked
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import as_rated, is_exported_as_rated
from cluehunt.campaign.lineages import lineage
from cluehunt.campaign.multis import any_id_of
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.core.batch import as_batch, pack
from cluehunt.core.hardness import Score
from cluehunt.errors import InputError
from cluehunt.objectives.table import objective_of
from cluehunt.puzzle import Puzzle


@dataclass(frozen=True)
class Ancestor:
    """One puzzle of a lineage, in subcanon form, or as an outside rater has rated it."""

    puzzle: Puzzle
    # The move that found it from the one before, such as "39:2" or "walk". It is None for a seed,
    # and "random" for the start of a fresh walk.
    move: str | None
    found: datetime
    solutions: int = 1
    score: Score | None = None  # Only in a hard campaign.


@checked
def trace_puzzle(directory: str | os.PathLike[str], puzzle: ArrayLike) -> list[Ancestor]:
    """The chain of moves from a seed or a random start to any morph of a stored puzzle."""
    key = pack(as_batch(Puzzle(puzzle).canon())).tobytes()

    def ancestors(store: Store) -> list[Ancestor]:
        if (id_ := any_id_of(store, key)) is None:
            cause = "it holds no morph of that puzzle; `cluehunt export` lists what it holds"
            raise InputError(f"{directory}: {cause}")
        return [ancestor(store, row) for row in lineage(store, id_)]

    return read(Path(directory), ancestors)


def ancestor(store: Store, row: Row) -> Ancestor:
    with as_damage(f"the row of puzzle {row.id} holds an impossible value"):
        puzzle, solutions = Puzzle(unpacked([row.key])), int(row.solutions)
    if is_exported_as_rated(store):
        puzzle = Puzzle(as_rated(as_batch(puzzle), store))
    score = objective_of(store).stored_score(store, row.key)
    return Ancestor(puzzle, *move_and_time(row), solutions, score)


def move_and_time(row: Row) -> tuple[str | None, datetime]:
    """Returns the fields `move` and `found` of an `Ancestor`."""
    with as_damage(f"the row of puzzle {row.id} holds an impossible value"):
        return str(row.job) if row.job else row.move, datetime.fromtimestamp(row.found, UTC)
