"""Makes Dask's connections outlast a silent network, as when a router restarts.

Dask has the system close a connection after 30 s of silence, and a worker that loses its scheduler
closes for good. TCP itself would have carried on, so we raise that limit at both ends. The cost is
that the batches of a machine that has really died wait longer before they go to others.
"""

from contextlib import AbstractContextManager
from typing import Any

import dask
from dask.utils import parse_timedelta
from distributed.comm.core import Comm
from distributed.comm.tcp import TCP, set_tcp_timeout

SILENCE_SECONDS = 600
_SETTING = "distributed.comm.timeouts.tcp"


def patient_connections() -> AbstractContextManager[Any]:
    """Raises the limit for the connections that this process opens. A longer one is kept."""
    seconds = max(parse_timedelta(dask.config.get(_SETTING)), SILENCE_SECONDS)
    return dask.config.set({_SETTING: seconds})


def outlast_outages() -> None:
    """Raises the limit for good on a scheduler or a worker, for its open connections too."""
    patient_connections()  # Dask's settings change at once, and only a `with` block undoes that.
    for connection in list(Comm._instances):
        if isinstance(connection, TCP) and not connection.closed():
            set_tcp_timeout(connection.stream)
