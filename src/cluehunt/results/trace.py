"""Where a stored puzzle came from."""

import os
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from numpy.typing import ArrayLike

from cluehunt.arguments import checked
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.layouts import as_rated, is_exported_as_rated
from cluehunt.campaign.lineages import lineage
from cluehunt.campaign.multis import GIVEN_START, any_id_of
from cluehunt.campaign.store import Row, Store, unpacked
from cluehunt.core.batch import as_batch, pack
from cluehunt.core.hardness import Score
from cluehunt.errors import InputError
from cluehunt.objectives.table import objective_of
from cluehunt.puzzle import Puzzle
from cluehunt.results.changes import with_changes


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
    # With `changes`, what the move did to the puzzle before, such as "-r4c2 +r6c1=3".
    changes: str | None = None


@checked
def trace_puzzle(
    directory: str | os.PathLike[str], puzzle: ArrayLike, *, changes: bool = False
) -> list[Ancestor]:
    """The chain of moves from a seed or a random start to any morph of a stored puzzle.

    With `changes`, every puzzle lies as `puzzle` was given, and each but the first names the clues
    that were deleted and added. An outside rater's score is then left out of any other morph than
    the one that it rated.
    """
    key = pack(as_batch(Puzzle(puzzle).canon())).tobytes()

    def ancestors(store: Store) -> list[Ancestor]:
        if (id_ := any_id_of(store, key)) is None:
            cause = "it holds no morph of that puzzle; `cluehunt export` lists what it holds"
            raise InputError(f"{directory}: {cause}")
        return [ancestor(store, row) for row in lineage(store, id_)]

    chain = read(Path(directory), ancestors)
    return _with_changes(chain, Puzzle(puzzle)) if changes else chain


def _with_changes(chain: list[Ancestor], last: Puzzle) -> list[Ancestor]:
    puzzles, texts = with_changes(as_batch([*(one.puzzle for one in chain[:-1]), last]))
    laid = []
    for one, puzzle, text in zip(chain, map(Puzzle, puzzles), [None, *texts], strict=True):
        holds = one.score and (one.score.depth is not None or puzzle == one.puzzle)
        laid.append(replace(one, puzzle=puzzle, changes=text, score=one.score if holds else None))
    return laid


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
        move = str(row.job) if row.job else None if row.move == GIVEN_START else row.move
        return move, datetime.fromtimestamp(row.found, UTC)
