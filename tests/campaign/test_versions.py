"""Campaigns of each version of the schema, as a release stored them. Never make one again."""

import sqlite3
from contextlib import closing

import pytest

from campaigns import SAMPLES, query
from helpers import snapshot
from stored_samples import expected, read_campaign, resume_campaign, unpacked

every_sample = pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("*/*/")), ids=lambda path: f"{path.parent.name}-{path.name}"
)
LOG = "campaign.sqlite-wal"


def version(directory):
    return query(directory, "PRAGMA user_version")[0][0]


def dump(directory):
    with closing(sqlite3.connect(directory / "campaign.sqlite")) as connection:
        return list(connection.iterdump())


def test_every_version_has_a_sample(closed):
    sampled = {int(path.parent.name) for path in SAMPLES.glob("*/*/")}
    assert sampled == set(range(1, version(closed) + 1))


@every_sample
def test_an_old_campaign_opens_whole_and_is_left_as_it_was(sample, tmp_path):
    directory = unpacked(sample, tmp_path / "read")
    before, then = snapshot(directory), expected(sample)["stored"]
    now = read_campaign(directory)
    now["status"] = {name: now["status"][name] for name in then["status"]}  # It may gain fields.
    assert {name: now[name] for name in then} == then
    if directory / LOG not in before:  # SQLite may move a log's commits into the main file.
        assert snapshot(directory) == before
    assert dump(directory) == dump(unpacked(sample, tmp_path / "unread"))
    assert version(directory) == int(sample.parent.name)


@every_sample
def test_an_old_campaign_resumes_to_the_same_closure(sample, tmp_path, closed):
    directory, then = unpacked(sample, tmp_path / "campaign"), expected(sample)
    assert any(then["stored"]["status"]["queues"].values()), "the sample has no work left"
    assert resume_campaign(directory, then["options"]) == then["resumed"]
    assert version(directory) == version(closed)


def test_the_killed_campaign_has_commits_that_are_only_in_its_log(tmp_path):
    whole, bare = (unpacked(SAMPLES / "1/killed", tmp_path / name) for name in ("whole", "bare"))
    (bare / LOG).unlink()
    for table in ("puzzles", "done"):
        sql = f"SELECT count(*) FROM {table}"
        assert [(0,)] < query(bare, sql) < query(whole, sql)
