"""Whether every command that takes --memory keeps to it, on ten times its usual input.

Each runs under a cap on its data, and its peak resident memory is held against --memory plus what
Python itself takes. Name some commands to run only those.
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import cluehunt
from cluehunt.core.batch import pack
from cluehunt.formats.output import open_output, write_keys
from timing import CLUEHUNT, Targets, timed

MEMORY, PYTHON_ITSELF = 100, 60  # Megabytes.
# The cap also counts what is reserved and never touched, such as the threads' stacks.
CAPPED = ["sh", "-c", f'ulimit -d {3 * MEMORY << 10} && exec "$@"', "sh", *CLUEHUNT]

# Each list is named by its number of lines. `unique` ones are morphs of the bundled 39s, and
# `distinct` ones are random subsets of 33 clues, nearly all different.
JOBS = {
    "convert": "distinct-20000000",
    "canon": "distinct-2000000",
    "morph": "distinct-2000000",
    "check": "unique-200000",
    "solve": "unique-2000000",
    "expand": "unique-2000000",
    "depth": "unique-200000",
    "rate": "unique-20000",
    "unavoidable": "unique-500",
    "show": "unique-200000",
    "symmetry": "distinct-2000000",
    "select": "distinct-2000000 --digits 9",
    "union": "distinct-20000000",
    "intersect": "distinct-2000000 distinct-2000000",
    "diff": "distinct-2000000 distinct-200000",
    "stats": "distinct-20000000",
    "distance": "unique-1 unique-500",
    "cluster": "distinct-120000 --by minus:1 --by pattern --links /dev/null",
    "near": "unique-500 --minus 2",
    "minus": "4 unique-50",
    "plus": "1 distinct-20000 --multi /dev/null",
    "minimize": "unique-200000",
    "twins": "unique-20000",
    "swaps": "unique-500 --min-clues 37",
    "hunt": "campaign --time 30s",
    "verify": "campaign",
    "hunt --goal": "hard hardest --time 30s",
    "hunt --known": "distinct-20000000 other --time 0",
    "climb": "ladder --seed unique-50 --floor 37 --passes 1",
    "bench": "",
}


def make_list(name: str) -> None:
    kind, lines = name.split("-")
    random, seeds = np.random.default_rng(1), cluehunt.bundled_seeds()
    clue_cells = seeds.nonzero()[1].reshape(len(seeds), -1)
    with open_output(name) as file:
        for start in range(0, int(lines), 100_000):
            which = np.arange(start, min(start + 100_000, int(lines))) % len(seeds)
            batch = seeds[which]
            if kind == "unique":
                batch = cluehunt.morph(batch, random_seed=start)
            else:
                deleted = random.permuted(clue_cells[which], axis=1)[:, :6]
                np.put_along_axis(batch, deleted, 0, axis=1)
            write_keys(file, [pack(batch)], bare=True)


def main(names: list[str]) -> None:
    targets = Targets()
    for name in names:
        words = JOBS[name].split()
        lists = {word for word in words if word[-1:].isdigit() and "-" in word}
        # A child's peak starts at its parent's, so the lists are made in another process.
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(make_list, [one for one in lists if not Path(one).exists()]))
        output = [] if name.startswith(("hunt", "climb")) else ["-o", os.devnull]
        run = timed(
            [*CAPPED, *name.split(), *words, *output, "--memory", f"{MEMORY}M", "--tmp", "."]
        )
        label = f"{name} {JOBS[name]}"[:52] + f", {run.seconds:.0f} s"
        targets.at_most(label, run.megabytes, MEMORY + PYTHON_ITSELF, " MB")
    targets.exit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(sys.argv[1:] or list(JOBS))
