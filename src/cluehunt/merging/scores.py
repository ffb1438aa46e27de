"""Takes in the families and the scores of another campaign, and picks out the records among them.

Each puzzle's family is worked out again, and the objective says which ratings are too. A campaign
that stores no scores has no families, so for it there is nothing to take in.
"""

from collections import Counter
from collections.abc import Iterator

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.families import Member, Rating
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import pack, to_strings
from cluehunt.core.hardness import Score
from cluehunt.objectives.objective import ALL_SIZES, Objective
from cluehunt.system.parallel import map_slices


def add_families(store: Store, objective: Objective, threads: int | None) -> None:
    """Gives the new puzzles their families. A new family has the same first member as with them."""
    taken = Counter[float | None]()
    for rows in store.scan(
        "SELECT ours, their.key, family.key, score, grid FROM their_members AS member"
        " JOIN moved ON theirs = member.id JOIN their_puzzles AS their ON their.id = member.id"
        " JOIN their_families AS family ON family.id = member.family WHERE is_new ORDER BY copy"
    ):
        puzzles = unpacked([row[1] for row in rows])
        keys = pack(map_slices(objective.families, puzzles, threads)).tolist()
        if keys != [row[2] for row in rows]:
            raise Damage("a puzzle is not in its own family")
        ratings = {key: Rating(score, grid) for _, _, key, score, grid in rows}
        _check_ratings(objective, ratings, taken, threads)
        store.families.add([Member(row[0], Standing.NEW, row[2]) for row in rows], ratings)
    _add_outside_ratings(store)


def records(store: Store, objective: Objective) -> Iterator[tuple[bytes, Score | None]]:
    """Yields the key and the score of each record that the other campaign found."""
    sizes = ", ".join(str(clues) for clues in ALL_SIZES if objective.is_record_size(clues))
    for rows in store.scan(
        f"""SELECT their.key, clues IN ({sizes}), family = ours,
            coalesce(outside.score, families.score), coalesce(is_explainer, 0)
        FROM their_puzzles AS their CROSS JOIN moved ON theirs = their.id
        LEFT JOIN members ON members.id = ours LEFT JOIN families ON families.id = family
        LEFT JOIN their_outside_ratings AS outside ON outside.id = their.id
        WHERE finder NOTNULL AND (clues IN ({sizes}) OR family = ours)"""
    ):
        for key, has_record_size, is_first_of_family, score, is_explainer in rows:
            rating = Rating(score, None, is_explainer)
            if has_record_size or (is_first_of_family and objective.is_record_score(rating)):
                yield key, objective.shown_rating(rating)


def _check_ratings(
    objective: Objective,
    ratings: dict[bytes, Rating],
    taken: Counter[float | None],
    threads: int | None,
) -> None:
    chosen = []
    for key, rating in ratings.items():
        if objective.must_rate_again(rating, taken[rating.score]):
            chosen.append(key)
        taken[rating.score] += 1
    for key, rating in objective.rate_now(chosen, threads).items():
        if rating != ratings[key]:
            raise Damage(f"the score of {to_strings(unpacked([key]))[0]} is wrong")


def _add_outside_ratings(store: Store) -> None:
    """Their rater may also have scored a puzzle on which ours failed."""
    store.sql(
        "INSERT OR IGNORE INTO outside_ratings SELECT ours, program, score, is_explainer"
        " FROM their_outside_ratings CROSS JOIN moved ON theirs = id"
    )
    query = """
        SELECT own.id, their.score, their.grid FROM their_families AS their
        CROSS JOIN families AS own USING (key) WHERE own.score ISNULL AND their.score NOTNULL"""
    for id_, score, grid in store.sql(query).fetchall():
        store.families.set_rating(id_, store.row(id_).standing, Rating(score, grid))
