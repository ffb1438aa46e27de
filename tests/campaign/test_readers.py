"""A reader makes no file, holds no hunt up, and is not misled by one."""

import gzip
import os
import shlex
import sqlite3
import subprocess
from contextlib import closing

import pytest

import cluehunt
from campaigns import SAMPLES, SMALL, can_unshare, copied, exported, query
from cluehunt import campaign_status, run_hunt, verify_campaign
from cluehunt.campaign import log, selection
from cluehunt.campaign.connection import log_bytes
from cluehunt.campaign.directory import read, writing
from cluehunt.core.batch import to_strings
from cluehunt.results import export
from cluehunt.sets.spill import SpillArea
from helpers import COMMAND, SEEDS, as_ordinary_user, set_lines, snapshot, start
from posix_tools import file_size_limit


@pytest.fixture
def crashed(campaign, tmp_path):
    """A campaign whose last commit, which adds seeds, is only in its log."""
    with writing(campaign, lambda store, _: store.add_seeds(cluehunt.canon(SEEDS))):
        copy = copied(campaign, tmp_path / "crashed")
    assert log_bytes(copy)
    return copy


def test_a_reader_makes_no_file_even_while_it_reads(campaign):
    before = snapshot(campaign)
    assert read(campaign, lambda store: store.sizes() and snapshot(campaign)) == before


def test_a_hunt_clears_the_log_files_that_another_account_left(campaign):
    for suffix in ("-wal", "-shm"):
        (campaign / f"campaign.sqlite{suffix}").touch(0o444)
    command = [*as_ordinary_user(), *COMMAND, "hunt", campaign, "--time", "0"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_file_that_changes_under_a_reader_is_not_called_damaged(campaign):
    hunts = [{"seeds": SEEDS, "seconds": 0}]

    def check(store):
        if hunts:
            run_hunt(campaign, **hunts.pop())
        return store.sql("PRAGMA integrity_check").fetchall(), store.sizes()[39].stored

    assert read(campaign, check) == ([("ok",)], len(exported(campaign, clues=39)))


@pytest.mark.parametrize("kind", ["campaign", "crashed"])
def test_finds_can_be_rescued_when_no_file_can_grow(request, kind, tmp_path):
    directory = request.getfixturevalue(kind)
    expected = set_lines(exported(copied(directory, tmp_path / "copy")))

    limit = file_size_limit(0)
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    for command in ("status", "export"):
        with start(command, directory, preexec_fn=limit, env=env) as process:
            printed, message = process.communicate()
        assert (process.returncode, message) == (0, "")
    assert printed == expected


def test_finds_can_be_rescued_from_a_full_disk(campaign, crashed, tmp_path):
    if not can_unshare("-rm", "mount", "-t", "tmpfs", "none", tmp_path):
        pytest.skip("needs a mount namespace, for a small disk")
    script = f"""
        mkdir disk && mount -t tmpfs -o size=2m none disk && cp -r campaign crashed disk || exit 99
        cat /dev/zero > disk/filling
        for name in campaign crashed; do {shlex.join(COMMAND)} export disk/$name --count; done"""
    command = ["unshare", "-rm", "sh", "-c", script]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == [str(len(exported(one))) for one in (campaign, crashed)]


@pytest.mark.parametrize("few_rows", [0, 1 << 20])
@pytest.mark.parametrize("clues", [None, [38], [39, 38]])
def test_an_export_holds_no_transaction_between_its_pages(campaign, monkeypatch, few_rows, clues):
    expected = exported(campaign, clues=clues)
    monkeypatch.setattr(selection, "_PAGE_ROWS", 7)
    monkeypatch.setattr(selection, "_FEW_ROWS", few_rows)
    with writing(campaign, lambda store, _: store.remember("note", "x")) as store:
        pages = export.export_batches(campaign, selection.Selection(clues), SpillArea.of(None))
        first = next(pages)
        store.empty_log()
        assert log_bytes(campaign) == 0
        assert [one for page in (first, *pages) for one in to_strings(page)] == expected


def test_a_hunt_warns_when_another_program_makes_its_log_grow(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(log, "_WORRYING_LOG_BYTES", 1 << 16)
    run_hunt(tmp_path, **SMALL, seconds=0)
    with closing(sqlite3.connect(tmp_path / "campaign.sqlite")) as other:
        other.execute("BEGIN").execute("SELECT 1 FROM sizes")
        run_hunt(tmp_path, **SMALL)
    assert "keeps a query on it open" in caplog.text


def test_only_the_file_is_passed_to_sqlite_by_position(tmp_path, monkeypatch):
    """Python 3.15 takes nothing else so."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name, **options: connect(name, **options))
    run_hunt(tmp_path, seconds=0)
    assert campaign_status(tmp_path).counts == {39: 175}


def test_a_campaign_that_stored_a_numpy_number_opens_whole_and_resumes(tmp_path):
    stored = gzip.decompress((SAMPLES / "numpy-min-clues.sqlite.gz").read_bytes())
    (tmp_path / "campaign.sqlite").write_bytes(stored)
    status = campaign_status(tmp_path)
    assert (status.counts, status.min_clues, status.queues) == ({39: 3, 38: 2}, 38, {"39:2": 0})
    assert (len(exported(tmp_path)), verify_campaign(tmp_path).faults) == (5, [])
    assert (tmp_path / "campaign.sqlite").read_bytes() == stored
    result = run_hunt(tmp_path, moves="39:2,38:1", min_clues=38)
    assert (result.ending, result.status.moves["39:2"].runs) == ("closed", result.status.counts[39])
    assert query(tmp_path, "SELECT DISTINCT min_clues FROM done") == [(38,)]
    assert verify_campaign(tmp_path).faults == []
