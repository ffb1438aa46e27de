"""Takes in the families and scores of another hard campaign.

Each puzzle's family is worked out again. To rate them all again would cost as much as the hunt did,
so only some of each score are, and every one that is beyond the public records.
"""

from collections import Counter

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.families import Member, Rating
from cluehunt.campaign.scores import FamilyScores
from cluehunt.campaign.store import unpacked
from cluehunt.core.batch import pack, to_strings
from cluehunt.moves.table import MOVES
from cluehunt.moves.tridagon import SUFFIX
from cluehunt.system.parallel import map_slices

_RATED_AGAIN = 20  # Of each score.


def add_families(book: FamilyScores, threads: int | None) -> None:
    """Give the new puzzles their families. A new family has the same first member as with them."""
    store, checked = book.store, Counter[float]()
    for rows in store.scan(
        "SELECT ours, their.key, family.key, score, grid FROM their_puzzles AS their"
        " JOIN moved ON theirs = their.id JOIN their_members AS member ON member.id = their.id"
        " JOIN their_families AS family ON family.id = member.family WHERE is_new ORDER BY copy"
    ):
        puzzles = unpacked([row[1] for row in rows])
        keys = pack(map_slices(book.objective.families, puzzles, threads)).tolist()
        if keys != [row[2] for row in rows]:
            raise Damage("a puzzle is not in its own family")
        ratings = {key: Rating(score, grid) for _, _, key, score, grid in rows if score is not None}
        if not book.is_outside:
            _check_some(book, ratings, checked, threads)
        book.families.add([Member(row[0], 0, row[2]) for row in rows], ratings)
    _take_missing_scores(book)
    _move_parents_to_first_members(book)


def _check_some(
    book: FamilyScores, ratings: dict[bytes, Rating], checked: Counter[float], threads: int | None
) -> None:
    chosen = []
    for key, (score, _) in ratings.items():
        checked[score] += 1
        chosen += [key] * (checked[score] <= _RATED_AGAIN or book.objective.is_record(score))
    for key, rating in book.ratings(chosen, threads).items():
        if rating != ratings[key]:
            raise Damage(f"the score of {to_strings(unpacked([key]))[0]} is wrong")


def _take_missing_scores(book: FamilyScores) -> None:
    """Their rater may have scored a puzzle on which ours failed."""
    query = """
        SELECT own.id, their.score, their.grid FROM their_families AS their
        CROSS JOIN families AS own USING (key) WHERE own.score ISNULL AND their.score NOTNULL"""
    for id_, score, grid in book.store.sql(query).fetchall():
        book.families.rate(id_, book.store.row(id_).novelty, Rating(score, grid))


def _move_parents_to_first_members(book: FamilyScores) -> None:
    """A move on expansions counts as run on the first member, which here may be another puzzle."""
    for move in (name for name, kind in MOVES.items() if kind.works_on_expansions):
        book.store.sql(
            "UPDATE puzzles SET parent = (SELECT family FROM members WHERE id = puzzles.parent)"
            " WHERE id IN (SELECT ours FROM moved WHERE is_new) AND move IN (?, ?)",
            (move, move + SUFFIX),
        )
