"""Takes in the families and the scores of another campaign, and picks out the records among them.

Each new puzzle's family is computed again as a check, and the objective chooses which ratings are
computed again too. A campaign that stores no scores has no families to take in.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import starmap

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.families import Member, Rating
from cluehunt.campaign.outside_ratings import RatedPuzzle
from cluehunt.campaign.records import Record
from cluehunt.campaign.schema import ALL_SIZES
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import as_batch, pack, to_strings
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.ranking import rank_rated_puzzles
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.system.parallel import map_slices


def add_families(store: Store, objective: Objective, threads: int | None) -> None:
    """Adds the new puzzles to their families, and takes in the outside ratings.

    Members join in their original order, so a family that we lacked keeps its first member. Raises
    `Damage` if a family, or a rating that is checked, turns out to be wrong.
    """
    taken = Counter[float | None]()
    for rows in store.scan(
        "SELECT ours, their.key, family.key, score, grid, hardness"
        " FROM their_members AS member"
        " JOIN moved ON theirs = member.id JOIN their_puzzles AS their ON their.id = member.id"
        " JOIN their_families AS family ON family.id = member.family WHERE is_new ORDER BY copy"
    ):
        puzzles = unpacked([row[1] for row in rows])
        keys = pack(map_slices(objective.families, puzzles, threads)).tolist()
        if keys != [row[2] for row in rows]:
            raise Damage("a puzzle is not in its own family")
        ratings = {
            key: Rating(None, hardness=own) if objective.needs_rater else Rating(score, grid)
            for _, _, key, score, grid, own in rows
        }
        _check_ratings(objective, ratings, taken, threads)
        store.families.add([Member(row[0], row[2]) for row in rows], ratings)
    _add_outside_ratings(store, threads)


def records(store: Store, objective: Objective) -> Iterator[Record]:
    """Yields each record that the other campaign found."""
    sizes = ", ".join(str(clues) for clues in ALL_SIZES if objective.is_record_size(clues))
    for rows in store.scan(
        f"""SELECT their.key, clues IN ({sizes}), family = ours, score
        FROM their_puzzles AS their CROSS JOIN moved ON theirs = their.id
        LEFT JOIN members ON members.id = ours LEFT JOIN families ON families.id = family
        WHERE finder NOTNULL AND (clues IN ({sizes}) OR family = ours)"""
    ):
        for key, has_record_size, is_first_of_family, score in rows:
            if has_record_size or (is_first_of_family and objective.is_record_score(Rating(score))):
                yield Record.of_key(key, objective.shown_rating(Rating(score)))
    for rows in store.scan(
        "SELECT rated, program, score, ep, ed, is_explainer FROM their_outside_ratings"
        " JOIN their_puzzles USING (id) WHERE finder NOTNULL"
    ):
        ratings = starmap(RatedPuzzle.of_row, rows)
        yield from (Record.of_rated(rated) for rated in ratings if rated.score.is_record)


def _check_ratings(
    objective: Objective,
    ratings: dict[bytes, Rating],
    taken: Counter[float | None],
    threads: int | None,
) -> None:
    """Rates again the families that the objective chooses, and raises `Damage` if a rating differs.

    `taken` counts the families of each score that have been seen so far, and is updated.
    """
    chosen = []
    for key, rating in ratings.items():
        if objective.must_rate_again(rating, taken[rating.score]):
            chosen.append(key)
        taken[rating.score] += 1
    for key, rating in objective.rate_now(chosen, threads).items():
        if rating != ratings[key]:
            raise Damage(f"the score of {to_strings(unpacked([key]))[0]} is wrong")


def _add_outside_ratings(store: Store, threads: int | None) -> None:
    """Stores the outside ratings that we lack, each under the name of the program that gave it.

    Only the scores from our own campaign's rater are used to rank the puzzles.
    """
    query = "SELECT rated, key FROM their_outside_ratings JOIN their_puzzles USING (id)"
    for rows in store.scan(query):
        rated, keys = zip(*rows, strict=True)
        if tuple(canonical_keys(as_batch(rated), threads).tolist()) != keys:
            raise Damage("what was rated in a puzzle's place is not a morph of it")
    store.sql(
        "INSERT OR IGNORE INTO outside_ratings"
        " SELECT ours, program, score, is_explainer, ep, ed, rated"
        " FROM their_outside_ratings CROSS JOIN moved ON theirs = id"
    )
    rank_rated_puzzles(store, threads)
