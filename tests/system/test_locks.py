"""A directory on a disk that several machines share. The machines and their locks are mocks."""

import errno
import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier, Lock, local

import pytest

from campaigns import runs
from cluehunt import CampaignError, campaign_status, run_hunt, verify_campaign
from cluehunt.system import claims
from cluehunt.system.locks import locked
from helpers import SEEDS, SPARSE, snapshot, wait_until
from posix_tools import needs_posix

CLAIM = "campaign.lock.claim"
ONE_PAGE_LOG = 32 + 24 + 4096  # The headers of the log and of its first page, and that page.
FIRST = "it is in use on the machine node-1, by process"
# A command on the machine node-1. Its locks hold on that machine alone, so we do not see them.
ON_NODE_1 = """
import fcntl, socket
from cluehunt.cli import main
from cluehunt.system import claims
socket.gethostname = lambda: "node-1"
fcntl.flock = lambda *_: None
claims._RENEWAL_SECONDS = 0.02
main()
"""


@pytest.fixture(autouse=True)
def on_node_2(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "node-2")
    monkeypatch.setattr(claims, "_WATCH_SECONDS", 0.05)


@contextmanager
def on_node_1(*arguments):
    command = [sys.executable, "-c", ON_NODE_1, *map(str, arguments), "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def hunting_on_node_1(directory):
    """A hunt that has begun its log, and whose first batch takes hours."""
    run_hunt(directory, seeds=[SPARSE], moves="twins", seconds=0)
    with on_node_1("hunt", directory, "--moves", "22:6") as hunt:
        log = directory / "campaign.sqlite-wal"
        wait_until(lambda: log.exists() and log.stat().st_size >= ONE_PAGE_LOG)
        yield hunt


def without_locks(monkeypatch, number=errno.ENOSYS):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)


def write_claim(path, machine, age):
    path.write_text(json.dumps([machine, 77, "theirs", time.time() - age]))


def let_lapse(path):
    write_claim(path, "node-1", claims.LAPSE_SECONDS + 1)


def shared_index(directory):
    """SQLite's index of its log. A reader that joins the log empties this file, and rebuilds it."""
    path = directory / "campaign.sqlite-shm"
    return path.stat().st_mtime_ns, path.read_bytes()


@needs_posix
def test_a_second_machine_is_refused_and_told_of_the_first(run, tmp_path, closed, monkeypatch):
    directory = tmp_path / "campaign"
    with hunting_on_node_1(directory) as hunt:
        monkeypatch.setattr("cluehunt.campaign.directory.connect_reader", pytest.fail)
        for command in ("hunt", "status", "export", "verify"):
            result = run(command, directory)
            assert result.status == 2
            assert f"{directory}: {FIRST} {hunt.pid}" in result.err
        assert f"{FIRST} {hunt.pid}" in run("merge", tmp_path / "copy", directory).err
        assert hunt.poll() is None
        hunt.terminate()
        hunt.communicate()
    assert not (directory / CLAIM).exists()
    assert (directory / "campaign.lock").read_bytes() == b""


def test_a_merge_into_another_machines_campaign_changes_nothing(run, campaign, closed, tmp_path):
    write_claim(campaign / CLAIM, "node-1", 0)
    before = snapshot(tmp_path)
    result = run("merge", campaign, closed)
    assert result.status == 2
    assert FIRST in result.err
    assert snapshot(tmp_path) == before


@needs_posix
def test_a_killed_hunt_resumes_at_once_on_its_own_machine(tmp_path, monkeypatch):
    with hunting_on_node_1(tmp_path):
        pass
    assert claims.read_claim(tmp_path / CLAIM).machine == "node-1"
    monkeypatch.setattr(socket, "gethostname", lambda: "node-1")
    monkeypatch.setattr(claims, "_take_over", pytest.fail)
    assert run_hunt(tmp_path, moves="twins").ending == "closed"
    assert not (tmp_path / CLAIM).exists()


