"""Every job beside the program that did it best, on one thread. About twenty minutes a round.

Both sides run as whole processes, in turn, on the same randomly morphed input, and their outputs
are compared. The peers are not part of cluehunt: put them on PATH, or name them by option.
`subcanon`, `patminlex` and `tdoku-count` are filters that take a puzzle a line and print its form,
or the puzzle, a tab and its number of solutions up to 2. `python-fe7ba32` and `python-5351d50` are
the Pythons of installs of those commits of cluehunt.
"""

import argparse
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

import cluehunt
import step
from cluehunt.core.batch import Batch
from timing import CLUEHUNT, TESTS, Targets, Timing, morphed, spread, timed, with_lists

sys.path.insert(0, str(TESTS))

import reference

EARLIER = ["python-fe7ba32", "python-5351d50"]
PEERS = ["p35", "gridchecker", "subcanon", "patminlex", "swb01-minlex", "tdoku-count", *EARLIER]
PUZZLE = re.compile(rb"[.1-9]{81}")
ONE_THREAD = {"OMP_NUM_THREADS": "1"}


def forms(text: bytes) -> set[bytes]:
    return set(map(bytes, cluehunt.canon(PUZZLE.findall(text))))


def same_bytes(ours: bytes, theirs: bytes, _given: bytes) -> bool:
    return ours == theirs


def same_finds(ours: bytes, theirs: bytes, given: bytes) -> bool:
    """gridchecker has its own rules for whether an input is printed again."""
    return forms(ours) - forms(given) == forms(theirs) - forms(given)


def more_finds(ours: bytes, theirs: bytes, given: bytes) -> bool:
    return forms(ours) >= forms(theirs) - forms(given)


def same_minlex(ours: bytes, theirs: bytes, given: bytes) -> bool:
    """swb01's routine errs on a few. On the first of those, brute force must side with us."""
    rows = list(zip(ours.split(), theirs.split(), given.split(), strict=True))
    disputed = [(mine, puzzle) for mine, other, puzzle in rows if mine != other]
    checked = (reference.minlex(puzzle.decode()) == mine.decode() for mine, puzzle in disputed[:5])
    return len(disputed) < len(rows) / 1000 and all(checked)


def same_counts(ours: bytes, theirs: bytes, _given: bytes) -> bool:
    return ours.replace(b"+", b"") == theirs


def same_totals(ours: bytes, theirs: bytes, _given: bytes) -> bool:
    totals = [sum(map(int, line.split()[1:])) for line in ours.splitlines()]
    rows = [map(int, row) for row in re.findall(rb"(\d+)\t(\d+)", theirs)]
    return sorted(totals) == sorted(total for total, grids in rows for _ in range(grids))


@dataclass(frozen=True)
class Job:
    name: str
    puzzles: Callable[[int], Batch]  # By round.
    ours: str
    theirs: str
    agree: Callable[[bytes, bytes, bytes], bool]
    target: float
    # More rows against the same run of the peer: the variant, and its target.
    variants: dict[str, float] = field(default_factory=dict)
    program: Sequence[str] = tuple(CLUEHUNT)


