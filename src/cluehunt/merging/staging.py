"""Copies a campaign of any version into temporary tables of another, once it has been audited."""

from functools import partial
from pathlib import Path

from cluehunt.campaign.damage import Damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.migrations import latest_version, layout_at
from cluehunt.campaign.store import Store
from cluehunt.campaign.tallies import TALLIES
from cluehunt.results.verify import faults_in_tables

# The tables that are not copied. The other campaign's runs stay its own, and the other tables here
# are caches that the merge works out anew.
_LEFT_OUT = {"runs", "run_progress", "sizes", "listed_expansions", "listed_by_expansion"}
_LEFT_OUT |= {"grid_total", "done_totals", *(tally.table for tally in TALLIES)}
# The tables that the merge searches, and the columns that it searches them by.
_KEYS = {
    "listed": "list, key",
    "strategy_state": "strategy, name, number",
    "done": "move, min_clues, start",
    "outside_ratings": "id, program",
} | dict.fromkeys(("puzzles", "multis", "families", "members", "finders", "cut_links"), "id")


def stage(store: Store, other: Path) -> None:
    """Audits the campaign in `other`, and copies its tables into temporary tables of `store`."""
    read(other, partial(_copy, store))
    restore_cut_links(store, prefix="their_")


def restore_cut_links(store: Store, prefix: str) -> None:
    """Gives each seed at which a loop was cut its parent and move back. See `merging.origins`.

    `prefix` is "their_" for the staged tables, or empty for our own.
    """
    puzzles, links = f"{prefix}puzzles", f"{prefix}cut_links"
    store.sql(
        f"UPDATE {puzzles} SET (parent, move) ="
        f" (SELECT parent, move FROM {links} WHERE {links}.id = {puzzles}.id)"
        f" WHERE id IN (SELECT id FROM {links})"
    )


def _copy(ours: Store, theirs: Store) -> None:
    """Copies the tables of `theirs` into `ours`, or raises `Damage` if they fail the audit.

    It drops any earlier copies first, because `read` calls it again if the other campaign changes.
    """
    if fault := next(faults_in_tables(theirs), None):
        raise Damage(fault)
    for table, columns in layout_at(latest_version()).items():
        if table in _LEFT_OUT:
            continue
        typed = [f"{name} INTEGER" if name == "id" else name for name in columns]
        key = [f"PRIMARY KEY ({_KEYS[table]})"] if table in _KEYS else []
        ours.sql(f"DROP TABLE IF EXISTS temp.their_{table}")
        ours.sql(f"CREATE TEMP TABLE their_{table} ({', '.join(typed + key)})")
        insert = f"INSERT INTO their_{table} VALUES ({', '.join('?' * len(columns))})"
        # One value of a strategy's state may be large, so those are copied a few at a time.
        query = f"SELECT {', '.join(columns)} FROM {table}"
        for rows in theirs.scan(query, few=table == "strategy_state"):
            ours.sql_many(insert, rows)
