"""`scan` beside gridchecker, grid by grid, and the speed of `symmetry` and `select`.

Each side runs as a whole process on one thread. A scan's time is its CPU time. The peer is
stopped at `--cap` seconds, so its total is a lower bound. `near --same-pattern` is in `peers.py`.
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import cluehunt
from cluehunt.core.batch import to_strings
from cluehunt.core.random_puzzles import random_minimal
from timing import CLUEHUNT, TESTS, Targets, median_of, morphed, with_lists

SEVENTEEN = re.compile(r"(?<![.\d])\.*(?:[1-9]\.*){17}(?![.\d])")


def cpu_run(command: Sequence[object], grid: str, cap: int) -> tuple[float, set[str] | None]:
    """The CPU seconds, and the 17s that it printed; or None if it was stopped."""
    capped = ["sh", "-c", f'ulimit -t {cap} && exec "$@"', "sh", *map(str, command)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(capped, input=f"{grid}\n", capture_output=True, text=True, env=env)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    found = [one for one in SEVENTEEN.findall(done.stdout) if len(one) == 81]
    return seconds, None if done.returncode else set(to_strings(cluehunt.canon(found)))


def measure_scans(targets: Targets, gridchecker: str | None, cap: int) -> None:
    listed = (TESTS / "data/expected/scan-17.tsv").read_text().splitlines()[1:]
    groups = {
        "scan-17.tsv": [line[:81] for line in listed],
        "20 random grids": to_strings(cluehunt.solve(random_minimal(20, 1)).grids),
    }
    for name, grids in groups.items():
        ours = theirs = 0.0
        agrees, stopped = True, 0
        for grid in grids:
            own = cpu_run([*CLUEHUNT, "scan", "--clues", 17, "--threads", 1], grid, 3600)
            ours, line = ours + own[0], f"{grid} {len(own[1] or ())} 17s, {own[0]:.2f} s"
            if gridchecker:
                peer = cpu_run([gridchecker, "--scan", "--fastscan", "--numclues", 17], grid, cap)
                theirs, stopped = theirs + peer[0], stopped + (peer[1] is None)
                agrees &= peer[1] in (None, own[1])
                line += f"; gridchecker {'over ' * (peer[1] is None)}{peer[0]:.1f} s"
            print(line, flush=True)
        print(f"{name}: {ours:.1f} s; gridchecker {theirs:.0f} s, stopped on {stopped}")
        if gridchecker:
            targets.at_least("times its speed, at least", theirs / ours, 3)
            targets.holds("where it ended, the outputs agree", agrees)


def measure_lines(targets: Targets, lists: Path) -> None:
    puzzles = np.resize(cluehunt.read(lists / "hardest-48766.txt"), (3_000_000, 81))
    with tempfile.TemporaryDirectory() as folder:
        source = morphed(Path(folder, "list"), puzzles)
        for job, target in (("symmetry", 100_000), ("select --clues 22", 1_000_000)):
            seconds = median_of(3, [*CLUEHUNT, *job.split(), source, "--threads", 1]).seconds
            targets.at_least(f"{job}: lines a second", len(puzzles) / seconds, target)


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("job", choices=["scan", "lines"])
    parser.add_argument("--gridchecker", default=shutil.which("gridchecker"), metavar="PROGRAM")
    parser.add_argument("--cap", type=int, default=90, metavar="SECONDS")
    options, targets = parser.parse_args(), Targets()
    if options.job == "scan":
        measure_scans(targets, options.gridchecker, options.cap)
    else:
        measure_lines(targets, options.lists)
    targets.exit()


if __name__ == "__main__":
    main()
