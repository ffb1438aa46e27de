"""The scores of a campaign's puzzles, as an export gives them.

Our own ratings are the same for all morphs of a puzzle. An outside rater's may differ, so its score
is given only for the exact morph that it rated, and any other morph has none.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from cluehunt.campaign.directory import read
from cluehunt.campaign.outside_ratings import Ranking, ratings_of
from cluehunt.campaign.store import Store
from cluehunt.core import rating
from cluehunt.core.batch import Batch, to_strings
from cluehunt.core.hardness import PER_DEPTH, Score, hardness
from cluehunt.core.outside_score import OUTSIDE_FIELDS, OutsideScore
from cluehunt.errors import InputError
from cluehunt.objectives.table import objective_of
from cluehunt.sets.comparisons import canonical_keys
from cluehunt.system.parallel import map_slices

Columns: TypeAlias = dict[str, list[float | None]]

EXPORTED_FIELDS = *rating.FIELDS, *OUTSIDE_FIELDS


def scores_of(path: Path, page: Batch) -> list[Score]:
    """Returns each puzzle's depth and rating, or the first number from its outside rater."""
    if read(path, Ranking.load):
        return [Score(None, one.er if one else None) for one in outside_scores_of(path, page)]
    stored = read(path, partial(_stored_scores, canonical_keys(page, None).tolist()))
    return stored or list(map(Score.of_hardness, map_slices(hardness, page, None).tolist()))


def outside_scores_of(path: Path, page: Batch) -> list[OutsideScore | None]:
    keys = canonical_keys(page, None).tolist()
    pairs = zip(to_strings(page), read(path, lambda store: ratings_of(store, keys)), strict=True)
    return [rated.score if rated and rated.puzzle == puzzle else None for puzzle, rated in pairs]


def require_fields(path: Path, fields: Sequence[str]) -> None:
    if set(fields) & set(OUTSIDE_FIELDS) and not read(path, Ranking.load):
        cure = "give a `rater` to a hunt in it, or rate its export"
        raise InputError(f"{path}: it has no outside rater, and so no er, ep or ed; {cure}")


def score_columns(path: Path, page: Batch, fields: Sequence[str]) -> Columns:
    """Returns the values of each of the `fields` for the puzzles of `page`, with None for no value.

    The `fields` are names from `EXPORTED_FIELDS`.
    """
    columns: Columns = {}
    if outside := [name for name in fields if name in OUTSIDE_FIELDS]:
        scores = outside_scores_of(path, page)
        columns |= {name: [one.field(name) if one else None for one in scores] for name in outside}
    if own := [name for name in fields if name not in OUTSIDE_FIELDS]:
        for name, codes in rating.rating_codes(page, own, PER_DEPTH - 1, None).items():
            columns[name] = [None if code < 0 else code for code in codes.tolist()]
    return {name: columns[name] for name in fields}


def _stored_scores(keys: list[bytes], store: Store) -> list[Score]:
    """Returns the stored scores of `keys`, or an empty list if the campaign stores none."""
    objective = objective_of(store)
    return [score for key in keys if (score := objective.stored_score(store, key))]
