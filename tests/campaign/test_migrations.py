"""Opening an older campaign, with two versions made up to stand for those of later releases."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from campaigns import SMALL, can_unshare, exported, query
from cluehunt import CampaignError, campaign_status, run_hunt, verify_campaign
from cluehunt.campaign import migrations
from cluehunt.campaign.directory import read
from cluehunt.campaign.versions.change import Change
from cluehunt.results import verify
from helpers import snapshot

TODAY = migrations.latest_version()


def add_notes(old):
    return Change(["CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)"])


def add_stars(old):
    stars = "ALTER TABLE puzzles ADD COLUMN stars INTEGER NOT NULL DEFAULT 3"
    return Change([stars, "ALTER TABLE notes ADD COLUMN author TEXT"])


@pytest.fixture
def release(monkeypatch):
    """Makes this cluehunt a later one, which has those versions too."""
    released = migrations.VERSIONS
    monkeypatch.setattr(verify, "SAMPLE", 2)
    return lambda *later: monkeypatch.setattr(migrations, "VERSIONS", [*released, *later])


@pytest.fixture
def old(tmp_path):
    """A campaign of today's version, with work done and work left."""
    run_hunt(tmp_path / "old", **SMALL | {"seeds": SMALL["seeds"][:2], "moves": "twins"})
    return tmp_path / "old"


def version(directory):
    return query(directory, "PRAGMA user_version")[0][0]


def tables(directory):
    return query(directory, "SELECT sql FROM sqlite_master ORDER BY name")


def as_read(directory, sql):
    return read(directory, lambda store: store.sql(sql).fetchall())


def run_later_release(code):
    """A command that runs `code` in a process of its own, which can import this module."""
    paths = [str(Path(__file__).parent), str(Path(__file__).parents[1])]
    start = f"import os, sys; sys.path[:0] = {paths}; from test_migrations import *"
    return [sys.executable, "-c", f"{start}\n{code}"]


def test_a_reader_sees_the_latest_tables_and_changes_nothing(old, release):
    status, puzzles, before = campaign_status(old), exported(old), snapshot(old)
    release(add_notes, add_stars)
    assert (campaign_status(old), exported(old)) == (status, puzzles)
    assert verify_campaign(old).faults == []
    assert as_read(old, "SELECT id, text, author FROM notes") == []
    assert as_read(old, "SELECT sum(stars) FROM puzzles") == [(3 * len(puzzles),)]
    assert snapshot(old) == before


def test_a_reader_needs_no_disk_that_it_can_write(old):
    if not can_unshare("-rm", "mount", "--bind", "-o", "ro", old, old):
        pytest.skip("needs a mount namespace, for a read-only disk")
    python = run_later_release(f"""
migrations.VERSIONS += [add_notes, add_stars]
assert not os.access({str(old)!r}, os.W_OK)
print(*as_read(Path({str(old)!r}), "SELECT sum(stars) FROM puzzles")[0])""")
    script = (
        f"{shlex.join(['mount', '--bind', '-o', 'ro', str(old), str(old)])} && {shlex.join(python)}"
    )
    result = subprocess.run(["unshare", "-rm", "sh", "-c", script], capture_output=True, text=True)
    assert result.stdout == f"{3 * len(exported(old))}\n", result.stderr


def test_a_hunt_migrates_to_the_tables_of_a_new_campaign_and_goes_on(
    old, closed, release, tmp_path
):
    closure = exported(closed)
    release(add_notes)
    run_hunt(old, seconds=0)
    assert version(old) == TODAY + 1
    release(add_notes, add_stars)
    run_hunt(old, **SMALL)
    run_hunt(tmp_path / "new", seconds=0)
    assert (version(old), tables(old)) == (TODAY + 2, tables(tmp_path / "new"))
    assert exported(old) == closure


def test_a_reader_starts_again_if_a_hunt_migrates_under_it(old, release):
    puzzles, hunts = len(exported(old)), [SMALL | {"moves": "twins"}]
    release(add_notes, add_stars)

    def count(store):
        if hunts:
            run_hunt(old, **hunts.pop())
        return store.sql("SELECT count(stars) FROM puzzles").fetchone()[0]

    assert read(old, count) == len(exported(old)) > puzzles


def test_an_earlier_release_says_to_upgrade(old, release):
    release(add_notes)
    run_hunt(old, seconds=0)
    release()
    with pytest.raises(CampaignError, match=f"version {TODAY + 1}.*upgrade cluehunt"):
        campaign_status(old)


@pytest.mark.parametrize("claimed", [0, TODAY + 1])
def test_a_version_that_the_tables_do_not_bear_out_is_damage(old, release, claimed):
    release(add_notes)
    query(old, f"PRAGMA user_version = {claimed}")
    with pytest.raises(CampaignError, match="damaged"):
        campaign_status(old)