@needs_posix
def test_a_killed_hunt_resumes_on_another_machine_after_a_minute(run, tmp_path):
    with hunting_on_node_1(tmp_path):
        pass
    write_claim(tmp_path / CLAIM, "node-1", 20)
    before = snapshot(tmp_path)
    with pytest.raises(CampaignError, match=rf"{FIRST} 77.*killed, try again in (40|[23]\d) s"):
        run_hunt(tmp_path, moves="twins")
    assert snapshot(tmp_path) == before
    let_lapse(tmp_path / CLAIM)
    assert run_hunt(tmp_path, moves="twins").ending == "closed"
    assert verify_campaign(tmp_path).faults == []
    assert not (tmp_path / CLAIM).exists()


@needs_posix
def test_a_reader_leaves_a_silent_machines_log_as_it_is(tmp_path):
    with on_node_1("hunt", tmp_path):
        wait_until(lambda: (tmp_path / "campaign.sqlite-wal").exists())
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(socket, "gethostname", lambda: "node-1")
            wait_until(lambda: runs(tmp_path))
    let_lapse(tmp_path / CLAIM)
    os.utime(tmp_path / "campaign.sqlite-shm", (0, 0))
    before = snapshot(tmp_path), shared_index(tmp_path)
    assert campaign_status(tmp_path).moves
    assert (snapshot(tmp_path), shared_index(tmp_path)) == before


@needs_posix
@pytest.mark.parametrize("size", [10, 32, 40, ONE_PAGE_LOG])
def test_another_machine_resumes_a_hunt_that_was_killed_in_its_first_commit(tmp_path, size):
    """The log then has its header of 32 bytes, and perhaps some of its first page."""
    with hunting_on_node_1(tmp_path):
        pass
    os.truncate(tmp_path / "campaign.sqlite-wal", size)
    let_lapse(tmp_path / CLAIM)
    before = snapshot(tmp_path)
    assert campaign_status(tmp_path).counts == {22: 1}
    assert snapshot(tmp_path) == before
    assert run_hunt(tmp_path, moves="twins").ending == "closed"


@needs_posix
def test_a_living_hunt_keeps_its_claim_though_the_clocks_disagree(tmp_path, monkeypatch):
    with hunting_on_node_1(tmp_path) as hunt:
        monkeypatch.setattr(claims.Claim, "seconds_left", -3600)
        first = claims.read_claim(tmp_path / CLAIM)

        def watch(_):
            """Lasts until the next renewal, however busy this machine is."""
            monkeypatch.undo()
            wait_until(lambda: claims.read_claim(tmp_path / CLAIM).renewed > first.renewed + 0.1)

        monkeypatch.setattr(time, "sleep", watch)
        with pytest.raises(CampaignError, match=FIRST), locked(tmp_path, "campaign.lock", "busy"):
            pass
        assert hunt.poll() is None


@needs_posix
def test_a_hunt_that_has_lost_its_claim_ends_without_closing_the_log(tmp_path):
    with hunting_on_node_1(tmp_path) as hunt:
        write_claim(tmp_path / "theirs", "node-3", 0)
        (tmp_path / "theirs").replace(tmp_path / CLAIM)
        _, message = hunt.communicate(timeout=60)
    assert hunt.returncode == 1
    assert b"the machine node-3 took it over" in message
    assert claims.read_claim(tmp_path / CLAIM).machine == "node-3"
    assert (tmp_path / "campaign.sqlite-wal").stat().st_size


