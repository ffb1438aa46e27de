"""Where a Dask scheduler is, and whether it is safe to talk to. Nothing here opens a socket."""

import ipaddress
import os
import re
from dataclasses import KW_ONLY, dataclass

from cluehunt.errors import InputError

_USUAL_PORT = 8786
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\])(?::(\d{1,5}))?", re.ASCII)


@dataclass(frozen=True)
class DaskScheduler:
    """A running Dask scheduler, whose workers take the place of this machine's threads.

    Pass it as `scheduler` to a function such as `run_hunt`, `near` or `climb`. The scheduler and
    its workers need the same cluehunt source and Dask version as this process.

    `address` is `tls://HOST:PORT` or `tcp://HOST:PORT`. The port is 8786 by default. Without a
    protocol, TLS is used if any TLS file is given. TLS needs `tls_ca_file`, the authority that
    signed the scheduler's certificate, and `tls_cert`, this machine's certificate. It also needs
    that certificate's key, `tls_key`, unless `tls_cert` holds the key too. The files are in PEM
    format, with no passphrase.

    Plain TCP lets anyone who reaches the port run code, so a plain scheduler or worker that is not
    on a loopback address is used only with `insecure=True`.

    Making this object opens no connection. It raises `InputError` if the address is malformed, does
    not agree with the TLS files, or needs `insecure`. The function that uses it raises
    `SchedulerError` if the scheduler does not answer within 10 s at the start, is later silent for
    ten minutes, or cannot be reached again within 30 s of a broken connection, or if one batch
    fails six times.
    """

    address: str
    _: KW_ONLY
    tls_ca_file: str | os.PathLike[str] | None = None
    tls_cert: str | os.PathLike[str] | None = None
    tls_key: str | os.PathLike[str] | None = None
    insecure: bool = False

    def __post_init__(self) -> None:
        address = full_address(self)
        if address.startswith("tls:") and not (self.tls_ca_file and self.tls_cert):
            raise InputError(f"{address}: TLS needs `tls_ca_file` and `tls_cert`")
        if address.startswith("tcp:") and _has_tls_files(self):
            raise InputError(f"{address}: it would not use the TLS files; write tls:// instead")
        if is_exposed(address) and not self.insecure:
            raise InputError(
                f"{address}: over plain TCP, anyone on the network can run code on these machines;"
                " use tls:// with `tls_ca_file`, `tls_cert` and `tls_key`, or accept that with"
                " `insecure`"
            )


def full_address(scheduler: DaskScheduler) -> str:
    """Returns the scheduler's address with its protocol, host and port all spelt out.

    Given no host, Dask would open a socket towards a public address to learn this machine's
    address.
    """
    protocol, host, port = _parts(scheduler.address)
    protocol = protocol or ("tls" if _has_tls_files(scheduler) else "tcp")
    return f"{protocol}://{host}:{port}"


def is_exposed(address: str) -> bool:
    """Returns whether `address` is plain TCP to a host that may not be this machine.

    Host names are not looked up, so every name but "localhost" counts as another machine.
    """
    protocol, host, _ = _parts(address)
    return protocol != "tls" and not _is_loopback(host)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _parts(address: str) -> tuple[str | None, str, int]:
    """Splits `address` into its protocol (None if it has none), its host and its port."""
    match = _ADDRESS.fullmatch(address.strip().removesuffix("/"))
    if not match or not 0 < (port := int(match[3] or _USUAL_PORT)) < 1 << 16:
        raise InputError(f"{address!r} is not an address; write tls://HOST:PORT or tcp://HOST:PORT")
    return match[1], "127.0.0.1" if match[2].lower() == "localhost" else match[2], port


def _has_tls_files(scheduler: DaskScheduler) -> bool:
    return any((scheduler.tls_ca_file, scheduler.tls_cert, scheduler.tls_key))
