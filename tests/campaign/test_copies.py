"""Copies and backups of a campaign whose hunt was killed."""

import re
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from campaigns import SAMPLES, can_unshare, copied, exported, faults, query, runs
from cluehunt import campaign_status, merge_campaigns, run_hunt
from cluehunt.results import verify
from helpers import COMMAND, SEEDS, snapshot, start, wait_until
from stored_samples import unpacked

FILE = "campaign.sqlite"


@contextmanager
def hunting(directory):
    """A hunt that has found something, and that is killed at the end of the block."""
    before = runs(directory)
    with start("hunt", directory, "--threads", 1) as process:
        try:
            wait_until(lambda: runs(directory) > before and exported(directory, new=True))
            wait_until((directory / f"{FILE}-marker").exists)
            yield
        finally:
            process.kill()
            process.communicate()


def file_alone(directory, copy):
    copy.mkdir(exist_ok=True)
    shutil.copyfile(directory / FILE, copy / FILE)
    return copy


def test_the_file_alone_lacks_only_the_last_seconds_and_says_so(run, tmp_path, monkeypatch):
    monkeypatch.setattr(verify, "SAMPLE", 1)
    directory, marker = tmp_path / "c", tmp_path / "c" / f"{FILE}-marker"
    run_hunt(directory, seeds=SEEDS[:5], seconds=0)
    with hunting(directory):
        early, markers = set(exported(directory)), set()
        wait_until(lambda: markers.add(marker.read_text()) or len(markers - {""}) > 2)
    assert "did not end" not in run("status", directory).err
    copy = file_alone(directory, tmp_path / "copy")
    assert early <= set(exported(copy))
    verdict = run("verify", copy)
    assert (verdict.status, "Sound." in verdict.out) == (0, False)
    assert "its last hunt did not end" in verdict.out
    for words in (["status", copy], ["export", copy], ["merge", tmp_path / "new", copy]):
        assert f"{copy}: its last hunt did not end" in run(*words).err
    assert "did not end" in run("hunt", copy, "--time", 0).err
    assert "did not end" not in run("hunt", copy, "--time", 0).err
    assert "did not end" not in run("hunt", directory, "--time", 0).err
    assert not marker.exists()


def test_a_hunt_resumes_while_a_reader_has_the_marker_open(tmp_path):
    """Windows does not remove a file that is open."""
    run_hunt(tmp_path, seeds=SEEDS[:5], seconds=0)
    with hunting(tmp_path):
        pass
    marker, before = tmp_path / f"{FILE}-marker", exported(tmp_path)
    with marker.open("rb"):
        run_hunt(tmp_path, seconds=0)
    assert exported(tmp_path) == before
    assert not marker.exists() or marker.read_bytes() == b""


def vacuum_into(directory, backup):
    if sqlite3.sqlite_version_info < (3, 27):
        pytest.skip("needs VACUUM INTO")
    backup.mkdir()
    query(directory, "VACUUM INTO ?", str(backup / FILE))


def merge_into(directory, backup):
    merge_campaigns(backup, directory)


@pytest.mark.parametrize("back_up", [vacuum_into, merge_into, file_alone])
@pytest.mark.parametrize("is_same_run", [False, True])
def test_a_backup_is_never_read_or_written_with_another_copy_s_log(
    run, tmp_path, back_up, is_same_run
):
    directory, backup = tmp_path / "c", tmp_path / "backup"
    run_hunt(directory, seeds=SEEDS[:5], seconds=0)
    back_up(directory, backup)
    with hunting(directory):
        if is_same_run and back_up is not file_alone:
            back_up(directory, backup := tmp_path / "later backup")
    file_alone(backup, directory)
    before = snapshot(directory)
    for words in (["status"], ["hunt", "--time", 0], ["export"]):
        result = run(*words, directory)
        assert (result.status, "belongs to another copy" in result.err) == (2, True)
    assert snapshot(directory) == before
    restored = file_alone(directory, tmp_path / "restored")
    assert (exported(restored), faults(restored)) == (exported(backup), [])


def test_the_recipe_for_a_backup_keeps_everything_of_a_running_hunt(run, tmp_path):
    page = (Path(__file__).parents[2] / "docs/guides/first-hunt.md").read_text("utf-8")
    [recipe] = re.findall(r"^cluehunt (merge backup mine.*)", page, re.MULTILINE)
    directory, copy = tmp_path / "c", tmp_path / "copy"
    run_hunt(directory, seeds=SEEDS[:5], searched={"twins": SEEDS[:2]}, seconds=0)
    with hunting(directory):
        before = set(exported(directory, new=True))
        assert (
            run(*({"backup": copy, "mine": directory}.get(w, w) for w in recipe.split())).status
            == 0
        )
    assert before <= set(exported(copy, new=True))
    assert campaign_status(copy).lists == campaign_status(directory).lists


@pytest.fixture
def without_index(tmp_path):
    """A killed campaign that has its log but not the log's index, and its puzzles."""
    whole = unpacked(SAMPLES / "3/killed", tmp_path / "whole")
    (copied(whole, tmp_path / "copy") / f"{FILE}-shm").unlink()
    return tmp_path / "copy", exported(whole)


def test_a_reader_makes_no_index_for_a_log_that_lacks_one(without_index):
    directory, puzzles = without_index
    before = snapshot(directory)
    assert (exported(directory), faults(directory)) == (puzzles, [])
    assert snapshot(directory) == before


def test_such_a_log_can_be_read_on_a_read_only_disk(without_index):
    directory, puzzles = without_index
    mount = ["mount", "--bind", "-o", "ro", str(directory), str(directory)]
    if not can_unshare("-rm", *mount):
        pytest.skip("needs a mount namespace, for a read-only disk")
    script = f"{shlex.join(mount)} && {shlex.join([*COMMAND, 'export', str(directory), '--bare'])}"
    result = subprocess.run(["unshare", "-rm", "sh", "-c", script], capture_output=True, text=True)
    assert result.stdout.split() == puzzles, result.stderr
