"""Keeps the scheduler's memory from growing with the number of batches.

Dask's scheduler files each task under a *span*, for its statistics, and never frees those. A span
gains about 300 bytes with each task, and a new one of some kilobytes begins whenever the workers
have been idle. So all our tasks name one span, and we have the scheduler trim it from time to time.
"""

import asyncio
from contextlib import AbstractContextManager, suppress
from typing import Any

from dask.base import annotate

_SPAN = "cluehunt"
_TRIM_SECONDS = 60.0


def in_our_span() -> AbstractContextManager[None]:
    """Files the tasks that are submitted in the block. `distributed.span` would make a new span."""
    return annotate(span={"name": (_SPAN,), "ids": (_SPAN,)})


async def keep_trimming(client: Any) -> None:
    """Runs until it is cancelled. If the scheduler is out of reach, the next turn will do."""
    while True:
        with suppress(OSError):
            await client.run_on_scheduler(_trim)
        await asyncio.sleep(_TRIM_SECONDS)


def _trim(dask_scheduler: Any) -> None:
    """The span itself stays, since workers report on it. It needs one group to know its times."""
    if span := dask_scheduler.extensions["spans"].spans.get(_SPAN):
        span.metadata["collections"].clear()
        span.groups = {max(span.groups, key=lambda group: group.stop)}
