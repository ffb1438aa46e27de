"""How the seeds of a hunt within patterns lay, so that its finds can be given back in that way."""

import numpy as np

from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch, first_of_each, pack
from cluehunt.core.patterns import canonical_patterns, onto
from cluehunt.errors import InputError


def add_layouts(store: Store, seeds: Batch, threads: int | None) -> None:
    """Of the seeds with one pattern, the first counts. This belongs inside a transaction."""
    patterns = canonical_patterns(seeds, threads)
    first = first_of_each(patterns)
    rows = zip(pack(patterns[first]).tolist(), pack(seeds[first]).tolist(), strict=True)
    store.sql_many("INSERT OR IGNORE INTO layouts (pattern, seed) VALUES (?, ?)", rows)


def on_layouts(puzzles: Batch, store: Store) -> Batch:
    """Each puzzle on the pattern of a seed."""
    patterns, which = np.unique(pack(canonical_patterns(puzzles, None)), return_inverse=True)
    query = "SELECT seed FROM layouts WHERE pattern = ?"
    rows = [store.sql(query, (pattern,)).fetchone() for pattern in patterns.tolist()]
    if None in rows:
        cause = (
            "`in_place` needs the seeds of a `same_pattern` hunt, and a puzzle has no such pattern"
        )
        raise InputError(f"{cause}; morph them onto a pattern instead")
    return onto(puzzles, unpacked([seed for (seed,) in rows])[which], None)
