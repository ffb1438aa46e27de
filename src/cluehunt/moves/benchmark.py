"""Times the public functions on the fixed workload of `compute.fingerprint`."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.typing import NDArray

from cluehunt.arguments import checked
from cluehunt.compute.fingerprint import digest, workload
from cluehunt.core.batch import Batch
from cluehunt.core.solving import check, count_solutions
from cluehunt.core.symmetry import canon
from cluehunt.moves.near import near
from cluehunt.moves.twins import twins
from cluehunt.system.resources import thread_count
from cluehunt.system.variant import variant_name


@dataclass(frozen=True)
class Benchmark:
    """What `bench` measured.

    `variant` is the instruction set that the kernel ran on, and `threads` is the number of threads.
    `speeds` maps the name of each job to the puzzles that it handled in a second. `fingerprint` is
    a hash of all the results, which a sound build makes the same on every machine.
    """

    variant: str  # The instruction set that the kernel ran on.
    threads: int
    speeds: dict[str, float]  # Puzzles a second, by job.
    fingerprint: str


@checked
def bench(*, threads: int | None = None, memory: int | None = None) -> Benchmark:
    """Times a short fixed workload that is made from the bundled seeds, and returns a `Benchmark`.

    The jobs count solutions, check puzzles, canonicalise them, list twins, and run `near` with 1
    and with 3 clues deleted. `threads` defaults to all cores. `memory` is passed to `twins` and
    `near`. Raises `UnfinishedError` if it is too small for the results of `near`.
    """
    puzzles, threads = workload(), thread_count(threads)
    jobs: dict[str, tuple[Callable[..., NDArray[Any]], Batch]] = {
        "solve --count": (count_solutions, puzzles.to_count),
        "check": (check, puzzles.to_check),
        "canon": (canon, puzzles.to_canon),
        "twins": (partial(twins, memory=memory), puzzles.to_twin),
        "near --minus 1": (partial(near, minus=1, memory=memory), puzzles.to_search_minus_1),
        "near --minus 3": (partial(near, minus=3, memory=memory), puzzles.to_search_minus_3),
    }
    results, speeds = [], {}
    for name, (job, batch) in jobs.items():
        started = time.perf_counter()
        results.append(job(batch, threads=threads))
        speeds[name] = len(batch) / (time.perf_counter() - started)
    return Benchmark(variant_name(), threads, speeds, digest(results))
