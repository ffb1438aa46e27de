"""The real migration to version 4, on the campaigns that releases wrote."""

import lzma
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import cluehunt
from campaigns import SAMPLES, copied, exported, faults, key_of, query
from cluehunt import campaign_lists, campaign_status, run_hunt
from cluehunt.campaign import migrations
from cluehunt.campaign.directory import read, writing
from helpers import SEEDS, snapshot
from posix_tools import KILLED_ITSELF
from scripted_rater import command, score_of
from stored_samples import unpacked

OLD_SAMPLES = sorted(SAMPLES.glob("[123]/*/"))
LATEST = migrations.latest_version()
SECRET = b"hunter2"

# Migrates a campaign, and dies as SQLite begins the statement with the given number. The cache is
# tiny, so that the pages which have changed by then are in the log and not only in memory.
KILLED_MIGRATION = """
import itertools, os, sqlite3, sys
from pathlib import Path
from cluehunt.campaign import connection, migrations

def migrate(database, directory, real=migrations.migrate, numbers=itertools.count(1)):
    database.execute("PRAGMA cache_size = 1")
    last = int(sys.argv[2])
    database.set_trace_callback(
        lambda sql: sql.startswith("--") or next(numbers) != last or os.kill(os.getpid(), 9)
    )
    real(database, directory)
    print(next(numbers) - 1)
    sys.exit()

migrations.migrate = migrate
connection.connect_writer(Path(sys.argv[1]), 1 << 20)"""


def migrated(directory):
    with writing(directory, lambda *_: None):
        return directory


def every_table(directory):
    """All the rows of the latest tables, as a reader sees them."""
    tables = migrations.layout_at(migrations.latest_version())

    def rows(store):
        return {name: sorted(map(repr, store.sql(f"SELECT * FROM {name}"))) for name in tables}

    return read(directory, rows)


def version(directory):
    return query(directory, "PRAGMA user_version")[0][0]


@pytest.mark.parametrize("sample", OLD_SAMPLES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_reader_sees_exactly_what_the_migration_stores(sample, tmp_path):
    directory = unpacked(sample, tmp_path / "old")
    seen, status = every_table(directory), campaign_status(directory)
    assert every_table(migrated(directory)) == seen
    assert (campaign_status(directory), faults(directory)) == (status, [])
    assert version(directory) == LATEST
    assert set(cluehunt.export_finds(directory, found=True)["finder"]) == {"old"}


@pytest.mark.parametrize("name", ["1/killed", "3/walking", "3/outside-rated"])
def test_a_kill_during_the_migration_loses_nothing(name, tmp_path):
    def migrate_until(statement):
        directory = unpacked(SAMPLES / name, tmp_path / str(statement) / "old")
        words = [sys.executable, "-c", KILLED_MIGRATION, directory, str(statement)]
        return directory, subprocess.run(words, capture_output=True, text=True)

    whole, result = migrate_until(0)
    expected, statements, versions = every_table(whole), int(result.stdout), set()
    for statement in {*range(3, statements, statements // 5), statements - 1, statements}:
        directory, result = migrate_until(statement)
        assert result.returncode == KILLED_ITSELF
        assert every_table(directory) == expected
        versions.add(version(copied(directory, tmp_path / f"copy {statement}")))
        assert (every_table(migrated(directory)), faults(directory)) == (expected, [])
    assert int(name[0]) in versions <= {int(name[0]), LATEST}


def test_the_old_lists_become_one_of_each_kind_and_can_be_removed(tmp_path, run):
    walking, merged = (unpacked(SAMPLES / f"3/{n}", tmp_path / n) for n in ("walking", "merged"))
    assert run("lists", walking).out == "old-seeds\tseed\t3\nold-known\tknown\t11\n"
    assert run("lists", merged).out == "old-seeds\tseed\t12\nold-searched\tsearched\t10\n"
    assert len(exported(walking, found=True)) - len(exported(walking, new=True)) == 6
    campaign_lists(walking, remove="old-known")
    assert exported(walking, new=True) == exported(walking, found=True)
    waiting = campaign_status(merged).queues["39:twins"]
    campaign_lists(merged, remove="old-searched")
    assert campaign_status(merged).queues["39:twins"] == waiting + 10
    assert (campaign_status(walking).lists, faults(walking), faults(merged)) == ([], [], [])


def test_finds_that_an_old_merge_made_into_seeds_are_found_again(tmp_path):
    table = cluehunt.export_finds(unpacked(SAMPLES / "3/merged", tmp_path / "old"), found=True)
    assert table["standing"].count("seed") == 2


def test_a_rater_s_command_is_hidden_from_readers_and_erased_by_the_migration(tmp_path):
    directory = unpacked(SAMPLES / "3/outside-rated", tmp_path / "old")
    with closing(sqlite3.connect(directory / "campaign.sqlite")) as connection, connection:
        # A long command that was given before leaves its copies in free pages.
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute("INSERT INTO settings VALUES ('before', ?)", (SECRET * 30_000,))
        connection.execute("DELETE FROM settings WHERE name = 'before'")
    assert (directory / "campaign.sqlite").read_bytes().count(SECRET) > 20_000
    assert SECRET.decode() not in repr(every_table(directory))
    run_hunt(directory, rater=command("serate"), seconds=0)
    assert not any(SECRET in data for data in snapshot(directory).values())


def test_stored_failure_codes_become_unrated(tmp_path):
    stored = lzma.decompress((SAMPLES / "failure-codes.sqlite.xz").read_bytes())
    (tmp_path / "campaign.sqlite").write_bytes(stored)
    [(codes,)] = query(tmp_path, "SELECT count(*) FROM families WHERE score = 0")
    for _ in ("as it was stored", "migrated"):
        table = cluehunt.export_finds(tmp_path)
        expected = [score / 10 if score % 4 else None for score in map(score_of, table["puzzle"])]
        assert (table["rating"], faults(tmp_path)) == (expected, [])
        assert campaign_status(tmp_path).unrated == codes > 0
        migrated(tmp_path)
    assert query(tmp_path, "SELECT DISTINCT program FROM outside_ratings") == [("skfr",)]


def test_the_false_records_of_a_script_round_serate_are_withdrawn(tmp_path, run):
    directory = unpacked(SAMPLES / "3/outside-rated", tmp_path / "old")
    before, records = campaign_status(directory), directory / "records.txt"
    query(directory, "UPDATE families SET score = 20.0 WHERE score = 12.0")
    records.write_text(records.read_text().replace("\t12.0", "\t20.0"))
    assert campaign_status(directory).unrated == before.unrated + before.scores[0].stored
    assert "beyond the public records" not in run("report", directory).out
    result = run("hunt", directory, "--rater", command("serate"), "--time=0")
    assert "records.txt" not in result.err
    assert {line[0] for line in records.read_text().splitlines()} == {"#"}
    assert records.read_text().count("Withdrawn") == before.scores[0].new


def test_the_expansions_that_an_old_hunt_passed_over_are_counted(tmp_path):
    directory = unpacked(SAMPLES / "3/hard-depth-3", tmp_path / "old")
    assert campaign_status(directory).passed_over == {}
    [(start,), *_] = query(directory, "SELECT start FROM done WHERE move = 'expand'")
    large = key_of(str(cluehunt.Puzzle(SEEDS[0]).solve()))
    query(directory, "UPDATE families SET key = ? WHERE id = ?", large, start)
    assert campaign_status(directory).passed_over == {"expand": 1}
    assert run_hunt(directory, moves="expand").ending == "unfinished"
