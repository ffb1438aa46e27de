"""A campaign that has taken 500 million steps: what its filter recognises, and how soon it resumes.

The fingerprints are random numbers. It needs 4 GB of disk and 5 GB of memory, and about a minute.
"""

import argparse
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from unittest import mock

import numpy as np

import cluehunt
from cluehunt.campaign.store import Store
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.compute.shared_filter import Fingerprints, LocalFilter
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.hunt.strategies.walk.journal import WalkJournal
from cluehunt.hunt.strategies.walk.limits import WalkLimits
from cluehunt.hunt.strategies.walk.walks import Walks
from timing import Targets

FILTER_BYTES, PER_PART, SAMPLED = 4 * 10**9, 10**6, 1000


def parts(count: int, first_seed: int = 0) -> Iterator[Fingerprints]:
    for seed in range(first_seed, first_seed + count // PER_PART):
        yield np.random.default_rng(seed).integers(0, 2**64, PER_PART, np.uint64)


def store_fingerprints(directory: Path, count: int) -> None:
    cluehunt.run_hunt(directory, seconds=0)
    with closing(sqlite3.connect(directory / "campaign.sqlite", isolation_level=None)) as file:
        journal = WalkJournal(StrategyState(store := Store(file), "walk"))
        for part in parts(count):
            with store.transaction():
                journal.remember(part)


def resume(directory: Path) -> tuple[float, LocalFilter]:
    """Returns the seconds until the hunt is ready to work, and the filter that it has loaded."""
    share = Walks.memory_share * WalkLimits(FILTER_BYTES, 0).filter_bytes / FILTER_BYTES
    made, ready = [], []

    def new_filter(_: ThreadExecutor, memory: int) -> LocalFilter:
        made.append(LocalFilter(memory))
        return made[0]

    started = time.monotonic()
    with mock.patch.object(ThreadExecutor, "new_filter", new_filter):
        options = {"memory": int(FILTER_BYTES / share), "seconds": 0}
        cluehunt.run_hunt(
            directory, on_progress=lambda _: ready.append(time.monotonic()), **options
        )
    return ready[0] - started, made[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=int, default=500)
    count, targets = parser.parse_args().millions * 10**6, Targets()
    with tempfile.TemporaryDirectory() as folder:
        store_fingerprints(Path(folder), count)
        seconds, loaded = resume(Path(folder))
    table = loaded.table()
    recognised = np.mean([table.has(part[:SAMPLED].copy()).mean() for part in parts(count)])
    mistaken = sum(int(table.has(part).sum()) for part in parts(10 * PER_PART, first_seed=10**6))
    targets.at_most("the time to resume", seconds, 30, " s")
    targets.at_least("fingerprints that a filter of 4 GB recognises", 100 * recognised, 99, "%")
    print(f"new fingerprints that it mistakes for old ones: {mistaken} in ten million")
    targets.exit()


if __name__ == "__main__":
    main()
