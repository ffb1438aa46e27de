"""Chooses between local threads and Dask. Dask is imported only if it is chosen."""

from importlib.util import find_spec

from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.executor import Executor
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.errors import InputError


def executor_for(
    scheduler: DaskScheduler | None, threads: int | None, memory: int | None
) -> Executor:
    """Returns an executor on the workers of `scheduler`, or on local threads if that is None.

    `threads` and `memory` apply only to local threads. The executor starts when its `with` block is
    entered.
    """
    if scheduler is None:
        return ThreadExecutor(threads, memory)
    if not isinstance(scheduler, DaskScheduler):
        raise InputError(f"scheduler must be a cluehunt.DaskScheduler, not {scheduler!r}")
    if not find_spec("distributed"):
        raise InputError("`scheduler` needs Dask; in cluehunt's folder, run: pip install '.[dask]'")
    from cluehunt.compute.dask.executor import DaskExecutor

    return DaskExecutor(scheduler)
