"""Makes a campaign rank its puzzles by one number of one outside rater.

A hunt may bring another rater than the last one, or the first that a hard campaign has had. No
score is lost by that. The functions here belong inside a transaction.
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
    """Ranks by `field` of `program` from now on. Without a `field`, the campaign keeps its own."""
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
    """Ranks each puzzle that is not ranked yet, if the present rater has given its number."""
    if ranking := Ranking.load(store):
        for part in present_ratings(store, are_ranked=False):
            numbers = {id_: rated.score.field(ranking.field) for id_, rated in part.items()}
            rows = [store.row(id_) for id_, number in numbers.items() if number is not None]
            grids = map_slices(solution_keys, unpacked([row.key for row in rows]), threads)
            for row, grid in zip(rows, grids.tolist(), strict=True):
                store.families.set_rating(row.id, Rating(numbers[row.id], grid))


def _add_missing_hardness(store: Store, threads: int | None) -> None:
    """Older versions of the schema did not store our own rating beside an outside one."""
    for rows in store.scan("SELECT id, key FROM families WHERE score ISNULL AND hardness ISNULL"):
        ids, keys = zip(*rows, strict=True)
        own = map_slices(hardness, unpacked(list(keys)), threads, 4).tolist()
        for id_, rating in zip(ids, own, strict=True):
            store.families.set_hardness(id_, rating)


def _mark_sources_of_expansion_moves(store: Store) -> None:
    """Such a move is marked only on a family's first member, and the families are about to split.

    After a merge, another member may be the one from which it found something.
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
