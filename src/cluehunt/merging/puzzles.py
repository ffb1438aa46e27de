"""Takes in another campaign's puzzles, with their lineages and standings.

The temporary table `moved` says which of our ids each of theirs has, and whether it is new to us.
A puzzle that both have keeps our parent, so every lineage still ends where one did before.
"""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.campaign.damage import Damage
from cluehunt.campaign.multis import multi_ids
from cluehunt.campaign.schema import FIRST_MULTI_ID, IDS_PER_SIZE, Novelty
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import Batch, find_clashes, to_strings
from cluehunt.core.solving import Verdict
from cluehunt.core.symmetry import subcanon
from cluehunt.moves.table import WALK
from cluehunt.system.parallel import map_parts
from cluehunt.system.variant import kernel

_NEW = "JOIN moved ON theirs = their.id AND is_new"
_PARENT = "(SELECT ours FROM moved AS up WHERE up.theirs = their.parent)"


def match_ids(store: Store) -> None:
    """Fill `moved`. The new puzzles of each size get the next ids, in their own order."""
    store.sql("DROP TABLE IF EXISTS temp.moved")
    store.sql("CREATE TEMP TABLE moved (theirs INTEGER PRIMARY KEY, ours, is_new)")
    stored = "coalesce((SELECT stored FROM sizes WHERE clues = their.clues), 0)"
    for table, first, window in (
        ("puzzles", f"clues * {IDS_PER_SIZE} + {stored}", "PARTITION BY clues"),
        ("multis", FIRST_MULTI_ID + len(multi_ids(store)), ""),
    ):
        store.sql(
            f"INSERT INTO moved SELECT their.id, own.id, 0 FROM their_{table} AS their"
            f" CROSS JOIN {table} AS own USING (key)"
        )
        store.sql(
            "INSERT INTO moved"
            f" SELECT id, {first} + row_number() OVER ({window} ORDER BY id) - 1, 1"
            f" FROM their_{table} AS their WHERE id NOT IN (SELECT theirs FROM moved)"
        )


def check_new(store: Store, threads: int | None) -> None:
    """Raise `Damage` unless each new one is canonical, irreducible and rightly counted."""

    def parts() -> Iterator[list[tuple[bytes, int]]]:
        for table, solutions in (("puzzles", "1"), ("multis", "solutions")):
            query = f"SELECT key, {solutions} FROM their_{table} AS their {_NEW}"
            yield from store.scan(query, few=True)

    with closing(map_parts(_check, parts(), threads)) as checks:
        for _ in checks:
            pass


def add_puzzles(store: Store) -> dict[int, int]:
    """Store the new ones, and count them by size. All are new finds until `settle_standings`."""
    store.sql(
        f"INSERT INTO puzzles (id, key, clues, parent, move, found, standing)"
        f" SELECT ours, key, clues, {_PARENT}, move, found, {Novelty.NEW}"
        f" FROM their_puzzles AS their {_NEW}"
    )
    store.sql(
        f"INSERT INTO multis (id, key, clues, solutions, parent, move, found)"
        f" SELECT ours, key, clues, solutions, {_PARENT}, move, found"
        f" FROM their_multis AS their {_NEW}"
    )
    _count_new(store, "multis", "multis", "solutions > 1")
    return _count_new(store, "puzzles", "stored", "1")


def settle_standings(store: Store) -> None:
    """A puzzle that either campaign was given, or has in a known list, is nobody's discovery."""
    for rows in store.scan("SELECT key FROM their_known WHERE key NOT IN known"):
        store.add_known(unpacked([key for (key,) in rows]))
    for novelty, query in (
        (Novelty.KNOWN, f"SELECT key FROM their_puzzles AS their {_NEW} WHERE key IN known"),
        (Novelty.SEED, f"SELECT key FROM their_puzzles WHERE standing = {Novelty.SEED}"),
    ):
        for rows in store.scan(query):
            for (key,) in rows:
                store.demote(key, novelty)


def add_yields(store: Store) -> None:
    store.sql(
        "INSERT INTO yields (move, clues, found_clues, finds)"
        f" SELECT move, iif(move = '{WALK.move}', {WALK.clues}, parent / {IDS_PER_SIZE}), clues,"
        " count(*) FROM moved CROSS JOIN puzzles ON id = ours WHERE is_new AND parent NOTNULL"
        " GROUP BY 1, 2, 3 ON CONFLICT DO UPDATE SET finds = finds + excluded.finds"
    )


def _count_new(store: Store, table: str, counter: str, amount: str) -> dict[int, int]:
    query = f"SELECT clues, sum({amount}) FROM their_{table} AS their {_NEW} GROUP BY clues"
    counts = dict(store.sql(query))
    for clues, count in counts.items():
        store.count(clues, counter, count)
    return counts


def _check(rows: list[tuple[bytes, int]], cancel: CancelToken) -> None:
    puzzles, claimed = unpacked([key for key, _ in rows]), np.array([n for _, n in rows])
    _refuse(puzzles[find_clashes(puzzles)], "has clues that clash")
    verdicts = np.where(claimed == 1, Verdict.MINIMAL, Verdict.IRREDUCIBLE)
    _refuse(puzzles[kernel().judge(puzzles, cancel) != verdicts], "is not minimal")
    _refuse(puzzles[(subcanon(puzzles, cancel) != puzzles).any(axis=1)], "is not canonical")
    multis, counts = puzzles[claimed > 1], claimed[claimed > 1]
    _refuse(
        multis[kernel().count(multis, cancel, 256) != counts], "has other solutions than it claims"
    )


def _refuse(faulty: Batch, cause: str) -> None:
    if len(faulty):
        raise Damage(f"the puzzle {to_strings(faulty[:1])[0]} {cause}")
