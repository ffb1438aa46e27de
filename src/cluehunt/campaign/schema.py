"""The conventions of a campaign's tables: how ids are numbered, and what a standing is.

`versions` creates the tables, and docs/reference/campaign.md says what the columns of the main ones
mean. Users query these tables, so a column keeps its meaning in every later version.

A table that is only a cache or bookkeeping is described in the module that owns it:

- `sizes` in `campaign.store`;
- `done` and `done_totals` in `campaign.marks`;
- `size_timeline`, `score_timeline`, `score_totals` and `grid_total` in `campaign.tallies`;
- `members` in `campaign.families`;
- `listed_expansions` and `listed_by_expansion` in `campaign.list_expansions`;
- `layouts` in `campaign.layouts`;
- `run_progress` in `campaign.runs`;
- `cut_links` in `merging.origins`.
"""

from enum import IntEnum, StrEnum

import numpy as np

from cluehunt.core.batch import Indices

DATABASE = "campaign.sqlite"
RECORDS = "records.txt"
APPLICATION_ID = int.from_bytes(b"CLUE")

# A puzzle's id is its number of clues times this constant, plus a serial number that starts at 0
# and has no gaps. So the puzzles of each size form one range of ids, in the order in which they
# were stored, and work done can be recorded as a few ranges instead of a mark on each row.
IDS_PER_SIZE = 10**12
# The ids of the table `multis` lie above all those of `puzzles`, so the column `parent` can refer
# to a row of either table.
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


# An SQL expression for the id that this campaign's own name has in the table `finders`.
OWN_FINDER = (
    "(SELECT id FROM finders JOIN settings ON finders.name = value AND settings.name = 'name')"
)


def standing_of(key: str) -> str:
    """Returns an SQL expression for the `Standing` of a puzzle, worked out from the lists.

    `key` is an SQL expression for the puzzle's key. A seed list takes precedence over a known or
    searched list.
    """
    return f"""(
        SELECT coalesce(max(
            CASE kind WHEN '{ListKind.SEED}' THEN {Standing.SEED} ELSE {Standing.KNOWN} END
        ), {Standing.NEW})
        FROM named_lists WHERE {holds("named_lists.id", key)})"""


def holds(list_id: str, key: str) -> str:
    """Returns an SQL condition for whether the list `list_id` holds the stored puzzle `key`.

    Both arguments are SQL expressions. In a hard campaign, a known or searched list also counts as
    holding every puzzle that has the same expansion as one of the list's puzzles.
    """
    return " OR ".join(
        f"EXISTS (SELECT 1 FROM {table} WHERE list = {list_id} AND {table}.key = {key})"
        for table in ("listed", "listed_by_expansion")
    )


def ids_of_size(clues: int, count: int = IDS_PER_SIZE) -> range:
    """Returns the ids of the first `count` puzzles that have `clues` clues."""
    return range(clues * IDS_PER_SIZE, clues * IDS_PER_SIZE + count)


def consecutive_runs(ids: Indices) -> list[range]:
    """Returns the same ids as ranges: 3, 4, 5, 9 become range(3, 6) and range(9, 10)."""
    runs = np.split(ids, np.flatnonzero(np.diff(ids) != 1) + 1)
    return [range(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
