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
    """One puzzle of a lineage, as `trace_puzzle` returns it.

    - `puzzle` is in subcanon form, or is the morph that an outside rater rated. If `changes` were
      asked for, it is morphed to line up with the traced puzzle.
    - `move` is the move that found it from the previous puzzle, such as "39:2" or "walk". At the
      start of a lineage, it is None for a seed and "random" for a random puzzle.
    - `found` is when it was first found, or else given as a seed, in UTC.
    - `solutions` is its number of solutions, which is more than 1 for a multi.
    - `score` is its `Score` in a hard campaign, and otherwise None.
    - `changes` names the clues that were deleted from and added to the previous puzzle, such as
      "-r4c2 +r6c1=3". It begins with "twin" if the two puzzles are twins. It is None for the first
      puzzle, and if no `changes` were asked for.
    """

    puzzle: Puzzle
    move: str | None
    found: datetime
    solutions: int = 1
    score: Score | None = None
    changes: str | None = None


@checked
def trace_puzzle(
    directory: str | os.PathLike[str], puzzle: ArrayLike, *, changes: bool = False
) -> list[Ancestor]:
    """Returns the lineage of `puzzle` in the campaign in `directory`, as a list of `Ancestor`s.

    `puzzle` is any morph of a stored puzzle or multi. The list begins with a seed or a random
    start, and ends with that puzzle. A hunt may be running.

    With `changes`, every ancestor is morphed to line up with `puzzle` as it was given, and each but
    the first names the clues that were deleted and added. An outside rater's score is then kept
    only where the result is the very morph that was rated.

    Raises `InputError` if `puzzle` is not one valid puzzle, or if the campaign holds no morph of
    it. Raises `CampaignError` if `directory` holds no readable campaign.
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
