"""The neighbourhood search by itself: threads, memory, depth, variants and sizes. Three minutes."""

import argparse
import tempfile
import time
from pathlib import Path

import cluehunt
from cluehunt import _kernel
from cluehunt.core.batch import Batch, clue_counts, join
from cluehunt.moves.near import ANY, Method
from cluehunt.moves.wanted import wanted_from
from cluehunt.system.variant import kernel
from timing import CLUEHUNT, TESTS, Targets, median_of, morphed, spread, timed, with_lists

SEEDS = cluehunt.bundled_seeds()


def near(floor: int, threads: int) -> list[object]:
    return [*CLUEHUNT, "near", "--floor", floor, "--threads", threads]


def on_two_threads(targets: Targets, name: str, source: Path, rounds: int, target: float) -> None:
    # In alternation, so that a drift in the machine's speed hits both alike.
    pairs = [[timed(near(35, threads), source) for threads in (1, 2)] for _ in range(rounds)]
    ratio = sorted(one.seconds / two.seconds for one, two in pairs)[rounds // 2]
    targets.at_least(f"{name}: two threads over one", ratio, target, "x")
    targets.at_most(f"{name}: memory on one thread", pairs[0][0].megabytes, 500, " MB")


def deeper(targets: Targets, source: Path) -> None:
    shared = timed(near(34, 2), source)
    targets.at_most("one 39 at floor 34, two threads", shared.seconds, 60, " s")
    targets.at_most("one 39 at floor 34, memory", shared.megabytes, 2000, " MB")
    ratio = timed(near(34, 1), source).seconds / median_of(3, near(35, 1), source).seconds
    targets.at_most("one 39: floor 34 over floor 35", ratio, 20, "x")


def stages(parents: Batch, clues: int) -> None:
    """Where the time goes at floor 35, for parents of one size."""
    neighbourhood = kernel().Neighbourhood(ANY, wanted_from(0, 1), Method.TABLE, 1 << 32)
    seconds: dict[str, float] = {}
    for parent in parents[:, None]:
        neighbourhood.reset(parent, _kernel.CancelToken(), clues - 35)
        for stage in ("list", "file", "unite", "search"):
            started = time.perf_counter()
            getattr(neighbourhood, stage)(_kernel.CancelToken())
            seconds[stage] = seconds.get(stage, 0) + (time.perf_counter() - started) / len(parents)
    print(f"a {clues}:", ", ".join(f"{name} {1000 * one:.1f} ms" for name, one in seconds.items()))


def by_size(lists: Path) -> None:
    sparse = [spread(cluehunt.read(next(lists.glob(f"{size}s*"))), 3) for size in (17, 18)]
    puzzles = join([*sparse, cluehunt.read(TESTS / "data/minimal-by-size.txt"), spread(SEEDS, 3)])
    puzzles = cluehunt.morph(puzzles, random_seed=35)
    print("clues  {-1,+1} ms  {-2,+2} s")
    for size in range(17, 40):
        some, seconds = puzzles[clue_counts(puzzles) == size], []
        for depth, batch in ((1, some), (2, some[:1])):
            started = time.perf_counter()
            cluehunt.near(batch, minus=depth, plus=depth, threads=1)
            seconds.append((time.perf_counter() - started) / len(batch))
        print(f"{size:>5}{1000 * seconds[0]:>12.1f}{seconds[1]:>11.2f}", flush=True)


def main() -> None:
    lists = with_lists(argparse.ArgumentParser(description=__doc__)).parse_args().lists
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "input"
        on_two_threads(targets, "sixteen 39s", morphed(source, spread(SEEDS, 16)), 3, 1.8)
        on_two_threads(targets, "one 39", morphed(source, SEEDS[:1]), 7, 1.5)
        deeper(targets, source)
        check = median_of(9, [*CLUEHUNT, "check"], source)
        targets.at_most("check on one puzzle, whole process", check.seconds, 0.25, " s")
        morphed(source, spread(SEEDS, 4))
        for variant in _kernel.variants:
            seconds = timed(near(35, 1), source, {"CLUEHUNT_SIMD": variant}).seconds
            print(f"a 39 at floor 35, {variant}: {seconds / 4:.2f} s")
    for clues, count in ((39, 4), (38, 24), (37, 250)):
        stages(spread(cluehunt.read(next(lists.glob(f"{clues}s*"))), count), clues)
    by_size(lists)
    targets.exit()


if __name__ == "__main__":
    main()
