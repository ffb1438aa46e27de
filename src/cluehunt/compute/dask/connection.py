"""Connects to a Dask scheduler, and says in plain words why that failed."""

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

CONNECT_SECONDS = 10.0
RECONNECT_SECONDS = 30.0
CLOSE_SECONDS = 0.5


async def connect(address: str, security: Any) -> Any:
    """An asynchronous client of a scheduler that runs the same code as we do."""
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
    """A new client, in place of one whose connection has broken. It may raise `TimeoutError`."""
    async with asyncio.timeout(RECONNECT_SECONDS):
        while True:
            with suppress(SchedulerError):
                return await connect(address, security)
            await asyncio.sleep(CLOSE_SECONDS)


async def disconnect(client: Any) -> None:
    """Leave the scheduler, which then cancels the client's tasks. A lost one is not waited for."""
    with suppress(Exception):
        await client.close(timeout=CLOSE_SECONDS)


def security_for(scheduler: DaskScheduler) -> Any:
    """Dask's TLS settings, or None. The files are read now, so that a bad one is named early."""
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
    """The error's type and the first line of its message, for Dask's may run to many."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


async def _check_scheduler(client: Any, address: str, security: Any) -> None:
    """The scheduler unpacks every task, so it needs the same code as the workers.

    One that has it is also told to wait for silent connections.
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
    """The fault at the bottom of a chain. Dask reports a refused connection as a timeout."""
    return _first_cause(error.__cause__) if isinstance(error.__cause__, Exception) else error
