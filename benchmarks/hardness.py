"""The ratings on one thread, beside SHC if its command is given, and a hunt for hard puzzles."""

import argparse
import shlex
import tempfile
import time
from pathlib import Path

import numpy as np

import cluehunt
from cluehunt.core.batch import Batch, to_strings
from timing import Targets, spread, timed, with_lists

# Each job's field, its name in SHC, and how many times SHC's speed it is to reach.
JOBS = {
    "b.tsv": ("b", "B", 50),
    "bxb.tsv": ("bxb", "BxB", 50),
    "bxb-high.tsv": ("bxb", "BxB", 50),
    "bxbb.tsv": ("bxbb", "BxBB", 10),
    "te3-known.txt": ("depth", "TE-depth", 30),
}
LONGEST = 16


def own_run(puzzles: Batch, field: str) -> tuple[float, list[int]]:
    """The median seconds of three runs, and the values."""
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        values = cluehunt.rate(puzzles, by=field, limit=LONGEST, threads=1)[field]
        seconds.append(time.perf_counter() - started)
    return sorted(seconds)[1], values.tolist()


def peer_run(command: str, puzzles: Batch, mode: str) -> tuple[float, list[int]]:
    with tempfile.TemporaryDirectory() as folder:
        source, results = Path(folder, "in.txt"), Path(folder, "out.txt")
        source.write_text("".join(f"{puzzle}\n" for puzzle in to_strings(puzzles)))
        bound = [] if mode == "TE-depth" else ["-max-length", LONGEST]
        run = timed([*shlex.split(command), mode, "-input", source, "-output", results, *bound])
        return run.seconds, list(map(int, results.read_text().splitlines()[1:]))


def measure_ratings(targets: Targets, lists: Path, peer: str | None) -> None:
    known = cluehunt.read(lists / "te3-known.txt")
    starting = peer_run(peer, cluehunt.solve(known[:1]).grids, "B")[0] if peer else 0
    for name, (field, mode, ratio) in JOBS.items():
        expected = lists.parent / "expected/hardness" / name
        puzzles = spread(known, 100) if field == "depth" else cluehunt.read(expected)
        seconds, values = own_run(puzzles, field)
        print(f"{field} of {len(puzzles)} in {name}: {1000 * seconds / len(puzzles):.2f} ms each")
        if peer:
            theirs, their_values = peer_run(peer, puzzles, mode)
            print(f"SHC, less its start: {1000 * (theirs - starting) / len(puzzles):,.0f} ms each")
            targets.holds("the values are the same", values == their_values)
            targets.at_least("times its speed", (theirs - starting) / seconds, ratio)
    targets.at_least("tridagons a second", len(known) / own_run(known, "tridagon")[0], 20_000)


def measure_hunt(targets: Targets, lists: Path, directory: Path, minutes: float) -> None:
    status = cluehunt.run_hunt(directory, goal="hard", seconds=60 * minutes, threads=2).status
    print(*status.scores, f"{status.grids:,} grids", sep="\n")
    puzzles, scores = cluehunt.export_scores(directory, new=True)
    deep = puzzles[[isinstance(score, tuple) and score.depth == 3 for score in scores]]
    expansions = cluehunt.union(cluehunt.expand(deep))
    known = cluehunt.read(lists / "te3-known.txt")
    targets.at_least("new minimal puzzles of depth 3", len(deep), 10_000)
    targets.at_least("their distinct expansions", len(expansions), 1_000)
    print(f"outside te3-known.txt: {len(cluehunt.diff(deep, known)):,} puzzles,", end=" ")
    print(f"{len(cluehunt.diff(expansions, cluehunt.expand(known))):,} expansions")
    sample = spread(deep, 2000)
    is_right = np.all(cluehunt.depth(sample) == 3) and not cluehunt.check(sample).any()
    targets.holds("a sample, rated one by one, is minimal and of depth 3", bool(is_right))


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("job", choices=["ratings", "hunt"])
    parser.add_argument("--shc", metavar="COMMAND", help="such as 'java -jar SHC.jar'")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the campaign")
    options, targets = parser.parse_args(), Targets()
    if options.job == "ratings":
        measure_ratings(targets, options.lists, options.shc)
    else:
        with tempfile.TemporaryDirectory() as folder:
            measure_hunt(targets, options.lists, options.keep or Path(folder), options.minutes)
    targets.exit()


if __name__ == "__main__":
    main()
