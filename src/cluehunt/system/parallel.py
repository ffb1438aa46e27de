"""Maps a function over the parts of a list on threads, and returns the results in order.

Calls into the C++ kernel release the GIL, so threads are enough. This module is for work that is
sure to fit in memory, such as solving. Moves use `compute.driver` instead, which chooses the size
of their batches and retries those that run out of memory.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.system.resources import thread_count

_LEAST_SLICE = 64  # Solving fewer puzzles than this takes less time than starting a thread.
_SLICES_PER_THREAD = 8
_PARTS_PER_THREAD = 256
_POLL_SECONDS = 0.1  # Waits are this short because Ctrl-C does not interrupt a wait on Windows.

Part = TypeVar("Part")
Result = TypeVar("Result")
Scalar = TypeVar("Scalar", bound=np.generic)


def map_slices(
    work: Callable[[NDArray[Any], CancelToken], NDArray[Scalar]],
    rows: NDArray[Any],
    threads: int | None,
    least: int = _LEAST_SLICE,
) -> NDArray[Scalar]:
    """Runs `work` on slices of `rows` in parallel, and concatenates the results in order.

    `work` is a kernel function that returns one row for each row that it is given. Each slice has
    at least `least` rows, so an input too short for two slices runs on the calling thread.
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
    """Yields the result of `work` for each part, in order, computed on a pool of threads.

    Closing the generator cancels the remaining work.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    threads, cancel, parts = thread_count(threads), CancelToken(), iter(parts)
    with ThreadPoolExecutor(threads) as pool:
        try:
            # The parts are submitted in portions, so that a long list is never all in memory.
            for first in parts:
                portion = chain([first], islice(parts, _PARTS_PER_THREAD * threads))
                futures = deque(pool.submit(work, part, cancel) for part in portion)
                while futures:
                    if wait([futures[0]], _POLL_SECONDS).done:
                        yield futures.popleft().result()
        finally:
            cancel.request()
            pool.shutdown(cancel_futures=True)
