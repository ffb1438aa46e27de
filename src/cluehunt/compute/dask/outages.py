"""Makes Dask's connections outlast a silent network, as when a router restarts.

By default Dask has the system close a connection after 30 s of silence (the setting
`distributed.comm.timeouts.tcp`), and a worker that loses its scheduler exits for good. TCP itself
would have carried on, so we raise that time-out to ten minutes on the client, the scheduler and the
workers. Once the network is back, TCP may take two minutes to notice.

The cost is that the batches of a machine that has really died wait longer before they go to other
workers. They wait until the scheduler gives that worker up, which by default takes up to ten
minutes: every five minutes, it looks for workers that have been silent for five
(`distributed.scheduler.worker-ttl`, which we leave alone). The same check may give up a live worker
during an outage of more than five minutes.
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
    """Sets the TCP time-out to at least `SILENCE_SECONDS` for this process's new connections.

    The change is made at once. Using the result in a `with` block undoes it at the block's end.
    """
    seconds = max(parse_timedelta(dask.config.get(_SETTING)), SILENCE_SECONDS)
    return dask.config.set({_SETTING: seconds})


def outlast_outages() -> None:
    """Lengthens the TCP time-out for good on a scheduler or a worker, for open connections too."""
    patient_connections()  # Without a `with` block, the change is permanent.
    for connection in list(Comm._instances):
        if isinstance(connection, TCP) and not connection.closed():
            set_tcp_timeout(connection.stream)
