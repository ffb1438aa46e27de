"""A campaign of ten million puzzles beside a fresh one. About ten minutes, and 3 GB of disk."""

import argparse
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import cluehunt
from cluehunt.campaign.directory import writing
from cluehunt.campaign.frontier import NewestFirst
from cluehunt.campaign.schema import ids_of_size
from cluehunt.campaign.store import Store
from cluehunt.core.batch import Batch, pack
from cluehunt.moves.table import Job
from timing import CLUEHUNT, Targets, median_of, timed

# The same work in both campaigns: cheap moves, which give the store the most to do.
MOVES, MIN_CLUES = "39:2,38:2,37:1,39:twins,38:twins,37:twins", 37
FILLER_CLUES = MIN_CLUES - 1  # So that it is never searched from.
PARTS = ("size", "throughput", "commits")


def filler(models: Batch, count: int, rng: np.random.Generator) -> Batch:
    """Real 37s, less a clue, with the last three rows shuffled: in the index, among the finds."""
    puzzles = models[rng.integers(len(models), size=count)]
    puzzles[np.arange(count), 80 - (puzzles[:, ::-1] != 0).argmax(axis=1)] = 0
    puzzles[:, 54:] = rng.permuted(puzzles[:, 54:], axis=1)
    return puzzles


def commit(store: Store, puzzles: Batch) -> int:
    """Stores the puzzles as a hunt would, and returns how many were new."""
    job, parent = Job("near:9", 39), np.array(ids_of_size(39, 1))
    new = puzzles[store.unstored(pack(puzzles).tolist())]
    with store.transaction():
        store.add_finds(job, new, parent.tolist() * len(new))
        store.add_effort(job, 1, 0.0)
        NewestFirst(store).finish(job, parent, FILLER_CLUES)
    return len(new)


def fill(folder: Path, count: int) -> None:
    cluehunt.run_hunt(folder / "models", moves=MOVES, min_clues=MIN_CLUES)
    models = cluehunt.export_campaign(folder / "models", clues=MIN_CLUES)
    for name in ("fresh", "filling"):
        cluehunt.run_hunt(folder / name, seconds=0)
    rng = np.random.default_rng(0)
    with writing(folder / "filling", lambda *_: None) as store:
        while count:
            count -= commit(store, filler(models, min(count, 100_000), rng))
    (folder / "filling").rename(folder / "full")


def copy(folder: Path, name: str) -> Path:
    shutil.rmtree(folder / "copy", ignore_errors=True)
    shutil.copytree(folder / name, folder / "copy")
    with (folder / "copy" / "campaign.sqlite").open("rb") as file:
        os.fsync(file.fileno())  # Or the hunt would pay for the copy.
    return folder / "copy"


def size(targets: Targets, folder: Path) -> None:
    full = copy(folder, "full")
    stored = sum(cluehunt.campaign_status(full).counts.values())
    disk = sum(path.stat().st_size for path in full.iterdir())
    targets.at_most(f"disk for each of {stored:,} puzzles", disk / stored, 200, " B")
    start = median_of(5, [*CLUEHUNT, "hunt", full, "--time", "0s", "--min-clues", MIN_CLUES])
    targets.at_most("starting and ending a hunt", start.seconds, 2, " s")


def throughput(targets: Targets, folder: Path) -> None:
    options = ["--moves", MOVES, "--min-clues", MIN_CLUES]
    # In alternation, so that a drift in the machine's speed hits both alike.
    pairs = [
        [timed([*CLUEHUNT, "hunt", copy(folder, name), *options]) for name in ("fresh", "full")]
        for _ in range(3)
    ]
    print("seconds, fresh and full:", *(f"{a.seconds:.1f} {b.seconds:.1f};" for a, b in pairs))
    ratio = statistics.median(fresh.seconds / full.seconds for fresh, full in pairs)
    targets.at_least("throughput, over a fresh campaign's", ratio, 0.85, "x")
    targets.at_most("memory of that hunt", max(full.megabytes for _, full in pairs), 2000, " MB")


def commits(targets: Targets, folder: Path) -> None:
    models = cluehunt.export_campaign(folder / "models", clues=MIN_CLUES)
    for name in ("fresh", "full"):
        rng = np.random.default_rng(1)
        batches = np.split(filler(models, 300_000, rng), 1000)
        with writing(copy(folder, name), lambda *_: None) as store:
            for kind in ("new", "stored before"):
                started = time.perf_counter()
                for batch in batches:
                    commit(store, batch)
                rate = 300_000 / (time.perf_counter() - started)
                print(f"{name}: commits {rate:,.0f} results a second that are {kind}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 1024 ** (2 if sys.platform == "darwin" else 1)
    targets.at_most("memory with the store's cache full", megabytes, 2000, " MB")
    for moves in (None, MOVES):
        cores_fed(copy(folder, "full"), moves)


def cores_fed(campaign: Path, moves: str | None) -> None:
    """The coordinator is this thread, and it can use one core."""
    started = time.thread_time()
    result = cluehunt.run_hunt(campaign, seconds=30, moves=moves, min_clues=MIN_CLUES)
    own = time.thread_time() - started
    searching = sum(move.cpu_seconds for move in result.status.moves.values())
    print(
        f"{moves or 'automatic moves'}: the coordinator used {own:.2f} s of CPU for"
        f" {searching:.1f} s of search, so it feeds about {searching / own:.0f} cores"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", type=int, default=10_000_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the filled campaign here")
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    targets = Targets()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if not (folder / "full").exists():
            fill(folder, options.puzzles)
        for name, part in zip(PARTS, (size, throughput, commits), strict=True):
            if options.only in (None, name):
                part(targets, folder)
        shutil.rmtree(folder / "copy")
    targets.exit()


if __name__ == "__main__":
    main()
