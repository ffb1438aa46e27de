"""How a campaign's puzzles are to lie: on its pattern or its seeds', or so that a symmetry shows.

They are stored in subcanon form all the same, so each is morphed when it is given back.
"""

import numpy as np

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch, first_of_each, pack
from cluehunt.core.constraints import Constraint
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


def on_layouts(puzzles: Batch, store: Store) -> Batch:
    """Each puzzle so that the campaign's constraint shows, or else on the pattern of a seed."""
    if constraint := constraint_of(store):
        return constraint.laid_out(puzzles, None)
    patterns, which = np.unique(pack(canonical_patterns(puzzles, None)), return_inverse=True)
    query = "SELECT seed FROM layouts WHERE pattern = ?"
    rows = [store.sql(query, (pattern,)).fetchone() for pattern in patterns.tolist()]
    if None in rows:
        cause = (
            "`in_place` needs the seeds of a `same_pattern` hunt, and a puzzle has no such pattern"
        )
        raise InputError(f"{cause}; morph them onto a pattern instead")
    return onto(puzzles, unpacked([seed for (seed,) in rows])[which], None)
