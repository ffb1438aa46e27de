"""Copies a campaign of any version into temporary tables of another, once it has been audited."""

from functools import partial
from pathlib import Path

from cluehunt.campaign import audit
from cluehunt.campaign.damage import Damage
from cluehunt.campaign.directory import read
from cluehunt.campaign.migrations import latest_version, layout_at
from cluehunt.campaign.store import Store

# A walk that is under way stays with its own campaign.
_LEFT_OUT = {"walks", "walk_journal", "sizes"}


def stage(store: Store, other: Path) -> None:
    read(other, partial(_copy, store))


def _copy(ours: Store, theirs: Store) -> None:
    """It starts from nothing, since `read` calls it again if the other campaign changes."""
    if fault := next(iter(audit.broken_pages(theirs) or audit.broken_rules(theirs)), None):
        raise Damage(fault)
    for table, columns in layout_at(latest_version()).items():
        if table in _LEFT_OUT:
            continue
        typed = (f"{name} INTEGER PRIMARY KEY" if name == "id" else name for name in columns)
        ours.sql(f"DROP TABLE IF EXISTS temp.their_{table}")
        ours.sql(f"CREATE TEMP TABLE their_{table} ({', '.join(typed)})")
        insert = f"INSERT INTO their_{table} VALUES ({', '.join('?' * len(columns))})"
        # A row of `walked` holds thousands of fingerprints.
        for rows in theirs.scan(f"SELECT {', '.join(columns)} FROM {table}", few=table == "walked"):
            ours.sql_many(insert, rows)
