"""One hunt, with its curve, and its best finds held against the published lists."""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from numpy.typing import ArrayLike

import cluehunt
from machines import workers
from timing import TESTS, Targets, peak_megabytes, with_lists

sys.path.insert(0, str(TESTS))

import reference

MARKS = (1, 2, 5, 10, 20, 30, 45, 60, 120, 240, 480)  # Minutes.
HIGH_STARTS = "39s", "scratch"


class Curve:
    def __init__(self, minutes: float) -> None:
        self.started = time.monotonic()
        self.marks = [mark for mark in MARKS if mark < minutes]

    def __call__(self, status: cluehunt.Status) -> None:
        if self.marks and time.monotonic() - self.started >= 60 * self.marks[0]:
            self.print(self.marks.pop(0), status)

    def print(self, minutes: float, status: cluehunt.Status) -> None:
        seconds = sum(move.cpu_seconds for move in status.moves.values())
        counts = ", ".join(f"{size}s: {new:,}" for size, new in list(status.new.items())[:4])
        peak = peak_megabytes()
        print(f"{minutes:g} min, {seconds:,.0f} CPU s, peak {peak} MB: new {counts}", flush=True)


def to_strings(batch: Iterable[ArrayLike]) -> list[str]:
    """By the public API alone, so that this script also runs on older builds."""
    return [str(cluehunt.Puzzle(row)) for row in batch]


def confirm(targets: Targets, finds: list[str], published: Path, is_complete: bool) -> None:
    outside = sorted(set(finds) - set(to_strings(cluehunt.canon(cluehunt.read(published)))))
    print(f"{len(finds) - len(outside):,} are in {published.name}; outside it:", outside or "none")
    if is_complete:
        targets.holds("none is outside the complete list", not outside)
    else:
        targets.holds("the reference confirms those", all(map(reference.is_minimal, outside)))


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--start", choices=[*HIGH_STARTS, "18s", "random"], default="39s")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--random-seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--dask", action="store_true", help="on two workers of one thread")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the campaign")
    options, targets = parser.parse_args(), Targets()
    high = options.start in HIGH_STARTS
    # On Dask the whole process is the coordinator, with the threads that talk to the scheduler.
    clock = time.process_time if options.dask else time.thread_time
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        scheduler = cluehunt.DaskScheduler(stack.enter_context(workers())) if options.dask else None
        directory, curve, started = options.keep or folder, Curve(options.minutes), clock()
        status = cluehunt.run_hunt(
            directory,
            seeds=cluehunt.read(options.lists / "18s-780.txt") if options.start == "18s" else None,
            goal="high" if high else "low",
            seconds=60 * options.minutes,
            random_seed=options.random_seed,
            threads=options.threads,
            on_progress=curve,
            from_scratch=options.start == "scratch",
            scheduler=scheduler,
        ).status
        coordinating = clock() - started
        cores = sum(one.cpu_seconds for one in status.moves.values()) / coordinating
        curve.print(options.minutes, status)
        targets.at_least("cores that the coordinator can feed", cores, 128 if options.dask else 256)
        sizes = (41, 40, 39) if high else (17,)
        stored = [cluehunt.export_campaign(directory, clues=size, new=True) for size in sizes]
    finds = [puzzle for batch in stored for puzzle in to_strings(batch)]
    if options.start != "random":
        targets.at_least(f"new {sizes[-1]}s", len(finds), 60 if high else 1)
    published = options.lists / ("39s-published-2650.txt" if high else "17s-49158.txt")
    confirm(targets, finds, published, is_complete=not high)
    targets.exit()


if __name__ == "__main__":
    main()
