"""A hunt by skfr's ratings, beside an older release. docs/how-it-works/figures.md has the figures.

It starts from three published puzzles that skfr rates 9.0, and counts the finds that it rates 10.0
or more. `--baseline` is the Python of an install of release 5351d50, which gets a script that
makes skfr work for it.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cluehunt
from cluehunt.core.batch import Batch
from timing import Targets, with_lists

SEED_RATING, HIGH_RATING = 9.0, 10.0
# Release 5351d50 names a file with its ending, and takes skfr's file of refusals for its results.
WRAPPER = """#!/bin/sh
"$1" --input="${2%.txt}" > /dev/null
rm -f "${2%.txt}_N_rat.txt"
"""


def seeds_of(lists: Path, skfr: str) -> Batch:
    puzzles = cluehunt.read(lists / "top1465.txt")
    minimal = puzzles[cluehunt.check(puzzles) == 0][:200]
    return minimal[[score == SEED_RATING for score in cluehunt.rate_with(minimal, [skfr])]][:3]


def high_finds(python: str, directory: Path, seeds: Path, rater: str, minutes: float) -> int:
    """Runs one hunt, prints what it has rated, and returns how many of its finds are rated high."""
    program = [python, "-m", "cluehunt"]
    options = ["--goal=hard", f"--seed={seeds}", f"--rater={rater}", f"--time={minutes}m"]
    subprocess.run([*program, "hunt", directory, *options, "--threads=2"], capture_output=True)
    export = [*program, "export", directory, "--new", "--scores"]
    lines = subprocess.run(export, capture_output=True, text=True, check=True).stdout.splitlines()
    scores = [float(line.split()[-1]) for line in lines if not line.endswith("-")]
    high = sum(score >= HIGH_RATING for score in scores)
    print(f"{directory.name}: {len(lines):,} finds, {len(scores):,} rated,", end=" ")
    print(f"{high:,} of {HIGH_RATING} or more, the best {max(scores)}", flush=True)
    return high


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--skfr", default="skfr", metavar="PROGRAM")
    parser.add_argument("--baseline", metavar="PYTHON")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the campaigns")
    options, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as scratch:
        folder, skfr = options.keep or Path(scratch), shutil.which(options.skfr) or options.skfr
        seeds, wrapper = Path(scratch, "seeds.txt"), Path(scratch, "wrapper.sh")
        cluehunt.write(seeds, seeds_of(options.lists, skfr))
        ours = high_finds(sys.executable, folder / "ours", seeds, skfr, options.minutes)
        if options.baseline:
            wrapper.write_text(WRAPPER)
            rater = f"sh '{wrapper}' '{skfr}' {{input}}"
            theirs = high_finds(
                options.baseline, folder / "baseline", seeds, rater, options.minutes
            )
            targets.at_least(f"finds of {HIGH_RATING} or more", ours, 5 * max(theirs, 1))
    targets.exit()


if __name__ == "__main__":
    main()
