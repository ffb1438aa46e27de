"""Morphs a campaign's puzzles onto its pattern or its seeds' patterns, or to show its symmetry.

Every puzzle is stored in subcanon form, which need not show the pattern or the symmetry. So a
puzzle is *laid out*, or morphed until it does, when it is exported or given to a rater.

The table `layouts` serves the option `same_pattern`, and has a row for each distinct pattern of the
seeds. `pattern` is the pattern's canonical form, and `seed` is the first seed that had it, exactly
as the user gave it. Both are packed like keys. A puzzle with that canonical pattern is laid out on
the clue cells of that seed.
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
    """Stores the first of the `seeds` for each new pattern. Call this inside a transaction."""
    patterns = canonical_patterns(seeds, threads)
    first = first_of_each(patterns)
    rows = zip(pack(patterns[first]).tolist(), pack(seeds[first]).tolist(), strict=True)
    store.sql_many("INSERT OR IGNORE INTO layouts (pattern, seed) VALUES (?, ?)", rows)


def is_laid_out(store: Store) -> bool:
    """Returns whether the campaign keeps to a symmetry, a pattern or its seeds' patterns."""
    return bool(constraint_of(store) or store.setting("began_within_patterns"))


def keeps_to_patterns(store: Store) -> bool:
    return is_laid_out(store) and not constraint_of(store).symmetry


def is_exported_as_rated(store: Store) -> bool:
    """Returns whether the campaign has an outside rater that gets laid-out morphs to rate."""
    return bool(store.setting("rater")) and is_laid_out(store)


def as_given_to_rater(puzzles: Batch, store: Store) -> Batch:
    """Returns the morphs of `puzzles` to give to an outside rater.

    An outside rating depends on the morph, so the rater gets the morph that the user would post.
    """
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
    """Returns `puzzles` morphed to show the campaign's symmetry or pattern, if it has one.

    If they are exported as rated, it returns the rated morphs, because the scores belong to those.
    """
    if is_exported_as_rated(store):
        return as_rated(puzzles, store)
    return constraint_of(store).laid_out(puzzles, 1)


def are_off_their_patterns(puzzles: Sequence[str], store: Store) -> NDArray[np.bool_]:
    """Returns a mask of the `puzzles` that fit a pattern of the campaign only after morphing.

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
    """Morphs `puzzles` to show the campaign's constraint, or else onto its seeds' patterns.

    Raises `InputError` if there is no constraint and a puzzle has no pattern in the table
    `layouts`.
    """
    morphs, has_layout = _laid_out(puzzles, store)
    if not has_layout.all():
        cause = (
            "`in_place` needs the seeds of a `same_pattern` hunt, and a puzzle has no such pattern"
        )
        raise InputError(f"{cause}; morph them onto a pattern instead")
    return morphs


def _laid_out(puzzles: Batch, store: Store) -> tuple[Batch, NDArray[np.bool_]]:
    """Returns the laid-out morphs of `puzzles`, and a mask of the puzzles that have a layout.

    A puzzle without a layout is returned unchanged. Even a campaign that keeps to its seeds'
    patterns may hold such puzzles, because older releases let a merge bring in any pattern.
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
