"""Times `merge`, `verify` and each form of `export` on a campaign, and on one ten times as large.

Both are real hunts within one pattern, on the first of two shards. So their marks of work done are
scattered, which is the hardest case for the audit, and their puzzles can be exported in place.
It takes about 20 minutes on two cores.
"""

import argparse
import os
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import cluehunt
from timing import CLUEHUNT, TESTS, Targets, timed

SIZES = 100_000, 1_000_000
MEMORY, PYTHON_ITSELF = 100, 60  # Megabytes.
MOST_GROWTH = 12  # Ten times the puzzles may take this many times as long.
EXPORTS = ["", "--in-place", "--format csv", "--format jsonl", "--new --format forum", "--scores"]


class EnoughError(Exception):
    pass


def make(directory: Path, size: int) -> None:
    def stop_when_full(status: cluehunt.Status) -> None:
        if sum(status.counts.values()) >= size:
            raise EnoughError

    by_size = cluehunt.read(TESTS / "data/minimal-by-size.txt")
    seeds = cluehunt.near(by_size[cluehunt.select(by_size, clues=25)], minus=2, same_pattern=True)
    # `verify` tests every puzzle of the top size, which is slow. A few 20s keep that size small.
    seeds = [*seeds, *by_size[cluehunt.select(by_size, clues=20)]]
    options = {"same_pattern": True, "moves": "25:2x", "shard": "1/2", "goal": "low"}
    with suppress(EnoughError):
        cluehunt.run_hunt(directory, seeds=seeds, on_progress=stop_when_full, **options)


def commands(source: Path, target: Path) -> dict[str, list[object]]:
    exports = {
        f"export {options}": ["export", source, *options.split(), "-o", os.devnull]
        for options in EXPORTS
    }
    merge = ["merge", target, source]
    return exports | {"verify": ["verify", source], "merge": merge, "the same merge again": merge}


def measure(folder: Path, size: int) -> dict[str, tuple[float, float]]:
    """Returns each command's seconds for exactly `size` puzzles, and its peak memory."""
    source, target, results = folder / str(size), folder / "merged", {}
    # A child's peak memory starts at its parent's, so the hunt runs as a process of its own.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(make, source, size).result()
    stored = sum(cluehunt.campaign_status(source).counts.values())
    for name, words in commands(source, target).items():
        run = timed([*CLUEHUNT, *words, "--memory", f"{MEMORY}M"])
        results[name] = run.seconds * size / stored, run.megabytes
        print(
            f"{stored:>10,} puzzles: {name:<32}{run.seconds:7.1f} s{run.megabytes:6.0f} MB",
            flush=True,
        )
    shutil.rmtree(target)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the campaigns here")
    options, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(options.keep or Path(scratch), size) for size in SIZES)
    for name, (seconds, megabytes) in large.items():
        targets.at_most(f"{name}: growth of the time", seconds / small[name][0], MOST_GROWTH, "x")
        targets.at_most(f"{name}: peak memory", megabytes, MEMORY + PYTHON_ITSELF, " MB")
    targets.exit()


if __name__ == "__main__":
    main()
