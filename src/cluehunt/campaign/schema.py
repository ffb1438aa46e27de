"""The conventions of a campaign's tables: how ids are numbered, and what a standing is.

`versions` creates the tables, and docs/campaigns.md says what each column means. Users query these
tables, so a column keeps its meaning in every later version.
"""

from enum import IntEnum, StrEnum

import numpy as np

from cluehunt.core.batch import Indices

DATABASE = "campaign.sqlite"
RECORDS = "records.txt"
APPLICATION_ID = int.from_bytes(b"CLUE")

# An id is the number of clues, then a serial number from 0 without gaps. So each size is one range
# of the table, in the order found, and work done is a few ranges instead of a mark on each row.
IDS_PER_SIZE = 10**12
# The ids of the table `multis` lie beyond every size, so that a parent may be in either table.
FIRST_MULTI_ID = 100 * IDS_PER_SIZE
ALL_SIZES = range(82)


class Standing(IntEnum):
    """Whether a stored puzzle is a discovery. It follows from the lists that hold the puzzle."""

    NEW = 0  # A move found it, and no list holds it.
    KNOWN = 1  # A move found it, and a known or searched list holds it.
    SEED = 2  # A seed list holds it.


class ListKind(StrEnum):
    """What the user said of a list when giving it to the campaign."""

    SEED = "seed"
    KNOWN = "known"
    SEARCHED = "searched"


# The id, in the table `finders`, of this campaign's own name.
OWN_FINDER = (
    "(SELECT id FROM finders JOIN settings ON finders.name = value AND settings.name = 'name')"
)


def standing_of(key: str) -> str:
    """Returns the one rule for a standing, as SQL. `key` is an expression for a puzzle's key."""
    return f"""(
        SELECT coalesce(max(
            CASE kind WHEN '{ListKind.SEED}' THEN {Standing.SEED} ELSE {Standing.KNOWN} END
        ), {Standing.NEW})
        FROM named_lists WHERE {holds("named_lists.id", key)})"""


def holds(list_id: str, key: str) -> str:
    """Returns SQL for whether a list holds a stored puzzle, or another with the same expansion."""
    return " OR ".join(
        f"EXISTS (SELECT 1 FROM {table} WHERE list = {list_id} AND {table}.key = {key})"
        for table in ("listed", "listed_by_expansion")
    )


def ids_of_size(clues: int, count: int = IDS_PER_SIZE) -> range:
    """The ids of the first `count` puzzles of a size."""
    return range(clues * IDS_PER_SIZE, clues * IDS_PER_SIZE + count)


def consecutive_runs(ids: Indices) -> list[range]:
    """Returns the same ids as ranges: 3, 4, 5, 9 become range(3, 6) and range(9, 10)."""
    runs = np.split(ids, np.flatnonzero(np.diff(ids) != 1) + 1)
    return [range(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
