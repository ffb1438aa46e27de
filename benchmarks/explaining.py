"""The commands that explain a find, on one thread: neighbours, properties and the report."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import cluehunt
from timing import CLUEHUNT, TESTS, Targets, median_of, morphed, with_lists

ONE_THREAD = "--threads", 1


def nearest(targets: Targets, folder: Path, lists: Path) -> None:
    published = morphed(folder / "published", cluehunt.read(lists / "39s-published-2650.txt"))
    seconds = [
        median_of(1, [*CLUEHUNT, "distance", find, published, "--nearest", 1, *ONE_THREAD]).seconds
        for find in cluehunt.as_strings(cluehunt.read(TESTS.parent / "finds/39s.txt"))
    ]
    name = f"the nearest published 39: mean {np.mean(seconds):.2f} s; slowest"
    targets.at_most(name, max(seconds), 2, " s")


def stats(targets: Targets, folder: Path) -> None:
    """A child's peak memory starts at its parent's, so the list is written a part at a time."""
    part = morphed(
        folder / "part", np.tile(cluehunt.bundled_seeds(), (60, 1))[:10_000]
    ).read_bytes()
    with (folder / "million").open("wb") as file:
        file.writelines([part] * 100)
    by = "--by", "empty-boxes", "--by", "digits"
    timing = median_of(3, [*CLUEHUNT, "stats", *by, *ONE_THREAD], folder / "million")
    name = f"stats by two properties on a million, in {timing.megabytes:.0f} MB"
    targets.at_most(name, timing.seconds, 3, " s")


def report(targets: Targets, folder: Path) -> None:
    seconds = []
    for seed in range(3):
        cluehunt.run_hunt(
            campaign := folder / f"low{seed}", goal="low", seconds=10, random_seed=seed
        )
        seconds.append(median_of(3, [*CLUEHUNT, "report", campaign, *ONE_THREAD]).seconds)
    targets.at_most("the report of a low hunt of ten seconds: slowest of 3", max(seconds), 3, " s")


def main() -> None:
    options = with_lists(argparse.ArgumentParser(description=__doc__)).parse_args()
    targets = Targets()
    with tempfile.TemporaryDirectory() as scratch:
        stats(targets, Path(scratch))
        nearest(targets, Path(scratch), options.lists)
        report(targets, Path(scratch))
    targets.exit()


if __name__ == "__main__":
    main()
