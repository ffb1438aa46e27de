"""Maps a function over the parts of a list on threads, and gives the results in order.

Kernel calls release the GIL, so threads are enough. This is for work that is sure to fit the
memory, such as solving. Moves go through `compute.driver`, which sizes and retries their batches.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.system.resources import thread_count

_LEAST_SLICE = 64  # Fewer puzzles than this are solved sooner than a thread starts.
_SLICES_PER_THREAD = 8
_PARTS_PER_THREAD = 256
_POLL_SECONDS = 0.1  # On Windows, Ctrl-C does not break off a wait.

Part = TypeVar("Part")
Result = TypeVar("Result")
Scalar = TypeVar("Scalar", bound=np.generic)


def map_slices(
    work: Callable[[NDArray[Any], CancelToken], NDArray[Scalar]],
    rows: NDArray[Any],
    threads: int | None,
    least: int = _LEAST_SLICE,
) -> NDArray[Scalar]:
    """Run a kernel function that gives one row for each of `rows`, and join its results.

    The rows are shared among the threads in slices of at least `least`.
    """
    if len(rows) < 2 * least and threads is None:
        return work(rows, CancelToken())
    threads = thread_count(threads)
    slices = min(_SLICES_PER_THREAD * threads, len(rows) // least)
    if threads == 1 or slices < 2:
        return work(rows, CancelToken())
    return np.concatenate(list(map_parts(work, np.array_split(rows, slices), threads)))


def map_parts(
    work: Callable[[Part, CancelToken], Result], parts: Iterable[Part], threads: int | None
) -> Generator[Result, None, None]:
    """The result of `work` for each part, in order. Closing the generator cancels the rest."""
    from concurrent.futures import ThreadPoolExecutor, wait

    threads, cancel, parts = thread_count(threads), CancelToken(), iter(parts)
    with ThreadPoolExecutor(threads) as pool:
        try:
            # A long list is handed over in portions, so that it is never all in memory.
            for first in parts:
                portion = chain([first], islice(parts, _PARTS_PER_THREAD * threads))
                futures = deque(pool.submit(work, part, cancel) for part in portion)
                while futures:
                    if wait([futures[0]], _POLL_SECONDS).done:
                        yield futures.popleft().result()
        finally:
            cancel.request()
            pool.shutdown(cancel_futures=True)
