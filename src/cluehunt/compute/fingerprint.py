"""A short fixed workload, and a hash of its results, which is called the fingerprint.

A sound build gives the same fingerprint on every CPU, instruction set and number of threads.
`cluehunt bench` runs the workload through the public functions, and times them. A Dask worker is
checked with `fingerprint`, which calls the kernel directly, because this package may not import
`cluehunt.moves`.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch, first_of_each, pack
from cluehunt.core.solving import check, count_solutions
from cluehunt.core.symmetry import canon
from cluehunt.formats.bundled import bundled_seeds
from cluehunt.system.parallel import map_slices
from cluehunt.system.resources import memory_limit
from cluehunt.system.variant import kernel

# Arguments of the kernel, which leave its searches unlimited and let it choose their method.
_ANY_GAIN = 81
_ANY_TWINS = 2**31
_ONE_SOLUTION = np.ones(82, np.uint64)
_QUICKEST_METHOD = 0


class Workload(NamedTuple):
    """The puzzles for each job, in the order in which the results enter the fingerprint."""

    to_count: Batch
    to_check: Batch
    to_canon: Batch
    to_twin: Batch
    to_search_minus_1: Batch
    to_search_minus_3: Batch


def workload() -> Workload:
    """Returns the workload's puzzles, which are made from the bundled seeds.

    Any change to them changes the fingerprint, which users compare between machines.
    """
    seeds = bundled_seeds()
    subsets = _with_each_clue_deleted(seeds)
    return Workload(subsets, subsets[::4], np.tile(subsets, (8, 1)), seeds, seeds, seeds[::32])


def digest(results: Iterable[NDArray[Any]]) -> str:
    """Returns the fingerprint of `results`: the first 16 hex digits of their SHA-256 hash."""
    import hashlib

    sha256 = hashlib.sha256()
    for result in results:
        # Each cell is widened to eight bytes, so a result is converted in parts to save memory.
        for part in np.array_split(result, 64):
            sha256.update(part.astype("<u8").tobytes())
    return sha256.hexdigest()[:16]


def fingerprint(threads: int) -> str:
    """Runs the workload on this machine, and returns the fingerprint of its results."""
    puzzles = workload()
    results: list[NDArray[Any]] = [
        count_solutions(puzzles.to_count, threads=threads),
        check(puzzles.to_check, threads=threads),
        canon(puzzles.to_canon, threads=threads),
        _twins(puzzles.to_twin, threads),
        _near(puzzles.to_search_minus_1, 1, threads),
        _near(puzzles.to_search_minus_3, 3, threads),
    ]
    return digest(results)


def _with_each_clue_deleted(batch: Batch) -> Batch:
    rows, cells = np.nonzero(batch)
    subsets = batch[rows]
    subsets[np.arange(len(rows)), cells] = 0
    return subsets


def _twins(batch: Batch, threads: int) -> Batch:
    """Returns the same as `cluehunt.twins`: the minimal twins that are not in `batch`, sorted."""

    def search(part: Batch, cancel: CancelToken) -> Batch:
        return kernel().twins(part, cancel, False, _ANY_TWINS)[0]

    found = canon(map_slices(search, batch, threads, least=8), threads=threads)
    found = found[~np.isin(pack(found), pack(canon(batch)))]
    return found[first_of_each(found)]


def _near(batch: Batch, minus: int, threads: int) -> Batch:
    """Returns the same as `cluehunt.near`: the minimal puzzles at {-minus,+any}, sorted."""

    memory = memory_limit(None)

    def search(part: Batch, cancel: CancelToken) -> Batch:
        neighbourhood = kernel().Neighbourhood(_ANY_GAIN, _ONE_SOLUTION, _QUICKEST_METHOD, memory)
        return neighbourhood.search_each(part, cancel, np.full(len(part), minus, np.uint8))[0]

    found = canon(
        map_slices(search, np.ascontiguousarray(batch), threads, least=1), threads=threads
    )
    return found[first_of_each(found)]
