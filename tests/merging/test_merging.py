import shlex
import subprocess
import sys

import pytest

import cluehunt
import reference
from campaigns import (
    FIRST_38,
    SAMPLES,
    SMALL,
    can_unshare,
    copied,
    exported,
    faults,
    key_of,
    query,
    runs,
)
from cluehunt import (
    campaign_lists,
    campaign_status,
    merge_campaigns,
    run_hunt,
    trace_puzzle,
    verify_campaign,
)
from helpers import COMMAND, FORTIES, HARD, SEEDS, SPARSE, forms, puzzle_of, snapshot
from posix_tools import KILLED_ITSELF
from scripted_rater import command
from stored_samples import unpacked
from walking import walk

HUNTS = {
    "high": SMALL,
    "low": {"goal": "low", "seeds": [SPARSE, puzzle_of(20), puzzle_of(21)], "moves": "1x,twins"},
    "hard": {"goal": "hard", "seeds": [HARD[9], HARD[3]], "moves": "expand,twins"},
    "outside": {"goal": "hard", "seeds": HARD[9], "moves": "expand,twins", "rater": command("shc")},
}
WALKED_SEEDS = """SELECT key FROM puzzles JOIN done ON id >= start AND id < stop
    WHERE done.move = 'walk' AND standing = 2"""


def state(directory):
    """What must not depend on the order of merging."""
    status = campaign_status(directory)
    work = {name: move.runs for name, move in status.moves.items()}
    # Lists that share a name are numbered in the order in which they come.
    lists = sorted(
        (one.name.partition("#")[0], one.puzzles, one.searched or "") for one in status.lists
    )
    counts = status.counts, status.seeds, status.known, status.scores, status.grids, lists
    return exported(directory), exported(directory, new=True), work, counts


@pytest.mark.parametrize("name", HUNTS)
def test_two_shards_reach_the_closure_and_do_no_work_twice(tmp_path, name):
    plain, a, b = (tmp_path / part for part in ("plain", "a", "b"))
    assert run_hunt(plain, **HUNTS[name]).ending == "closed"
    worked, endings = {a: 0, b: 0}, None
    while endings != ["closed", "closed"]:
        endings = []
        for number, directory in enumerate((a, b), 1):
            before = runs(directory)
            endings.append(run_hunt(directory, **HUNTS[name], shard=(number, 2)).ending)
            worked[directory] += runs(directory) - before
        assert set(endings) <= {"closed", "shard"}
        merge_campaigns(a, b)
        merge_campaigns(b, a)
    assert state(a) == state(b) == state(plain)
    assert sum(worked.values()) == runs(plain) > max(worked.values())
    assert faults(a) == faults(b) == []
    assert all(trace_puzzle(b, puzzle)[0].move is None for puzzle in exported(b))


@pytest.fixture
def others(tmp_path, closed):
    """Three that overlap. One has for a seed what another has found, and one knows some finds."""
    finds, second, third = exported(closed, new=True), tmp_path / "second", tmp_path / "third"
    run_hunt(second, seeds=[*SEEDS[8:16], finds[0]], moves="39:2", min_clues=37)
    run_hunt(
        third, seeds=SEEDS[14:18], known=finds[1:4], searched={"twins": SEEDS[:20]}, moves="39:1"
    )
    return [closed, second, third]


