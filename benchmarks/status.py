"""The time of `status` on ten million puzzles that were found over a week. It needs 3 GB of disk.

Real finds would take days, so the rows are made up. Their keys are no puzzles, but `status` reads
only one. All are of a size or a score that it follows, and every second has some, which is the
worst case for its timeline.
"""

import argparse
import tempfile
import time
from pathlib import Path

import cluehunt
from cluehunt.campaign.directory import writing
from cluehunt.campaign.marks import forget_counts
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.store import Store
from cluehunt.campaign.tallies import TALLIES
from cluehunt.core.hardness import NOTABLE
from timing import CLUEHUNT, Targets, median_of

WEEK = 7 * 86400
FILLER_CLUES = {"high": 38, "hard": 35}  # No seed has these sizes.
MEMBERS_PER_FAMILY = 5


def fill(directory: Path, goal: str, count: int) -> None:
    def add_rows(store: Store, _: bool) -> None:
        clues, began = FILLER_CLUES[goal], int(time.time()) - WEEK
        ids = ids_of_size(clues, count)
        rows = (
            (id_, bytes.fromhex(f"{serial:081}0"), began + serial * WEEK // count)
            for serial, id_ in enumerate(ids)
        )
        store.sql_many(f"INSERT INTO puzzles VALUES (?, ?, {clues}, 0, 'twins', ?, 0, 1)", rows)
        store.count(clues, "stored", count)
        store.sql("DELETE FROM runs")
        end = began + WEEK
        store.sql("INSERT INTO runs VALUES (1, ?, ?, ?, ?, 1)", (began, end, end, 2 * WEEK))
        if goal == "hard":
            add_families(store, ids)
        store.tallies.count_again(*TALLIES)

    cluehunt.run_hunt(directory, goal=goal, seconds=0)
    with writing(directory, add_rows):
        pass
    cluehunt.run_hunt(directory, seconds=0)  # Each hunt stores the counts of its queues.


def add_families(store: Store, ids: range) -> None:
    """Each family has its own solution grid, and one of three scores. The work is scattered."""
    copy, fillers = f"id % {MEMBERS_PER_FAMILY}", f"puzzles WHERE id >= {ids.start}"
    store.sql(f"INSERT INTO members SELECT id, id - {copy}, {copy} FROM {fillers}")
    store.sql(
        f"INSERT INTO families SELECT id, key, 300 + id % 3, key, 0, {MEMBERS_PER_FAMILY}, NULL"
        f" FROM {fillers} AND NOT {copy}"
    )
    for move, step in (("twins", 5), ("near:1+1", 20), ("near:2+1", 100)):
        marks = f"SELECT ?, {NOTABLE}, id, id + 1 FROM {fillers} AND id % {step} = 0"
        store.sql(f"INSERT INTO done {marks}", (move,))
    forget_counts(store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", type=int, default=10_000_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the campaigns here")
    options, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as scratch:
        for goal in FILLER_CLUES:
            if not (directory := (options.keep or Path(scratch)) / goal).exists():
                fill(directory, goal, options.puzzles)
            seconds = median_of(5, [*CLUEHUNT, "status", directory]).seconds
            targets.at_most(f"status of a {goal} campaign", seconds, 0.5, " s")
    targets.exit()


if __name__ == "__main__":
    main()
