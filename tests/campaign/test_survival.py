"""However a hunt is stopped, its campaign is sound, and goes on to the same closure."""

import itertools
import shlex
import subprocess
import time

import pytest

from campaigns import FIRST_39, SMALL, can_unshare, copied, exported, query, runs
from cluehunt import campaign_status, run_hunt, verify_campaign
from cluehunt.moves.near import Near
from cluehunt.results import verify
from helpers import COMMAND, SEEDS, lines, snapshot, start, wait_until
from posix_tools import file_size_limit

OPTIONS = ["--moves", SMALL["moves"], "--min-clues", "38"]


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(verify, "SAMPLE", 5)


def is_unfinished(directory):
    return any(campaign_status(directory).queues.values())


def assert_recovers(directory, closed):
    assert is_unfinished(directory)
    assert verify_campaign(directory).faults == []
    assert run_hunt(directory, **SMALL).ending == "closed"
    assert exported(directory) == exported(closed)


def test_kill_9_at_random_moments(tmp_path, rng):
    options = ["--moves", "39:2,38:2,twins", "--min-clues", 38, "--seed", tmp_path / "seeds"]
    (tmp_path / "seeds").write_text(lines(*SEEDS[:12]))
    directory, seen, cut_short = tmp_path / "killed", set(), 0
    for attempt in range(8):
        (directory / "campaign.lock").unlink(missing_ok=True)
        with start("hunt", directory, *options, "--threads", 1) as process:
            # From the moment it takes the lock: while creating, recovering, searching or storing.
            wait_until((directory / "campaign.lock").exists)
            while attempt == 3 and not runs(directory) and process.poll() is None:
                time.sleep(0.02)
            time.sleep(0.3 * rng.random() ** 2)
            process.kill()
            process.communicate()
        if (directory / "campaign.sqlite").exists():
            # A copy is checked, so that the next hunt meets the log as the kill left it.
            copy = copied(directory, tmp_path / f"copy {process.pid}")
            assert verify_campaign(copy).faults == []
            assert seen <= set(exported(copy))
            seen = set(exported(copy))
            cut_short += is_unfinished(copy)
    assert cut_short > 1
    assert runs(directory)
    for name in ("killed", "whole"):
        run_hunt(tmp_path / name, **SMALL | {"moves": options[1]})
    assert exported(directory) == exported(tmp_path / "whole")


def test_a_full_disk(tmp_path, closed):
    if not can_unshare("-rm", "mount", "-t", "tmpfs", "none", tmp_path):
        pytest.skip("needs a mount namespace, for a small disk")
    run_hunt(tmp_path / "start", **SMALL, seconds=0)
    script = f"""
        mkdir disk && mount -t tmpfs -o size=240k none disk && cp -r start disk/c || exit 99
        {shlex.join([*COMMAND, "hunt", "disk/c", *OPTIONS])}; status=$?
        cp -r disk/c left; exit $status"""
    command = ["unshare", "-rm", "sh", "-c", script]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "disk is full; what was stored before is intact" in result.stderr
    assert campaign_status(tmp_path / "left").moves
    assert_recovers(tmp_path / "left", closed)


@pytest.mark.parametrize("kilobytes", [40, 150])
def test_a_file_that_cannot_grow(tmp_path, closed, kilobytes):
    limit = file_size_limit(kilobytes << 10)
    run_hunt(tmp_path, **SMALL, seconds=0)
    with start("hunt", tmp_path, *OPTIONS, preexec_fn=limit) as process:
        _, message = process.communicate()
    assert process.returncode == 1
    assert "what was stored before is intact" in message
    assert_recovers(tmp_path, closed)


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("no luck")])
def test_a_failing_task(run, tmp_path, closed, monkeypatch, error):
    calls, search = itertools.count(), Near.__call__

    def failing(*arguments):
        if next(calls) >= 3:
            raise error
        return search(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Near, "__call__", failing)
        result = run("hunt", tmp_path, "--seed", "-", *OPTIONS, stdin=lines(*SMALL["seeds"]))
    assert result.status == 1
    assert (str(error) or "memory") in result.err
    assert_recovers(tmp_path, closed)


PAGE = 4096
DAMAGE = {
    "cut in half": lambda data: data[: len(data) // 2],
    "no header": lambda data: bytes(100) + data[100:],
    "the puzzles' first page": lambda data: data[:PAGE] + b"\xff" * PAGE + data[2 * PAGE :],
    "a column's name": lambda data: data.replace(b"listed INTEGER", b"lifted INTEGER"),
    "a table's name": lambda data: data.replace(b"tablesizes", b"table\xffizes"),
    "the last page": lambda data: data[:-PAGE] + bytes(PAGE),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_named_and_never_written(run, campaign, damage):
    path = campaign / "campaign.sqlite"
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    before = snapshot(campaign)
    hunt, verdict = run("hunt", campaign, "--time", "1s"), run("verify", campaign)
    assert (hunt.status, verdict.status) == (2, 1)
    assert f"{path}: damaged" in hunt.err
    assert "damaged" in verdict.out
    assert snapshot(campaign) == before


def test_a_damaged_key_never_reaches_the_search(run, campaign):
    query(campaign, "UPDATE puzzles SET key = ? WHERE id = ?", b"\xff" * 41, FIRST_39)
    for command in (["hunt", "--moves", "39:1"], ["export"]):
        result = run(*command, campaign)
        assert result.status == 2
        assert "damaged" in result.err


@pytest.mark.parametrize(
    "change",
    [
        "sizes SET seeds = 'x'",
        "sizes SET stored = -1",
        "done SET stop = 1.5",
        "efforts SET move = CAST(move AS BLOB)",
        "efforts SET cpu_seconds = 'x'",
        "yields SET found_clues = found_clues - 20",
        "settings SET value = 'hi?h' WHERE name = 'goal'",
    ],
)
def test_an_impossible_counter_is_damage(run, campaign, change):
    query(campaign, f"UPDATE {change}")
    before = snapshot(campaign)
    for command in (["status"], ["hunt", "--time", "1s"]):
        result = run(*command, campaign)
        assert result.status == 2
        assert "campaign.sqlite: damaged" in result.err
    assert snapshot(campaign) == before


@pytest.mark.parametrize("name", ["moves", "min_clues"])
def test_a_damaged_setting_is_not_blamed_on_an_option(run, campaign, name):
    query(campaign, "UPDATE settings SET value = '3?' WHERE name = ?", name)
    assert "campaign.sqlite: damaged" in run("status", campaign).err