def test_the_order_and_a_second_merge_change_nothing(others, tmp_path, run):
    before = [snapshot(other) for other in others]
    forth, back = tmp_path / "forth", tmp_path / "back"
    assert "Merged. Added: 39s: " in run("merge", forth, *others).err
    for other in reversed(others):
        merge_campaigns(back, other)
    assert merge_campaigns(back, [forth, *others]).added == {}
    assert state(forth) == state(back)
    assert (
        query(forth, "SELECT count(*), sum(stop - start) FROM done")[0][1]
        == query(back, "SELECT count(*), sum(stop - start) FROM done")[0][1]
    )
    assert exported(forth) == sorted({puzzle for other in others for puzzle in exported(other)})
    assert set(exported(others[0], new=True)[:4]).isdisjoint(exported(forth, new=True))
    assert verify_campaign(forth).faults == []
    assert [snapshot(other) for other in others] == before


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*/*/")), ids=lambda path: path.name)
def test_a_campaign_of_any_version_is_taken_whole(sample, tmp_path):
    old, new = unpacked(sample, tmp_path / "old"), tmp_path / "new"
    before = exported(old), exported(old, found=True)
    merge_campaigns(new, old, trust=True)
    merge_campaigns(old, new)  # This matches an old hard campaign's lists by their expansions.
    assert (exported(new), exported(new, found=True)) == before
    assert (exported(new), exported(new, new=True)) == (exported(old), exported(old, new=True))
    assert exported(new, found=True) == exported(old, found=True)
    assert campaign_lists(new) == campaign_lists(old)
    assert exported(new, multi=True) == exported(old, multi=True)
    assert all(trace_puzzle(new, one) == trace_puzzle(old, one) for one in exported(old)[::7])
    assert campaign_status(new).queues == campaign_status(old).queues
    assert faults(new) == []


def test_sharded_walks_merge_with_their_multis(tmp_path):
    for number in (1, 2):
        run_hunt(tmp_path / str(number), moves="walk", shard=f"{number}/2", until=38, seconds=120)
    first, second = (
        query(
            tmp_path / name,
            WALKED_SEEDS,
        )
        for name in "12"
    )
    assert first
    assert second
    assert set(first).isdisjoint(second)
    expected = set(exported(tmp_path / "1")) | set(exported(tmp_path / "2"))
    merge_campaigns(tmp_path / "1", tmp_path / "2")
    assert (set(exported(tmp_path / "1")), faults(tmp_path / "1")) == (expected, [])
    assert run_hunt(tmp_path / "1", moves="walk", seconds=0.5).ending == "time"


@pytest.mark.parametrize("when", ["match_ids", "add_puzzles", "count_again"])
def test_a_kill_changes_nothing(others, campaign, when):
    code = f"""
import os, sys, cluehunt, cluehunt.merging.puzzles as stage
calls, real = iter([False, True]), stage.{when}
stage.{when} = lambda store: os.kill(os.getpid(), 9) if next(calls) else real(store)
cluehunt.merge_campaigns(*sys.argv[1:])"""
    before = state(campaign)
    assert (
        subprocess.run([sys.executable, "-c", code, campaign, *others[1:]]).returncode
        == KILLED_ITSELF
    )
    assert state(campaign) == before
    assert merge_campaigns(campaign, others[1:]).added


def test_a_puzzle_that_is_not_minimal_or_not_canonical_stops_all_of_it(others, tmp_path, run, rng):
    ours, bad = copied(others[2], tmp_path / "ours"), copied(others[0], tmp_path / "bad")
    [(id_,)] = query(bad, "SELECT min(id) FROM puzzles WHERE clues = 38 AND standing = 0")
    before, subset = state(ours), reference.without(SEEDS[0], reference.clue_cells(SEEDS[0])[:1])
    morph = reference.random_morph(exported(bad, clues=38, new=True)[0], rng)
    for puzzle, cause in ((forms([subset])[0], "is not minimal"), (morph, "is not canonical")):
        query(bad, "UPDATE puzzles SET key = ? WHERE id = ?", key_of(puzzle), id_)
        result = run("merge", ours, others[1], bad)
        assert result.status == 2
        assert f"{bad}: the puzzle {puzzle} {cause}; nothing was merged" in result.err
    query(bad, "DELETE FROM puzzles WHERE id = ?", FIRST_38)
    assert "damaged" in run("merge", ours, bad).err
    assert state(ours) == before


def test_a_false_multi_is_not_called_a_puzzle_that_is_not_minimal(tmp_path, run):
    walk(bad := tmp_path / "bad", 2000)
    minimal = exported(bad, clues=38)[0]
    [(id_,)] = query(bad, "SELECT max(id) FROM multis WHERE clues = 38")
    query(bad, "UPDATE multis SET key = ? WHERE id = ?", key_of(minimal), id_)
    result = run("merge", tmp_path / "new", bad)
    assert result.status == 2
    assert f"the puzzle {minimal} is stored as a multi, and is not one" in result.err


def test_a_false_score_is_refused(tmp_path, run):
    run_hunt(tmp_path / "bad", **HUNTS["hard"], seconds=0)
    query(tmp_path / "bad", "UPDATE families SET score = 303")
    assert "is wrong; nothing was merged" in run("merge", tmp_path / "new", tmp_path / "bad").err
    assert not (tmp_path / "new/campaign.sqlite").exists()


def test_a_score_that_only_the_other_has_is_taken(tmp_path):
    run_hunt(tmp_path / "a", **HUNTS["outside"], seconds=0)
    run_hunt(tmp_path / "b", **HUNTS["outside"])
    merge_campaigns(tmp_path / "a", tmp_path / "b")
    assert (campaign_status(tmp_path / "a").unrated, state(tmp_path / "a")) == (
        0,
        state(tmp_path / "b"),
    )


def test_a_40_that_comes_with_a_merge_is_written_down(tmp_path):
    run_hunt(tmp_path / "theirs", seeds=FORTIES[:1], moves="40:1")
    merge_campaigns(tmp_path / "ours", tmp_path / "theirs")
    note, line = (tmp_path / "ours/records.txt").read_text().splitlines()
    assert ("merged from 'theirs'" in note, line) == (True, f"{forms(FORTIES[1:])[0]}\t40")


@pytest.mark.parametrize("is_new", [True, False])
def test_a_record_is_saved_before_the_commit_and_the_merge_can_be_repeated(tmp_path, is_new):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    run_hunt(theirs, seeds=FORTIES[:1], moves="40:1")
    if not is_new:
        run_hunt(ours, seeds=SEEDS[:1], seconds=0)
    code = """
import os, sys, cluehunt, cluehunt.merging.merge as merge
save = merge.save_record
merge.save_record = lambda *record: (save(*record), os.kill(os.getpid(), 9))
cluehunt.merge_campaigns(*sys.argv[1:])"""
    assert subprocess.run([sys.executable, "-c", code, ours, theirs]).returncode == KILLED_ITSELF
    saved = (ours / "records.txt").read_text()
    assert saved.endswith(f"{forms(FORTIES[1:])[0]}\t40\n")
    assert merge_campaigns(ours, theirs).added == {40: 2}
    assert (ours / "records.txt").read_text() == saved


def records_of(directory):
    lines = (directory / "records.txt").read_text().splitlines()
    return sorted(line for line in lines if not line.startswith("#"))


def test_a_record_that_an_earlier_merge_did_not_save_is_saved_by_the_next(tmp_path):
    run_hunt(tmp_path / "theirs", seeds=FORTIES[:1], moves="40:1")
    merge_campaigns(tmp_path / "ours", tmp_path / "theirs")
    (tmp_path / "ours/records.txt").unlink()
    merge_campaigns(tmp_path / "ours", tmp_path / "theirs")
    assert records_of(tmp_path / "ours") == records_of(tmp_path / "theirs")


@pytest.mark.parametrize("is_old", [False, True])
def test_an_outside_rater_s_records_come_with_a_merge(tmp_path, is_old):
    theirs = tmp_path / "theirs"
    if is_old:
        unpacked(SAMPLES / "3/outside-rated", theirs)
    else:
        run_hunt(theirs, **HUNTS["outside"] | {"rater": command("generous"), "moves": "expand"})
    merge_campaigns(tmp_path / "ours", theirs)
    assert records_of(tmp_path / "ours") == records_of(theirs) != []


def test_a_high_score_on_another_scale_is_no_record(tmp_path):
    assert run_hunt(tmp_path / "theirs", **HUNTS["outside"]).status.scores[0].rating > 12
    merge_campaigns(tmp_path / "ours", tmp_path / "theirs")
    assert not (tmp_path / "ours/records.txt").exists()


def test_each_outside_score_keeps_its_program_and_no_command_is_shown(tmp_path, run):
    for name in ("shc", "serate"):
        rater = command(name, "token=hunter2")
        run_hunt(tmp_path / name, **HUNTS["outside"] | {"rater": rater, "moves": "expand"})
    result = run("merge", tmp_path / "shc", tmp_path / "serate")
    assert ("has scores from 'command " in result.err, "hunter2" in result.err) == (True, False)
    counts = query(tmp_path / "shc", "SELECT count(*) FROM outside_ratings GROUP BY program")
    assert counts == [(len(exported(tmp_path / "shc")),)] * 2
    assert not any(b"hunter2" in data for data in snapshot(tmp_path).values() if data)
    assert faults(tmp_path / "shc") == []


def test_a_campaign_within_patterns_takes_in_no_other_kind(campaign, tmp_path, run):
    run_hunt(tmp_path / "game", seeds=SEEDS[:1], same_pattern=True, seconds=0)
    result = run("merge", tmp_path / "game", campaign)
    assert (result.status, "may have any pattern" in result.err) == (2, True)
    assert run("merge", campaign, tmp_path / "game").status == 0


def test_what_cannot_be_merged_is_refused_before_anything_is_made(campaign, tmp_path, run):
    for name in ("low", "hard", "outside"):
        run_hunt(tmp_path / name, **HUNTS[name], seconds=0)
    for names, cause in [
        (("new", "campaign", "low"), "its goal is low, and that of"),
        (("hard", "outside"), "goes by an outside rater"),
        (("campaign", "campaign"), "into itself"),
        (("new", "missing"), "there is no such directory"),
    ]:
        result = run("merge", *(tmp_path / name for name in names))
        assert (result.status, cause in result.err) == (2, True)
    assert not (tmp_path / "new").exists()


def test_a_campaign_that_takes_in_walks_walks_on(tmp_path):
    run_hunt(tmp_path / "w1", moves="walk", seeds=SEEDS[:3], until=38, seconds=120)
    for _ in range(2):
        merge_campaigns(tmp_path / "w2", tmp_path / "w1")
    assert campaign_status(tmp_path / "w2").queues == campaign_status(tmp_path / "w1").queues
    assert run_hunt(tmp_path / "w2", moves="walk", seconds=0.2).ending == "time"
    assert faults(tmp_path / "w2") == []


@pytest.mark.parametrize("command", ["merge", "verify"])
def test_a_full_temporary_directory_is_blamed_and_tmp_names_another(tmp_path, command):
    if not can_unshare("-rm", "mount", "-t", "tmpfs", "none", tmp_path):
        pytest.skip("needs a mount namespace, for a small disk")
    known = cluehunt.minus(SEEDS[:8], 3)  # More than SQLite keeps of a temporary table in memory.
    run_hunt(tmp_path / "theirs", seeds=SEEDS[:1], known=known, seconds=0)
    words = shlex.join([*COMMAND, command, *(["ours"] if command == "merge" else []), "theirs"])
    script = f"""
        mkdir small large && mount -t tmpfs -o size=16k none small || exit 99
        {words} --tmp small; echo $?; SQLITE_TMPDIR=small {words} --tmp large >&2; echo $?"""
    shell = ["unshare", "-rm", "sh", "-c", script]
    result = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == ["1", "0"], result.stderr
    assert result.stderr.startswith("cluehunt: the temporary directory is full; ")
