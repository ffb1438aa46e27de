"""Connects to a Dask scheduler, and explains in plain words why a connection failed."""

import asyncio
import os
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any

from distributed import Client, Security

from cluehunt.compute.dask.outages import outlast_outages
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.compute.dask.worker import version
from cluehunt.errors import InputError, SchedulerError

# The time allowed for connecting. With the check of the scheduler's version, twice this is allowed.
CONNECT_SECONDS = 10.0
RECONNECT_SECONDS = 30.0  # How long to keep trying after a connection has broken.
CLOSE_SECONDS = 0.5  # The wait for a client to close, and the pause between attempts to reconnect.


async def connect(address: str, security: Any) -> Any:
    """Returns an asynchronous Dask client that is connected to the scheduler at `address`.

    Raises `SchedulerError` if the scheduler cannot be reached, or runs different code from ours.
    """
    client = Client(
        address,
        security=security,
        timeout=CONNECT_SECONDS,
        asynchronous=True,
        set_as_default=False,
        direct_to_workers=False,
    )
    try:
        await _check_scheduler(client, address, security)
    except BaseException:
        await disconnect(client)
        raise
    return client


async def reconnect(address: str, security: Any) -> Any:
    """Keeps trying to `connect`, and raises `TimeoutError` after `RECONNECT_SECONDS`."""
    async with asyncio.timeout(RECONNECT_SECONDS):
        while True:
            with suppress(SchedulerError):
                return await connect(address, security)
            await asyncio.sleep(CLOSE_SECONDS)


async def disconnect(client: Any) -> None:
    """Closes `client`, which makes the scheduler cancel its tasks.

    The scheduler may be lost, so this waits only briefly and ignores errors.
    """
    with suppress(Exception):
        await client.close(timeout=CLOSE_SECONDS)


def security_for(scheduler: DaskScheduler) -> Any:
    """Returns Dask's TLS settings for `scheduler`, or None if it has no TLS files.

    The files are read now, so that an `InputError` can name a bad file before we try to connect.
    """
    given = {
        "tls_ca_file": scheduler.tls_ca_file,
        "tls_client_cert": scheduler.tls_cert,
        "tls_client_key": scheduler.tls_key,
    }
    paths = {name: os.fspath(path) for name, path in given.items() if path}
    if not paths:
        return None
    try:
        for path in paths.values():
            if b"ENCRYPTED" in Path(path).read_bytes():
                raise InputError(f"{path}: Dask cannot use a key with a passphrase; remove that")
        security = Security(**{"tls_client_key": None} | paths)
        security.get_connection_args("client")
    except ssl.SSLError:
        names = ", ".join(dict.fromkeys(paths.values()))
        raise InputError(f"{names}: not an authority, a certificate and its key, in PEM") from None
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    return security


def one_line(error: BaseException) -> str:
    """Returns the error's type and the first line of its message. Dask's messages can be long."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


async def _check_scheduler(client: Any, address: str, security: Any) -> None:
    """Waits for `client` to connect, and checks that the scheduler runs the same code as we do.

    The scheduler unpickles every task, so it needs the same code as the workers. If it passes, its
    TCP time-out is raised with `outlast_outages`.
    """
    try:
        async with asyncio.timeout(2 * CONNECT_SECONDS):
            await client
            theirs = await client.run_on_scheduler(version)
            if theirs == version():
                await client.run_on_scheduler(outlast_outages)
    except (ImportError, AttributeError) as error:
        theirs = f"another cluehunt, or none ({error})"
    except Exception as error:
        cure = "that the certificates match" if security else "that it does not use TLS"
        raise SchedulerError(
            f"cannot connect to the scheduler at {address}: {one_line(_first_cause(error))}\n"
            f"Check that it is running, and {cure}."
        ) from None
    if theirs != version():
        cure = f"install {version()} there, and restart it"
        raise SchedulerError(f"the scheduler at {address} runs {theirs}; {cure}")


def _first_cause(error: Exception) -> Exception:
    """Returns the root cause of `error`, since Dask reports a refused connection as a time-out."""
    return _first_cause(error.__cause__) if isinstance(error.__cause__, Exception) else error
