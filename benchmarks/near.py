"""The neighbourhood search beside sudoku35plus, on threads, and at floor 34. About ten minutes."""

import argparse
import random
import shutil
import sys
import tempfile
from pathlib import Path

import cluehunt
from timing import CLUEHUNT, Targets, median_of, timed

TESTS = Path(__file__).parent.parent / "tests"
sys.path.insert(0, str(TESTS))

import reference  # noqa: E402


def morphed(path: Path, puzzles: list[str]) -> Path:
    rng = random.Random(35)
    path.write_text("".join(f"{reference.random_morph(puzzle, rng)}\n" for puzzle in puzzles))
    return path


def near(floor: int, threads: int) -> list[object]:
    return [*CLUEHUNT, "near", "--floor", floor, "--threads", threads]


def beside_peer(targets: Targets, name: str, source: Path, peer: str | None) -> None:
    count = len(source.read_text().split())
    ours = median_of(3, near(35, 1), source)
    print(f"{name}: {ours.seconds / count:.3f} s each, start-up included")
    targets.at_most(f"{name}: memory on one thread", ours.megabytes, 500, " MB")
    if peer:
        theirs = timed([peer], source, {"OMP_NUM_THREADS": "1"})
        print(f"{name}: sudoku35plus takes {theirs.seconds / count:.1f} s each")
        targets.holds(f"{name}: same output as sudoku35plus", ours.output == theirs.output)
        targets.at_least(f"{name}: speed over sudoku35plus", theirs.seconds / ours.seconds, 25, "x")


def on_two_threads(targets: Targets, name: str, source: Path, target: float) -> None:
    # In alternation, so that a drift in the machine's speed hits both alike.
    pairs = [[timed(near(35, threads), source).seconds for threads in (1, 2)] for _ in range(7)]
    ratio = sorted(one / two for one, two in pairs)[3]
    targets.at_least(f"{name}: two threads over one", ratio, target, "x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sudoku35plus", default=shutil.which("p35"), metavar="PROGRAM")
    peer = parser.parse_args().sudoku35plus
    if not peer:
        print("sudoku35plus is missing: put p35 on PATH, or name it with --sudoku35plus")
    seeds = [str(cluehunt.Puzzle(row)) for row in cluehunt.bundled_seeds()]
    smaller = (TESTS / "data/expected/near-38-floor35/input.txt").read_text().split()
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "input"
        beside_peer(targets, "three 39s", morphed(source, seeds[::60]), peer)
        beside_peer(targets, "eight 38s", morphed(source, smaller), peer)
        on_two_threads(targets, "twelve 39s", morphed(source, seeds[::15]), 1.8)
        on_two_threads(targets, "one 39", morphed(source, seeds[:1]), 1.5)
        deep = timed(near(34, 2), source)
        targets.at_most("one 39 at floor 34, two threads", deep.seconds, 60, " s")
        targets.at_most("one 39 at floor 34, memory", deep.megabytes, 2000, " MB")
    targets.exit()


if __name__ == "__main__":
    main()
