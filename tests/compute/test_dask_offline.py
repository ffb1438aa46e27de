"""What happens before a scheduler is contacted. No test here opens a socket."""

import subprocess
import sys

import pytest

from cluehunt import DaskScheduler, InputError, near
from cluehunt.compute.dask.scheduler import full_address, is_exposed
from cluehunt.compute.dask.worker import source_digest
from dask_cluster import make_certificate
from helpers import SEEDS, snapshot

FILES = {"tls_ca_file": "ca.pem", "tls_cert": "cert.pem"}


@pytest.fixture(autouse=True)
def no_connection(monkeypatch):
    monkeypatch.setattr("cluehunt.compute.dask.executor.DaskExecutor.__enter__", pytest.fail)


@pytest.mark.parametrize(
    ("given", "files", "full"),
    [
        ("127.0.0.1", {}, "tcp://127.0.0.1:8786"),
        ("LocalHost:99", {}, "tcp://127.0.0.1:99"),
        (" tcp://[::1]:99/", {}, "tcp://[::1]:99"),
        ("node-1.invalid", FILES, "tls://node-1.invalid:8786"),
    ],
)
def test_an_address_is_spelt_out(given, files, full):
    assert full_address(DaskScheduler(given, **files)) == full


@pytest.mark.parametrize(
    "host",
    ["node.invalid", "192.0.2.1", "0.0.0.0", "[::]", "127.0.0.1.invalid", "localhost.invalid"],
)
def test_only_a_loopback_address_counts_as_this_machine(host):
    assert is_exposed(f"tcp://{host}:1")
    assert is_exposed(host)
    assert not is_exposed(f"tls://{host}:1")


@pytest.mark.parametrize(
    "address",
    ["", ":8786", "tcp://", "ws://127.0.0.1:1", "127.0.0.1:0", "127.0.0.1:70000", "a@b:1"],
)
def test_a_bad_address_is_refused(address):
    with pytest.raises(InputError, match="is not an address"):
        DaskScheduler(address, insecure=True)


def test_line_ends_do_not_change_the_digest_of_the_source(tmp_path):
    def digest(source):
        (tmp_path / "module.py").write_bytes(source)
        return source_digest(tmp_path)

    assert digest(b"a = 1\r\nb = 2\r\n") == digest(b"a = 1\nb = 2\n") != digest(b"a = 1\nb = 3\n")


def test_a_bare_string_is_no_scheduler():
    with pytest.raises(InputError, match=r"cluehunt\.DaskScheduler"):
        near(SEEDS[:1], minus=1, scheduler="127.0.0.1")


def test_bad_options_change_nothing(run, tmp_path):
    ours, theirs = make_certificate(tmp_path, "ours"), make_certificate(tmp_path, "theirs")
    (tmp_path / "locked.key").write_text("-----BEGIN ENCRYPTED PRIVATE KEY-----")
    tls, before = ["--scheduler", "tls://127.0.0.1"], snapshot(tmp_path)
    for options, cause in [
        (["--insecure"], "--insecure needs --scheduler"),
        (ours, "--tls-ca-file needs --scheduler"),
        (tls, "TLS needs --tls-ca-file and --tls-cert"),
        (["--scheduler", "tcp://127.0.0.1", *ours], "write tls://"),
        ([*tls, *ours[:5], tmp_path / "missing.key"], "missing.key: No such file"),
        ([*tls, *ours[:5], tmp_path / "locked.key"], "locked.key: Dask cannot use a key with a"),
        ([*tls, *ours[:4], *theirs[4:]], "a certificate and its key"),
        ([*tls, *ours[:4]], "a certificate and its key"),
    ]:
        result = run("hunt", tmp_path / "campaign", *options)
        assert result.status == 2
        assert cause in result.err
    assert snapshot(tmp_path) == before


def test_without_dask_the_cure_is_named(run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = run("hunt", tmp_path / "campaign", "--scheduler", "127.0.0.1")
    assert result.status == 2
    assert "pip install '.[dask]'" in result.err
    assert not snapshot(tmp_path)


def test_dask_is_not_imported_until_it_is_needed(tmp_path):
    code = """
import sys, cluehunt
from cluehunt import cli
from cluehunt.compute.selection import executor_for

def loaded():
    return sorted({"dask", "distributed"} & sys.modules.keys())

for command in (
    ["near", "--minus", "1", "--bare", "-o", "out", "seeds"],
    ["hunt", "campaign", "--seed", "seeds", "--moves", "39:1"],
    ["climb", "ladder", "--seed", "seeds", "--floor", "38", "--passes", "1"],
):
    assert cli.run(command) == 0
scheduler = cluehunt.DaskScheduler("127.0.0.1")
assert loaded() == []
executor_for(scheduler, None, None)
assert loaded() == ["dask", "distributed"]
"""
    (tmp_path / "seeds").write_text(SEEDS[0])
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
