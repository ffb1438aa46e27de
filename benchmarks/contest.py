"""The contest solvers against their targets: python benchmarks/contest.py"""

import heapq
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cluehunt.contest import best_line, chiton, origami, packets, polymer, snailfish, trickshot
from cluehunt.contest.text import digits
from timing import CLUEHUNT, Targets, median_of

CASES = Path(__file__).parents[1] / "tests" / "data" / "contest"
RUNS = 5

rng = random.Random(2021)


def full(day: int) -> Path:
    return CASES / f"day{day}" / "full_1.txt"


def side_by_side(*jobs: Callable[[], Any]) -> list[float]:
    """Each job's best time, in turns, so that noise falls on all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(RUNS):
        for index, job in enumerate(jobs):
            started = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def cell_strings(count: int, dimension: int, alphabet: str) -> list[str]:
    return ["".join(rng.choices(alphabet, k=dimension)) for _ in range(count)]


def whole_processes(targets: Targets, folder: Path) -> None:
    def measure(name: str, *arguments: object) -> None:
        seconds = median_of(RUNS, [*CLUEHUNT, "contest", *arguments]).seconds
        targets.at_most(name, seconds, 1, " s")

    def saved(*lines: str) -> Path:
        (folder / "input").write_text("\n".join(lines))
        return folder / "input"

    measure("TupleLine, contest size", "tupleline", 9, *cell_strings(50, 9, "012345678"))
    for day in range(13, 19):
        measure(f"day {day}, contest size", f"day{day}", full(day))
    name = "TupleLine, 2,000 cells in 30 dimensions"
    measure(f"{name}, random", "tupleline", 9, saved(*cell_strings(2000, 30, "012345678")))
    # Every two corners share a line, and the centre is on a line with each.
    measure(f"{name}, corners", "tupleline", 3, saved("1" * 30, *cell_strings(1999, 30, "02")))
    for name, x, y in [
        ("below", "15000..20000", "-20000..-15000"),
        ("above and across", "-20000..20000", "1..20000"),
        ("level", "19901..20000", "-20000..20000"),
    ]:
        measure(f"day 17 near 20,000, {name}", "day17", saved(f"target area: x={x}, y={y}"))


def textbook_dijkstra(rows: list[str], tiles: int) -> int:
    risks = [
        [(int(digit) + i + j - 1) % 9 + 1 for j in range(tiles) for digit in row]
        for i in range(tiles)
        for row in rows
    ]
    height, width = len(risks), len(risks[0])
    costs = [[9 * height * width] * width for _ in range(height)]
    costs[0][0] = 0
    heap = [(0, 0, 0)]
    while True:
        cost, y, x = heapq.heappop(heap)
        if y == height - 1 and x == width - 1:
            return cost
        if cost > costs[y][x]:
            continue
        for v, u in (y + 1, x), (y, x + 1), (y - 1, x), (y, x - 1):
            if 0 <= v < height and 0 <= u < width and cost + risks[v][u] < costs[v][u]:
                costs[v][u] = cost + risks[v][u]
                heapq.heappush(heap, (costs[v][u], v, u))


def against_dijkstra(targets: Targets) -> None:
    rows = chiton.parse(full(15).read_text())
    ours, textbook = partial(chiton.cheapest_route, rows, 5), partial(textbook_dijkstra, rows, 5)
    targets.holds("day 15 agrees with heapq", ours().cost == textbook())
    fast, slow = side_by_side(ours, textbook)
    name = f"day 15 against heapq ({fast * 1000:.0f} ms, {slow * 1000:.0f} ms)"
    targets.at_least(name, slow / fast, 4, "x")


def tupleline_job(cells: int) -> Callable[[], Any]:
    return partial(best_line, 9, [rng.choices(range(9), k=30) for _ in range(cells)])


def origami_job(dots: int) -> Callable[[], Any]:
    places = (f"{2 * rng.randrange(10**6)},{2 * rng.randrange(10**6)}" for _ in range(dots))
    folds = (f"fold along {axis}={(10**6 >> n) | 1}" for n in range(6) for axis in "xy")
    text = "\n".join([*places, *folds])
    return lambda: origami.letters(origami.fold(*origami.parse(text)))


def polymer_job(letters: int) -> Callable[[], Any]:
    template, rules = full(14).read_text().split("\n", 1)
    text = "".join(rng.choices(template, k=letters)) + rules
    return lambda: polymer.spread(polymer.parse(text), 40)


def chiton_job(cells: int) -> Callable[[], Any]:
    side = round(cells**0.5)
    text = "\n".join(cell_strings(side, side, "123456789"))
    return lambda: chiton.cheapest_route(chiton.parse(text), 5)


def packets_job(unit: str, start: str, end: str, bits: int) -> Callable[[], Any]:
    data = start + unit * (bits // len(unit)) + end
    data += "0" * (-len(data) % 4)
    text = f"{int(data, 2):0{len(data) // 4}X}"

    def job() -> Any:
        packet = packets.parse(text)
        return packet.version_sum(), digits(packet.value())

    return job


def trickshot_job(far: int) -> Callable[[], Any]:
    return partial(trickshot.shots, trickshot.Target((far // 2, far), (-far, -far // 2)))


def snailfish_job(solve: Callable[..., Any], lines: int) -> Callable[[], Any]:
    def item(depth: int) -> str:
        if depth == 4 or (depth and rng.random() < 0.25):
            return str(rng.randrange(10))
        return f"[{item(depth + 1)},{item(depth + 1)}]"

    text = "\n".join(item(0) for _ in range(lines))
    return lambda: solve(snailfish.parse(text))


def scaling(targets: Targets) -> None:
    """Without the start of the process, which would hide any growth."""
    seven = "001100" + "00111"
    seven_plus = "001000" + "1" + f"{2:011b}" + seven
    for name, job, size, most in [
        ("TupleLine, cells", tupleline_job, 2000, 150),
        ("day 13, dots", origami_job, 10_000, 15),
        ("day 14, letters", polymer_job, 100_000, 15),
        ("day 15, cells", chiton_job, 10_000, 15),
        ("day 16 nested sums, bits", partial(packets_job, seven_plus, "", seven), 100_000, 15),
        ("day 16 one literal, bits", partial(packets_job, "11011", "001100", "00001"), 100_000, 15),
        ("day 17, coordinates", trickshot_job, 20_000, 15),
        ("day 18 part 1, lines", partial(snailfish_job, snailfish.total), 1000, 15),
        ("day 18 part 2, lines", partial(snailfish_job, snailfish.best_pair), 30, 150),
    ]:
        small, large = side_by_side(job(size), job(10 * size))
        targets.at_most(f"{name} {size:,} x 10 ({large:.2f} s)", large / small, most, "x")


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        whole_processes(targets, Path(folder))
    against_dijkstra(targets)
    scaling(targets)
    targets.exit()


if __name__ == "__main__":
    main()
