"""A real Dask scheduler and its workers, as processes that listen on 127.0.0.1 only."""

import datetime
import json
import os
import subprocess
import sys
import time
from contextlib import suppress

# With a missing or wildcard host, Dask would open a socket outwards to learn its own address.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# As docs/guides/many-machines.md advises.
QUIET = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
}


class Cluster:
    """`tls` is a list of --tls options. Logs go to `folder`. Leaving `with` ends everything."""

    def __init__(self, folder, tls=()):
        self._folder = folder
        self._access = [*LOOPBACK, "--protocol", "tls" if tls else "tcp", *tls]
        self._processes = []

    def __enter__(self):
        notice = self._folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", notice)
        deadline = time.monotonic() + 120
        while self.scheduler.poll() is None and time.monotonic() < deadline:
            with suppress(FileNotFoundError, ValueError):
                self.address = json.loads(notice.read_text())["address"]
                return self
            time.sleep(0.02)
        self.__exit__()
        raise RuntimeError(f"the scheduler did not start; see the logs in {self._folder}")

    def __exit__(self, *_):
        for process in self._processes:
            if process.poll() is None:
                process.kill()  # A nanny takes its worker with it.
            process.wait()

    def add_worker(self, *options, memory="2GB", nanny=False):
        options = [*options, "--nanny" if nanny else "--no-nanny", "--memory-limit", memory]
        return self._start("worker", self.address, "--nthreads", 1, *options)

    def _start(self, role, *options):
        # A folder of its own, since nothing may rest on a shared disk.
        home = self._folder / f"{role}-{len(self._processes)}"
        home.mkdir()
        command = [sys.executable, "-m", "dask", role, *map(str, [*self._access, *options])]
        env = QUIET | os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)}
        with (home / "log").open("wb") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, cwd=home, env=env)
        self._processes.append(process)
        return process


def make_certificate(folder, name):
    """A key, and a certificate that is its own authority. Returns the --tls options for them."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject, day = x509.Name.from_rfc4514_string(f"CN={name}"), datetime.timedelta(1)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    cert_file, key_file = folder / f"{name}.pem", folder / f"{name}.key"
    cert_file.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    key_file.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    return ["--tls-ca-file", cert_file, "--tls-cert", cert_file, "--tls-key", key_file]
