"""Merges a campaign of a million real puzzles into a new one, and then again."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import cluehunt
from timing import CLUEHUNT, Targets, timed

MILLION = 1_000_000
MEMORY, PYTHON_ITSELF = 100, 60  # Megabytes.


class EnoughError(Exception):
    pass


def stop_at_a_million(status: cluehunt.Status) -> None:
    if sum(status.counts.values()) >= MILLION:
        raise EnoughError


def make(directory: Path) -> None:
    with suppress(EnoughError):
        cluehunt.run_hunt(directory, moves="swaps", min_clues=20, on_progress=stop_at_a_million)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--campaign", type=Path, metavar="DIR", help="it is made if it is missing")
    options, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as folder:
        source = options.campaign or Path(folder, "theirs")
        if not source.exists():
            # A child's peak memory starts at its parent's, so this runs as a process of its own.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(make, source).result()
        count = sum(cluehunt.campaign_status(source).counts.values())
        command = [*CLUEHUNT, "merge", Path(folder, "ours"), source, "--memory", f"{MEMORY}M"]
        for name in (f"{count:,} puzzles", "the same again"):
            run = timed(command)
            targets.at_most(f"{name}: seconds a million", run.seconds * MILLION / count, 60)
            targets.at_most("peak memory", run.megabytes, MEMORY + PYTHON_ITSELF, " MB")
    targets.exit()


if __name__ == "__main__":
    main()
