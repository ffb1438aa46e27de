"""Hunts with a symmetry or a bare pattern, and `generate`.

`hunts` runs each symmetric hunt from nothing, and keeps its campaign in `--keep`.
`patterns` times a hunt's first find on the patterns of published puzzles. `generate` runs on one
thread, beside `--peer`: a program that takes a count, and prints so many random minimal puzzles
from Emerentius/sudoku.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import cluehunt
from cluehunt.core.batch import clue_counts, to_strings
from timing import CLUEHUNT, Targets, timed, with_lists

# For each goal and symmetry: the least number of finds of some sizes.
HUNTS = {
    ("high", "diagonal"): {38: 30, 39: 1},
    ("high", "half-turn"): {38: 10},
    ("low", "half-turn"): {19: 1},
    ("low", "diagonal"): {18: 1},
}
PUBLISHED = "hardest-48766.txt", "te3-known.txt", "top1465.txt"
FIRST_FIND_SECONDS = 10


def measure_hunts(options: argparse.Namespace, targets: Targets, folder: Path) -> None:
    for (goal, kind), wanted in HUNTS.items():
        if not re.search(options.only, name := f"{goal}-{kind}"):
            continue
        directory = (options.keep or folder) / f"{name}-{options.random_seed}"
        limits = {"seconds": 60 * options.minutes, "random_seed": options.random_seed}
        result = cluehunt.run_hunt(
            directory, goal=goal, symmetry=kind, threads=options.threads, **limits
        )
        counts = result.status.counts
        print(f"{name}: {dict(list(counts.items())[:3])}")
        for clues, least in wanted.items():
            targets.at_least(f"{name}: {clues}s", counts.get(clues, 0), least)


def dealt_patterns(lists: Path, count: int) -> list[str]:
    """Random published puzzles, with each size from 20 to 28 clues in turn."""
    puzzles = cluehunt.read([lists / name for name in PUBLISHED])
    sizes, random = clue_counts(puzzles), np.random.default_rng(1)
    chosen = [random.choice(np.flatnonzero(sizes == 20 + at % 9)) for at in range(count)]
    return [re.sub(r"\d", "x", one) for one in to_strings(cluehunt.morph(puzzles[chosen]))]


def seconds_to_first_find(pattern: str, directory: Path) -> float:
    """It counts from the start of the process to its first line, or to its end."""
    command = [*CLUEHUNT, "hunt", directory, "--pattern", pattern, "--time", "30s"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as hunt:
        assert hunt.stdout
        hunt.stdout.readline()
        hunt.kill()
        return time.perf_counter() - started


def measure_patterns(options: argparse.Namespace, targets: Targets, folder: Path) -> None:
    patterns = dealt_patterns(options.lists, 50)
    seconds = [seconds_to_first_find(one, folder / str(at)) for at, one in enumerate(patterns)]
    median, most = statistics.median(seconds), max(seconds)
    print(f"seconds to a first puzzle: median {median:.2f}, most {most:.2f}")
    in_time = sum(one <= FIRST_FIND_SECONDS for one in seconds)
    targets.at_least(f"patterns of 50 with a puzzle in {FIRST_FIND_SECONDS} s", in_time, 45)


def measure_generating(options: argparse.Namespace, targets: Targets, _folder: Path) -> None:
    ours = [*CLUEHUNT, "generate", "--threads", 1]
    jobs = {
        "plain": ([*ours, "--count"], 150_000),
        "half-turn": ([*ours, "--symmetry", "half-turn", "--count"], 15_000),
    }
    if options.peer:
        jobs["peer"] = [options.peer], 40_000
    rounds = [
        {name: timed([*words, count]).seconds / count for name, (words, count) in jobs.items()}
        for _ in range(3)
    ]
    each = {name: statistics.median(one[name] for one in rounds) for name in jobs}
    print(", ".join(f"{name}: {seconds * 1e6:.0f} us" for name, seconds in each.items()))
    targets.at_least("half-turn: share of the plain speed", each["plain"] / each["half-turn"], 0.1)
    if options.peer:
        targets.at_least("times the peer's speed", each["peer"] / each["plain"], 3)


JOBS = {"hunts": measure_hunts, "patterns": measure_patterns, "generate": measure_generating}


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("--minutes", type=float, default=10, help="for each hunt")
    parser.add_argument("--only", default="", metavar="REGEX", help="hunts such as high-diagonal")
    parser.add_argument("--random-seed", type=int, default=1)
    parser.add_argument("--threads", type=int, help="for each hunt; by default, every core")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument("--peer", metavar="PROGRAM")
    options, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as folder:
        JOBS[options.job](options, targets, Path(folder))
    targets.exit()


if __name__ == "__main__":
    main()
