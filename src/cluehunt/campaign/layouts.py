"""How a campaign's puzzles are to lie: on its pattern or its seeds', or so that a symmetry shows.

They are stored in subcanon form all the same, so each is morphed when it is given back.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.outside_ratings import ratings_of
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch, as_batch, first_of_each, pack
from cluehunt.core.constraints import Constraint, OnPattern
from cluehunt.core.patterns import canonical_patterns, onto
from cluehunt.errors import InputError


def constraint_of(store: Store) -> Constraint:
    """Returns the symmetry or the pattern that a campaign was given when it began, if any."""
    symmetry, pattern = store.setting("symmetry"), store.setting("pattern")
    with as_damage("its settings are not a hunt's"):
        return Constraint.of(str(symmetry) if symmetry else None, str(pattern) if pattern else None)


def add_layouts(store: Store, seeds: Batch, threads: int | None) -> None:
    """Of the seeds with one pattern, the first counts. This belongs inside a transaction."""
    patterns = canonical_patterns(seeds, threads)
    first = first_of_each(patterns)
    rows = zip(pack(patterns[first]).tolist(), pack(seeds[first]).tolist(), strict=True)
    store.sql_many("INSERT OR IGNORE INTO layouts (pattern, seed) VALUES (?, ?)", rows)


def is_laid_out(store: Store) -> bool:
    """Whether all the campaign's puzzles keep to a pattern or a symmetry."""
    return bool(constraint_of(store) or store.setting("began_within_patterns"))


def keeps_to_patterns(store: Store) -> bool:
    return is_laid_out(store) and not constraint_of(store).symmetry


def is_exported_as_rated(store: Store) -> bool:
    """Whether the campaign has outside scores, and they are not those of the canonical forms."""
    return bool(store.setting("rater")) and is_laid_out(store)


def as_given_to_rater(puzzles: Batch, store: Store) -> Batch:
    """A rating depends on the morph, so a rater gets the morph that the user would post."""
    return _laid_out(puzzles, store)[0] if is_laid_out(store) else puzzles


def as_rated(puzzles: Batch, store: Store) -> Batch:
    """Returns the morph of each stored puzzle that the campaign's rater has rated, or will rate."""
    morphs = as_given_to_rater(puzzles, store).copy()
    ratings = ratings_of(store, pack(puzzles).tolist())
    rated = {at: one.puzzle for at, one in enumerate(ratings) if one}
    with as_damage("what was rated in a puzzle's place is not a puzzle"):
        morphs[list(rated)] = as_batch(list(rated.values()))
    return morphs


def as_shown(puzzles: Batch, store: Store) -> Batch:
    """Lays puzzles so that the constraint shows. An outside score goes with the morph it rated."""
    if is_exported_as_rated(store):
        return as_rated(puzzles, store)
    return constraint_of(store).laid_out(puzzles, 1)


def are_off_their_patterns(puzzles: Sequence[str], store: Store) -> NDArray[np.bool_]:
    """For each puzzle, whether it belongs on a pattern of the campaign, and lies on none.

    The campaign must be one that `keeps_to_patterns`.
    """
    if isinstance(constraint := constraint_of(store), OnPattern):
        patterns = constraint.marks
    else:
        patterns = unpacked([seed for (seed,) in store.sql("SELECT seed FROM layouts")])
    batch = as_batch(puzzles)
    is_off = ~np.isin(pack(np.minimum(batch, 1)), pack(np.minimum(patterns, 1)))
    is_off[is_off] = _laid_out(batch[is_off], store)[1]
    return is_off


def on_layouts(puzzles: Batch, store: Store) -> Batch:
    """Each puzzle so that the campaign's constraint shows, or else on the pattern of a seed."""
    morphs, has_layout = _laid_out(puzzles, store)
    if not has_layout.all():
        cause = (
            "`in_place` needs the seeds of a `same_pattern` hunt, and a puzzle has no such pattern"
        )
        raise InputError(f"{cause}; morph them onto a pattern instead")
    return morphs


def _laid_out(puzzles: Batch, store: Store) -> tuple[Batch, NDArray[np.bool_]]:
    """Also says which puzzles have a layout. The others are returned as they are.

    Older releases could merge puzzles of any pattern into a campaign within patterns.
    """
    if constraint := constraint_of(store):
        return constraint.laid_out(puzzles, None), np.ones(len(puzzles), np.bool_)
    patterns = pack(canonical_patterns(puzzles, None)).tolist()
    query = "SELECT seed FROM layouts WHERE pattern = ?"
    seeds = {one: seed for one in set(patterns) for (seed,) in store.sql(query, (one,))}
    has_layout, morphs = np.array([one in seeds for one in patterns], np.bool_), puzzles.copy()
    layouts = unpacked([seeds[one] for one in patterns if one in seeds])
    morphs[has_layout] = onto(puzzles[has_layout], layouts, None)
    return morphs, has_layout
