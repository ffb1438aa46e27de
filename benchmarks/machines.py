"""Two one-thread Dask workers on 127.0.0.1 beside two local threads. About ten minutes."""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cluehunt
from timing import CLUEHUNT, TESTS, Targets, median_of, timed

sys.path.insert(0, str(TESTS))

from dask_cluster import Cluster

# Fixed work, so that both ways must give the same result. SEEDS and DIR are filled in.
JOBS = {
    "near": "near --minus 3 SEEDS SEEDS SEEDS",
    "hunt": "hunt DIR --moves 39:3,38:2,37:1",
    "climb": "climb DIR --seed SEEDS --floor 37 --passes 1",
}


@contextmanager
def workers() -> Iterator[str]:
    """The address of two that are ready. They serve for weeks, so their start is not timed."""
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        for _ in range(2):
            cluster.add_worker(memory="8GB", nanny=True)
        scheduler = cluehunt.DaskScheduler(cluster.address)
        cluehunt.near(cluehunt.bundled_seeds()[:60], minus=3, scheduler=scheduler)
        yield cluster.address


def run(job: str, options: list[object]) -> tuple[float, object]:
    """The seconds from start to exit, and what it found."""
    with tempfile.TemporaryDirectory() as folder:
        seeds, directory = Path(folder) / "seeds", Path(folder) / job
        cluehunt.write(seeds, cluehunt.bundled_seeds())
        words = [{"SEEDS": seeds, "DIR": directory}.get(word, word) for word in JOBS[job].split()]
        timing = timed([*CLUEHUNT, *words, *options])
        if job == "hunt":
            return timing.seconds, cluehunt.export_campaign(directory).tobytes()
        lists = {path.name: path.read_bytes() for path in directory.glob("[0-9]*")}
        return timing.seconds, (timing.output, lists)


def compare(targets: Targets, job: str, pairs: int) -> None:
    ratios = []
    # In alternation, so that a drift in the machine's speed hits both alike.
    for _ in range(pairs):
        local, expected = run(job, ["--threads", 2])
        with workers() as address:  # Only now: even idle, Dask would slow the threads by 6%.
            remote, found = run(job, ["--scheduler", address])
        print(f"{job}: {local:.1f} s on threads, {remote:.1f} s on workers")
        targets.holds(f"{job}: same results", found == expected)
        ratios.append(100 * local / remote)
    targets.at_least(f"{job}: two workers, of two threads", statistics.median(ratios), 85, "%")


def start_up(address: str) -> None:
    nothing = [*CLUEHUNT, "near", "--minus", 1]
    extra = median_of(3, [*nothing, "--scheduler", address]).seconds - median_of(3, nothing).seconds
    print(f"loading Dask, the fingerprint and connecting: {extra:.1f} s, included below")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--job", action="append", choices=JOBS, help="Default: all.")
    parser.add_argument("--pairs", type=int, default=3, metavar="N")
    options, targets = parser.parse_args(), Targets()
    with workers() as address:
        start_up(address)
    for job in options.job or JOBS:
        compare(targets, job, options.pairs)
    targets.exit()


if __name__ == "__main__":
    main()
