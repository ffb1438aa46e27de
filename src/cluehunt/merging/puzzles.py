"""Takes in another campaign's puzzles, with their lineages and their finders.

The temporary table `moved` translates ids. For each of their puzzles and multis, `theirs` is its id
in their campaign, `ours` is its id in ours, and `is_new` says whether we lacked it. Here, a "new"
puzzle is one that we lacked, whatever its standing. `merging.origins` deals with the puzzles that
both campaigns have.
"""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.campaign.audit import counted_yields
from cluehunt.campaign.damage import Damage
from cluehunt.campaign.multis import MOST_SOLUTIONS, multi_ids
from cluehunt.campaign.schema import FIRST_MULTI_ID, IDS_PER_SIZE, Standing
from cluehunt.campaign.store import Store, unpacked
from cluehunt.campaign.tallies import TALLIES
from cluehunt.core.batch import Batch, find_clashes, to_strings
from cluehunt.core.solving import Verdict
from cluehunt.core.symmetry import subcanon
from cluehunt.hunt.strategies.table import optional_strategies
from cluehunt.system.parallel import map_parts
from cluehunt.system.variant import kernel

_NEW = "JOIN moved ON theirs = their.id AND is_new"
# These give our ids for the parent and the finder of a row that has the alias `their`.
OUR_PARENT = "(SELECT ours FROM moved AS up WHERE up.theirs = their.parent)"
OUR_FINDER = """(
    SELECT finders.id FROM their_finders JOIN finders USING (name)
    WHERE their_finders.id = their.finder)"""


def match_ids(store: Store) -> None:
    """Fills `moved`. The new puzzles of each size get our next free ids, in their old order."""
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
    """Raises `Damage` unless each new puzzle is canonical and irreducible.

    A multi must also have the number of solutions that it claims, and any other puzzle exactly one.
    """

    def parts() -> Iterator[list[tuple[bytes, int]]]:
        for table, solutions in (("puzzles", "1"), ("multis", "solutions")):
            query = f"SELECT key, {solutions} FROM their_{table} AS their {_NEW}"
            yield from store.scan(query, few=True)

    with closing(map_parts(_check, parts(), threads)) as checks:
        for _ in checks:
            pass


def add_puzzles(store: Store) -> dict[int, int]:
    """Stores the new puzzles and multis, and returns how many puzzles of each size were added.

    Each puzzle keeps the standing that it had in their campaign until the standings are settled.
    """
    store.sql("INSERT OR IGNORE INTO finders (name) SELECT name FROM their_finders")
    for table, column in (("puzzles", "standing"), ("multis", "solutions")):
        store.sql(
            f"INSERT INTO {table} (id, key, clues, parent, move, found, finder, {column})"
            f" SELECT ours, key, clues, {OUR_PARENT}, move, found, {OUR_FINDER}, {column}"
            f" FROM their_{table} AS their {_NEW}"
        )
    _count_new(store, "multis", "multis", "solutions > 1")
    return _count_new(store, "puzzles", "stored", "1")


def count_again(store: Store) -> None:
    """Counts the standings, yields and tallies anew, since a merge may change any puzzle."""
    store.sql(
        f"""UPDATE sizes SET (seeds, rediscovered) = (
            SELECT coalesce(sum(standing = {Standing.SEED}), 0),
                coalesce(sum(standing = {Standing.KNOWN}), 0)
            FROM puzzles
            WHERE id >= sizes.clues * {IDS_PER_SIZE} AND id < (sizes.clues + 1) * {IDS_PER_SIZE})"""
    )
    store.sql("DELETE FROM yields")
    store.sql(f"INSERT INTO yields {counted_yields(optional_strategies())}")
    store.tallies.count_again(*TALLIES)


def new_finds_by(store: Store, move: str) -> int:
    """Returns how many of the puzzles that we lacked were found by `move`."""
    query = f"SELECT count(*) FROM their_puzzles AS their {_NEW} WHERE move = ?"
    finds: int = store.sql(query, (move,)).fetchone()[0]
    return finds


def _count_new(store: Store, table: str, counter: str, amount: str) -> dict[int, int]:
    """Adds the new rows of `their_<table>` to `sizes.<counter>`, and returns the gains by size.

    `amount` is an SQL expression for how much each row counts.
    """
    query = f"SELECT clues, sum({amount}) FROM their_{table} AS their {_NEW} GROUP BY clues"
    counts = dict(store.sql(query))
    for clues, count in counts.items():
        store.count(clues, counter, count)
    return counts


def _check(rows: list[tuple[bytes, int]], cancel: CancelToken) -> None:
    puzzles, claimed = unpacked([key for key, _ in rows]), np.array([n for _, n in rows])
    _refuse(puzzles[find_clashes(puzzles)], "has clues that clash")
    verdicts = np.where(claimed == 1, Verdict.MINIMAL, Verdict.IRREDUCIBLE)
    is_wrong = kernel().judge(puzzles, cancel) != verdicts
    _refuse(puzzles[is_wrong & (claimed == 1)], "is not minimal")
    _refuse(puzzles[is_wrong], "is stored as a multi, and is not one")
    _refuse(puzzles[(subcanon(puzzles, cancel) != puzzles).any(axis=1)], "is not canonical")
    multis, counts = puzzles[claimed > 1], claimed[claimed > 1]
    solutions = kernel().count(multis, cancel, MOST_SOLUTIONS + 1)
    _refuse(multis[solutions != counts], "has other solutions than it claims")


def _refuse(faulty: Batch, cause: str) -> None:
    if len(faulty):
        raise Damage(f"the puzzle {to_strings(faulty[:1])[0]} {cause}")