def jobs(lists: Path) -> Iterator[Job]:
    listed = cache(lambda name: cluehunt.read(next(lists.glob(f"{name}*"))))

    def sample(name: str, count: int) -> Callable[[int], Batch]:
        return lambda turn: spread(listed(name)[turn * 7 :], count)

    def repeated(puzzles: Callable[[int], Batch], count: int) -> Callable[[int], Batch]:
        return lambda turn: np.resize(puzzles(turn), (count, 81))

    def subsets(turn: int) -> Batch:
        return cluehunt.minus(sample("37s", 200)(turn), 2)

    def irreducible(turn: int) -> Batch:
        some = spread(subsets(turn), 3000)
        return some[cluehunt.check(some) == cluehunt.Verdict.IRREDUCIBLE]

    def grids(turn: int) -> Batch:
        return cluehunt.solve(sample("39s-published", 800)(turn)).grids

    def frontier(_turn: int) -> Batch:
        return spread(step.frontier(seconds=10), 6000)

    floor, similar = "near --floor 35", "gridchecker --similar"
    for source, count, goal, with_avx2 in (
        ("39s-thread-175", 5, 100, 75),
        ("38s", 24, 60, 55),
        ("37s", 250, 40, 30),
    ):
        name, puzzles = f"floor 35, {source[:3]}", sample(source, count)
        yield Job(name, puzzles, floor, "p35", same_bytes, goal, {"avx2": with_avx2})
    theirs, python = "python-5351d50 STEP", [sys.executable, step.__file__]
    yield Job("the walk's step", frontier, "", theirs, same_bytes, 1.5, program=python)
    for name, source, count, depth, target, variants in (
        ("17s", "17s", 1200, 1, 15, {}),
        ("hardest", "hardest", 300, 1, 15, {"avx2": 15}),
        ("a 17", "17s", 1, 2, 10, {}),
    ):
        ours, theirs = (
            f"near --minus {depth} --plus {depth}",
            f"{similar} --minusandup {11 * depth}",
        )
        name = f"{{-{depth},+{depth}}}, {name}"
        yield Job(name, sample(source, count), ours, theirs, same_finds, target, variants)
    ours, theirs = "near --minus 3 --same-pattern", f"{similar} --relabel 3 --minimals --unique"
    for name, source, count in (("hardest", "hardest", 10), ("38s", "38s", 30)):
        yield Job(f"same pattern, {name}", sample(source, count), ours, theirs, same_finds, 10)
    minimal = "--minimals --subcanon"
    theirs = f"{similar} --plus1 {minimal}"
    yield Job("plus 1 --multi", irreducible, "plus 1 --multi -", theirs, same_finds, 5)
    yield Job("twins", sample("37s", 5000), "twins", f"{similar} --twins {minimal}", same_finds, 1)
    theirs = f"{similar} --cousins"
    yield Job("swaps, 38s only", sample("38s", 100), "swaps --min-clues 38", theirs, more_finds, 1)
    theirs = "python-fe7ba32 -m cluehunt swaps --threads 1"
    yield Job("swaps, every size", sample("38s", 30), "swaps", theirs, same_bytes, 3)
    theirs = "gridchecker --unav --count --unav12"
    yield Job("unavoidable", grids, "unavoidable --count", theirs, same_totals, 3)
    sparse, dense = repeated(sample("17s", 49_000), 1_200_000), repeated(subsets, 1_200_000)
    for form, peer in (("subcanon",) * 2, ("patminlex",) * 2, ("minlex", "swb01-minlex FILE")):
        for name, puzzles in (("35s", dense), ("17s", sparse)):
            agree = same_minlex if form == "minlex" else same_bytes
            yield Job(f"{form}, {name}", puzzles, f"canon --form {form}", peer, agree, 1.5)
    for name, puzzles in (
        ("17s", repeated(sparse, 800_000)),
        ("multi-solution", repeated(sample("multi", 10_000), 800_000)),
        ("35s", repeated(dense, 800_000)),
        ("hardest", sample("hardest", 48_000)),
    ):
        ours = "solve --count --limit 2"
        yield Job(f"count to 2, {name}", puzzles, ours, "tdoku-count", same_counts, 1)


def run_ours(job: Job, source: Path, variant: str) -> Timing:
    command = [*job.program, *job.ours.split(), "--threads", 1]
    return timed(command, source, {"CLUEHUNT_SIMD": variant})


def compare(job: Job, program: str, rounds: int, source: Path, targets: Targets) -> None:
    variants = {"": job.target, **job.variants}
    paths = {"FILE": source, "STEP": step.__file__}
    theirs_command = [program, *(paths.get(word, word) for word in job.theirs.split()[1:])]
    seconds: dict[str, list[float]] = {name: [] for name in ("peer", *variants)}
    agreed = True
    for turn in range(rounds):
        puzzles = job.puzzles(turn)
        morphed(source, puzzles)
        # Ours runs before the peer and after it, so that a drift in the machine's speed evens out.
        before = [run_ours(job, source, variant) for variant in variants]
        theirs = timed(theirs_command, source, ONE_THREAD)
        seconds["peer"].append(theirs.seconds / len(puzzles))
        for variant, first in zip(variants, before, strict=True):
            again = run_ours(job, source, variant)
            seconds[variant].append((first.seconds + again.seconds) / 2 / len(puzzles))
            agreed &= job.agree(again.output, theirs.output, source.read_bytes())
    for variant, target in variants.items():
        ratios = [a / b for a, b in zip(seconds["peer"], seconds[variant], strict=True)]
        times = " vs ".join(duration(statistics.median(seconds[one])) for one in (variant, "peer"))
        name = f"{job.name} {variant}".strip()
        label = f"{name}: {times}, {min(ratios):.3g}-{max(ratios):.3g}x"
        targets.at_least(label, statistics.median(ratios), target, "x")
    targets.holds(f"{job.name}: the outputs agree", agreed)


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} us"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    for peer in PEERS:
        parser.add_argument(f"--{peer}", dest=peer, default=shutil.which(peer), metavar="PROGRAM")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--only", default="", metavar="REGEX", help="jobs whose name matches")
    options, targets = parser.parse_args(), Targets()
    print("job: time a puzzle, ours vs the peer's, range of ratios; median ratio")
    with tempfile.TemporaryDirectory() as folder:
        for job in jobs(options.lists):
            peer = job.theirs.split()[0]
            if not re.search(options.only, job.name):
                continue
            if program := getattr(options, peer):
                compare(job, program, options.rounds, Path(folder) / "input", targets)
            else:
                print(f"{job.name}: {peer} is missing")
    targets.exit()


if __name__ == "__main__":
    main()
