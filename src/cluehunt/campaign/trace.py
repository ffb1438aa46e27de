"""Where a stored puzzle came from."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from numpy.typing import ArrayLike

from cluehunt.arguments import checked
from cluehunt.campaign.damage import Damage, as_damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.multis import any_id_of, any_row
from cluehunt.campaign.schema import IDS_PER_SIZE
from cluehunt.campaign.scores import ScoreBook, score_book
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.core.batch import as_batch, pack
from cluehunt.core.hardness import Score
from cluehunt.errors import InputError
from cluehunt.moves.table import Step
from cluehunt.puzzle import Puzzle


@dataclass(frozen=True)
class Ancestor:
    """One puzzle of a lineage, in subcanon form."""

    puzzle: Puzzle
    # The move that found it from the one before, such as "39:2" or "walk". It is None for a seed,
    # and "random" for the start of a fresh walk.
    move: str | None
    found: datetime
    solutions: int = 1
    score: Score | None = None  # In a hard campaign.


@checked
def trace_puzzle(directory: str | os.PathLike[str], puzzle: ArrayLike) -> list[Ancestor]:
    """The chain of moves from a seed or a random start to any morph of a stored puzzle."""
    key = pack(as_batch(Puzzle(puzzle).canon())).tobytes()

    def ancestors(store: Store) -> list[Ancestor]:
        if (id_ := any_id_of(store, key)) is None:
            cause = "it holds no morph of that puzzle; `cluehunt export` lists what it holds"
            raise InputError(f"{directory}: {cause}")
        book = score_book(store)
        return [ancestor(book, row) for row in lineage(store, id_)]

    return read(Path(directory), ancestors)


def lineage(store: Store, id_: int) -> list[Row]:
    """The rows of a puzzle's ancestors, from its seed down to the puzzle itself."""
    rows = {id_: any_row(store, id_)}
    while (parent := rows[id_].parent) is not None:
        if parent in rows:
            raise Damage("a puzzle descends from itself")
        id_, rows[parent] = parent, any_row(store, parent)
    return list(rows.values())[::-1]


def ancestor(book: ScoreBook, row: Row) -> Ancestor:
    with as_damage(f"the row of puzzle {row.id} holds an impossible value"):
        puzzle, solutions = Puzzle(unpacked([row.key])), int(row.solutions)
    return Ancestor(puzzle, *move_and_time(row), solutions, book.score_of(row.id))


def move_and_time(row: Row) -> tuple[str | None, datetime]:
    """As an `Ancestor` has them."""
    with as_damage(f"the row of puzzle {row.id} holds an impossible value"):
        move = row.move
        if row.parent is not None:
            move = str(Step(str(move), row.parent // IDS_PER_SIZE))
        return move, datetime.fromtimestamp(row.found, UTC)
