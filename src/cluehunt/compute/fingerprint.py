"""A short fixed workload, and the fingerprint of its results.

A sound build gives the same fingerprint on every CPU, instruction set and number of threads.
`cluehunt bench` runs the workload through the public functions, and times them. A Dask worker is
checked with `fingerprint`, which calls the kernel itself, because the moves lie above this package.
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
    """Made from the bundled seeds. A change to it changes the fingerprint that users compare."""
    seeds = bundled_seeds()
    subsets = _with_each_clue_deleted(seeds)
    return Workload(subsets, subsets[::4], np.tile(subsets, (8, 1)), seeds, seeds, seeds[::32])


def digest(results: Iterable[NDArray[Any]]) -> str:
    """The fingerprint of the jobs' results."""
    import hashlib

    sha256 = hashlib.sha256()
    for result in results:
        for part in np.array_split(result, 64):  # At eight bytes a cell, a whole one is large.
            sha256.update(part.astype("<u8").tobytes())
    return sha256.hexdigest()[:16]


def fingerprint(threads: int) -> str:
    """Run the workload on this machine, and give the fingerprint of its results."""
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
    """What `cluehunt.twins` gives: the minimal twins, less the puzzles themselves, sorted."""

    def search(part: Batch, cancel: CancelToken) -> Batch:
        return kernel().twins(part, cancel, False, _ANY_TWINS)[0]

    found = canon(map_slices(search, batch, threads, least=8), threads=threads)
    found = found[~np.isin(pack(found), pack(canon(batch)))]
    return found[first_of_each(found)]


def _near(batch: Batch, minus: int, threads: int) -> Batch:
    """What `cluehunt.near` gives: the minimal puzzles at {-minus} from the batch, sorted."""

    memory = memory_limit(None)

    def search(part: Batch, cancel: CancelToken) -> Batch:
        neighbourhood = kernel().Neighbourhood(_ANY_GAIN, _ONE_SOLUTION, _QUICKEST_METHOD, memory)
        return neighbourhood.search_each(part, cancel, np.full(len(part), minus, np.uint8))[0]

    found = canon(
        map_slices(search, np.ascontiguousarray(batch), threads, least=1), threads=threads
    )
    return found[first_of_each(found)]
