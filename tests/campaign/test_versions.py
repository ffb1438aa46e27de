"""Campaigns of each version of the schema, as a release stored them. Never make one again."""

import sqlite3
from contextlib import closing

import pytest

from campaigns import SAMPLES, exported, query
from cluehunt import Puzzle, as_batch, as_strings, expand
from cluehunt.core.batch import unpack
from helpers import forms, snapshot
from stored_samples import expected, read_campaign, resume_campaign, summary, unpacked

every_sample = pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("*/*/")), ids=lambda path: f"{path.parent.name}-{path.name}"
)
LOG = "campaign.sqlite-wal"


def version(directory):
    return query(directory, "PRAGMA user_version")[0][0]


def dump(directory):
    with closing(sqlite3.connect(directory / "campaign.sqlite")) as connection:
        return list(connection.iterdump())


def as_if_lists_matched_no_expansions(directory, resumed):
    """Checks which finds are known by their expansions, and counts them as version 3 did."""
    listed = [str(Puzzle(unpack(key))) for (key,) in query(directory, "SELECT key FROM known")]
    new = [one for one in exported(directory, found=True) if one not in listed]
    expansions = set(forms(as_strings(expand(listed))))
    assert exported(directory, new=True) == [
        one for one in new if str(Puzzle(one).expand().canon()) not in expansions
    ]
    counts, seeds, *_ = resumed["counts"]
    sizes = {clues: sum(one.count(".") == 81 - int(clues) for one in new) for clues in counts}
    known = {clues: counts[clues] - seeds[clues] - sizes[clues] for clues in counts}
    return {"new": summary(as_batch(new)), "counts": [counts, seeds, known, sizes]}


def test_every_version_has_a_sample(closed):
    sampled = {int(path.parent.name) for path in SAMPLES.glob("*/*/")}
    assert sampled == set(range(1, version(closed) + 1))


@every_sample
def test_an_old_campaign_opens_whole_and_is_left_as_it_was(sample, tmp_path):
    directory = unpacked(sample, tmp_path / "read")
    before, then = snapshot(directory), expected(sample)["stored"]
    now = read_campaign(directory)
    now["status"] = {name: now["status"][name] for name in then["status"]}  # It may gain fields.
    for status in (now["status"], then["status"]):
        for one in status.get("coverage", {}).values():
            if one["untimed"]:  # Older releases left those moves out of the estimate.
                del one["cpu_seconds"]
    assert {name: now[name] for name in then} == then
    if directory / LOG not in before:  # SQLite may move a log's commits into the main file.
        assert snapshot(directory) == before
    assert dump(directory) == dump(unpacked(sample, tmp_path / "unread"))
    assert version(directory) == int(sample.parent.name)


@every_sample
def test_an_old_campaign_resumes_to_the_same_closure(sample, tmp_path, closed):
    directory, then = unpacked(sample, tmp_path / "campaign"), expected(sample)
    assert any(then["stored"]["status"]["queues"].values()), "the sample has no work left"
    now = resume_campaign(directory, then["options"])
    if then["stored"]["status"]["goal"] == "hard" and int(sample.parent.name) < 4:
        now |= as_if_lists_matched_no_expansions(directory, now)
    assert now == then["resumed"]
    assert version(directory) == version(closed)


def test_the_killed_campaign_has_commits_that_are_only_in_its_log(tmp_path):
    whole, bare = (unpacked(SAMPLES / "1/killed", tmp_path / name) for name in ("whole", "bare"))
    (bare / LOG).unlink()
    for table in ("puzzles", "done"):
        sql = f"SELECT count(*) FROM {table}"
        assert [(0,)] < query(bare, sql) < query(whole, sql)
