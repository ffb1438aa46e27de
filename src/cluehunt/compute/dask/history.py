"""Keeps the scheduler's memory from growing with the number of batches.

Dask's scheduler keeps statistics on every task in a record that it calls a *span*, and never frees
them. A span gains about 300 bytes with each task, and a new span of some kilobytes begins whenever
the workers have been idle. So all our tasks name the same span, and once a minute we have the
scheduler drop that span's statistics.
"""

import asyncio
from contextlib import AbstractContextManager, suppress
from typing import Any

from dask.base import annotate

_SPAN = "cluehunt"
_TRIM_SECONDS = 60.0


def in_our_span() -> AbstractContextManager[None]:
    """Returns a context manager that files the tasks submitted inside it under our one span.

    `distributed.span` is not used, because it would make a new span each time.
    """
    return annotate(span={"name": (_SPAN,), "ids": (_SPAN,)})


async def keep_trimming(client: Any) -> None:
    """Has the scheduler trim our span every `_TRIM_SECONDS`, until this task is cancelled.

    If the scheduler cannot be reached, that turn is skipped.
    """
    while True:
        with suppress(OSError):
            await client.run_on_scheduler(_trim)
        await asyncio.sleep(_TRIM_SECONDS)


def _trim(dask_scheduler: Any) -> None:
    """Runs on the scheduler, and drops the statistics that our span has gathered.

    The span itself stays, because workers still report on it. It also keeps its latest task group,
    because Dask works out a span's times from its groups.
    """
    if span := dask_scheduler.extensions["spans"].spans.get(_SPAN):
        span.metadata["collections"].clear()
        span.groups = {max(span.groups, key=lambda group: group.stop)}
