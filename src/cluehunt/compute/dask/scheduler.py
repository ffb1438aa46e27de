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

    `address` is `tls://HOST:PORT` or `tcp://HOST:PORT`. TLS needs `tls_ca_file` and `tls_cert`, and
    `tls_key` unless the certificate's file holds the key too. Plain TCP lets anyone who reaches the
    port run code, so beyond this machine it needs `insecure`.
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
    """The address with its protocol, host and port all spelt out.

    Given no host, Dask would open a socket towards a public address to learn its own.
    """
    protocol, host, port = _parts(scheduler.address)
    protocol = protocol or ("tls" if _has_tls_files(scheduler) else "tcp")
    return f"{protocol}://{host}:{port}"


def is_exposed(address: str) -> bool:
    """Whether the address is plain TCP that may leave this machine. No name is looked up."""
    protocol, host, _ = _parts(address)
    return protocol != "tls" and not _is_loopback(host)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _parts(address: str) -> tuple[str | None, str, int]:
    """The protocol if one is written, the host, and the port."""
    match = _ADDRESS.fullmatch(address.strip().removesuffix("/"))
    if not match or not 0 < (port := int(match[3] or _USUAL_PORT)) < 1 << 16:
        raise InputError(f"{address!r} is not an address; write tls://HOST:PORT or tcp://HOST:PORT")
    return match[1], "127.0.0.1" if match[2].lower() == "localhost" else match[2], port


def _has_tls_files(scheduler: DaskScheduler) -> bool:
    return any((scheduler.tls_ca_file, scheduler.tls_cert, scheduler.tls_key))
