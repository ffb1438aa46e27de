"""Makes a campaign rank its puzzles by one number (ER, EP or ED) of one outside rater.

A run may bring a different rater from the last run's, or give a hard campaign its first rater. The
earlier scores stay stored in both cases. The functions here belong inside a transaction.
"""

import logging
from collections import defaultdict

import numpy as np

from cluehunt.campaign.families import Rating
from cluehunt.campaign.marks import Kept, Work, mark_done
from cluehunt.campaign.outside_ratings import Ranking, present_ratings
from cluehunt.campaign.schema import IDS_PER_SIZE
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.hardness import hardness
from cluehunt.moves.table import Job, works_on_expansions
from cluehunt.objectives.scoring import solution_keys
from cluehunt.system.parallel import map_slices

_log = logging.getLogger("cluehunt")


def take_on_rater(store: Store, program: str, field: str | None, threads: int | None) -> None:
    """Ranks the campaign's puzzles by the number `field` of the rater `program` from now on.

    If `field` is None, the campaign keeps the field that it had, or else takes "er".
    """
    before = Ranking.load(store)
    ranking = Ranking(program, field or (before.field if before else "er"))
    if before is None:
        _mark_sources_of_expansion_moves(store)
        store.families.split()
    elif ranking != before:
        store.families.forget_scores()
    if before and before.program != program:
        message = "the scores from %r stay stored, but only those from %r rank from now on"
        _log.warning(message, before.program, program)
    ranking.save(store)
    rank_rated_puzzles(store, threads)
    _add_missing_hardness(store, threads)


def rank_rated_puzzles(store: Store, threads: int | None) -> None:
    """Gives each unranked puzzle its score, if the present rater's number for it is stored."""
    if ranking := Ranking.load(store):
        for part in present_ratings(store, are_ranked=False):
            numbers = {id_: rated.score.field(ranking.field) for id_, rated in part.items()}
            rows = [store.row(id_) for id_, number in numbers.items() if number is not None]
            grids = map_slices(solution_keys, unpacked([row.key for row in rows]), threads)
            for row, grid in zip(rows, grids.tolist(), strict=True):
                store.families.set_rating(row.id, Rating(numbers[row.id], grid))


def _add_missing_hardness(store: Store, threads: int | None) -> None:
    """Computes cluehunt's own rating for each unranked puzzle that lacks it.

    Older versions of the schema did not store that rating in a campaign with an outside rater.
    """
    for rows in store.scan("SELECT id, key FROM families WHERE score ISNULL AND hardness ISNULL"):
        ids, keys = zip(*rows, strict=True)
        own = map_slices(hardness, unpacked(list(keys)), threads, 4).tolist()
        for id_, rating in zip(ids, own, strict=True):
            store.families.set_hardness(id_, rating)


def _mark_sources_of_expansion_moves(store: Store) -> None:
    """Marks `expand` and `add` as done on the later family members that they ran on.

    These moves are marked as done only on a family's first member, but after a merge another member
    may be the parent of their finds. That member needs its own mark, because the caller is about to
    make each puzzle a family of its own.
    """
    sources: dict[tuple[str, int], set[int]] = defaultdict(set)
    query = "SELECT move, parent FROM puzzles JOIN members ON members.id = parent WHERE copy"
    for move, parent in store.sql(query):
        if works_on_expansions(move):
            sources[move, parent // IDS_PER_SIZE].add(parent)
    for (move, clues), ids in sources.items():
        [(kept,)] = store.sql("SELECT max(min_clues) FROM done WHERE move = ?", (move,))
        mark_done(store, Work(move, Kept.of_code(kept)), np.sort(list(ids)))
        store.add_effort(Job(move, clues), len(ids), 0)