@pytest.mark.parametrize("is_left_over", [False, True])
def test_of_machines_that_start_together_one_gets_the_claim(tmp_path, monkeypatch, is_left_over):
    path, here, together = tmp_path / CLAIM, local(), Barrier(4, timeout=60)
    monkeypatch.setattr(socket, "gethostname", lambda: here.name)
    # Each wait lasts until all four have come to it, which is the worst case for a takeover.
    monkeypatch.setattr(time, "sleep", lambda _: together.wait())

    def is_admitted(number):
        here.name = f"rival-{number}"
        together.wait()
        try:
            claims._take(path, here.name)
        except CampaignError:
            return False
        return True

    one_at_a_time = Lock()  # Windows refuses to open a file while it is being deleted.

    def all_write(path, token, replace=claims._replace):
        together.wait()
        with one_at_a_time:
            replace(path, token)

    if is_left_over:
        let_lapse(path)
        monkeypatch.setattr(claims, "_replace", all_write)
    else:
        monkeypatch.setattr(claims, "_create", in_turns(claims._create, together))
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(is_admitted, range(4))) == [False, False, False, True]


def in_turns(create, together):
    """Has all try to create the claim before any goes on."""

    def wrapper(*arguments):
        try:
            create(*arguments)
        finally:
            together.wait()

    return wrapper


@pytest.mark.parametrize("contents", [b"", b"\0" * 201, b'["node-1", 7', b"7"])
def test_a_claim_that_a_power_cut_spoilt_locks_no_one_out(campaign, contents):
    (campaign / CLAIM).write_bytes(contents)
    assert campaign_status(campaign).counts
    run_hunt(campaign, seconds=0)
    assert not (campaign / CLAIM).exists()


def test_a_claim_that_a_reader_has_open_is_taken_over(tmp_path):
    let_lapse(tmp_path / CLAIM)
    with (tmp_path / CLAIM).open("rb"), locked(tmp_path, "campaign.lock", "busy"):
        assert claims.read_claim(tmp_path / CLAIM).machine == "node-2"


def test_a_claim_that_is_deleted_comes_back(tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "_RENEWAL_SECONDS", 0.01)
    with locked(tmp_path, "campaign.lock", "busy"):
        (tmp_path / CLAIM).unlink()
        wait_until((tmp_path / CLAIM).exists)
    assert not (tmp_path / CLAIM).exists()


def test_a_hunt_that_was_killed_before_it_made_its_campaign_starts_again(tmp_path):
    write_claim(tmp_path / CLAIM, "node-2", 0)
    assert run_hunt(tmp_path, seeds=SEEDS[:1], seconds=0).status.counts == {39: 1}


@needs_posix
def test_a_killed_climb_keeps_other_machines_out_only_for_a_minute(run, tmp_path):
    (tmp_path / "seeds").write_text(SEEDS[0])
    ladder, claim = tmp_path / "ladder", tmp_path / "ladder/.climb.lock.claim"
    command = "climb", ladder, "--seed", tmp_path / "seeds", "--floor", 37
    with on_node_1(*command):
        wait_until((ladder / ".climb.json").exists)
    assert FIRST in run(*command, "--passes", 1).err
    let_lapse(claim)
    assert run(*command, "--passes", 1).status == 0
    assert not claim.exists()


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_is_named(run, tmp_path, campaign, closed, monkeypatch, number):
    without_locks(monkeypatch, number)
    for command in (
        ["hunt", tmp_path / "new", "--time", 0],
        ["hunt", campaign, "--time", 0],
        ["merge", campaign, closed],
        ["climb", tmp_path / "ladder", "--seed", "-", "--floor", 38, "--passes", 1],
    ):
        result = run(*command, stdin=SEEDS[0])
        assert result.status == 2
        assert f"{command[1]}: its file system has no locks ({os.strerror(number)})" in result.err
    assert run("status", campaign).status == 0
    monkeypatch.undo()
    assert run(*command, stdin=SEEDS[0]).status == 0


@needs_posix
def test_a_log_cannot_be_read_without_locks(run, tmp_path, monkeypatch):
    with hunting_on_node_1(tmp_path):
        pass
    (tmp_path / CLAIM).unlink()
    without_locks(monkeypatch)
    for command in ("status", "hunt"):
        assert "its file system has no locks" in run(command, tmp_path).err
