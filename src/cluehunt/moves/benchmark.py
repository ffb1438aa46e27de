"""A short fixed workload. Its fingerprint is the same in every variant and at any thread count."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Batch
from cluehunt.core.solving import check, count_solutions
from cluehunt.core.symmetry import canon
from cluehunt.formats.bundled import bundled_seeds
from cluehunt.moves.near import near
from cluehunt.moves.twins import twins
from cluehunt.system.resources import thread_count
from cluehunt.system.variant import variant_name


@dataclass(frozen=True)
class Benchmark:
    variant: str
    threads: int
    speeds: dict[str, float]  # Puzzles a second, by job.
    fingerprint: str


def bench(*, threads: int | None = None, memory: int | None = None) -> Benchmark:
    """Time each kind of job on the bundled seeds."""
    import hashlib

    seeds, threads = bundled_seeds(), thread_count(threads)
    subsets = _with_each_clue_deleted(seeds)
    jobs: dict[str, tuple[Callable[..., NDArray[Any]], Batch, dict[str, int | None]]] = {
        "solve --count": (count_solutions, subsets, {}),
        "check": (check, subsets[::4], {}),
        "canon": (canon, np.tile(subsets, (8, 1)), {}),
        "twins": (twins, seeds, {"memory": memory}),
        "near --minus 1": (near, seeds, {"minus": 1, "memory": memory}),
        "near --minus 3": (near, seeds[::32], {"minus": 3, "memory": memory}),
    }
    digest, speeds = hashlib.sha256(), {}
    for name, (job, batch, options) in jobs.items():
        started = time.perf_counter()
        results = job(batch, threads=threads, **options)
        speeds[name] = len(batch) / (time.perf_counter() - started)
        digest.update(results.astype("<u8").tobytes())
    return Benchmark(variant_name(), threads, speeds, digest.hexdigest()[:16])


def _with_each_clue_deleted(batch: Batch) -> Batch:
    rows, cells = np.nonzero(batch)
    subsets = batch[rows]
    subsets[np.arange(len(rows)), cells] = 0
    return subsets
