"""Chooses between local threads and Dask. Dask is imported only if it is chosen."""

from importlib.util import find_spec

from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.executor import Executor
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.errors import InputError


def executor_for(
    scheduler: DaskScheduler | None, threads: int | None, memory: int | None
) -> Executor:
    """An executor on the scheduler's workers, or else on local threads. It is not started yet."""
    if scheduler is None:
        return ThreadExecutor(threads, memory)
    if not isinstance(scheduler, DaskScheduler):
        raise InputError(f"scheduler must be a cluehunt.DaskScheduler, not {scheduler!r}")
    if not find_spec("distributed"):
        raise InputError("`scheduler` needs Dask; in cluehunt's folder, run: pip install '.[dask]'")
    from cluehunt.compute.dask.executor import DaskExecutor

    return DaskExecutor(scheduler)
