import json
import signal
import sqlite3

import pytest

import cluehunt
import reference
from campaigns import SMALL, exported, query, runs
from cluehunt import campaign_status, run_hunt
from cluehunt.campaign.store import Store
from cluehunt.core.batch import clue_counts, to_strings, unpack
from helpers import (
    CLASHING,
    EMPTY,
    FORTIES,
    SEEDS,
    SPARSE,
    lines,
    set_lines,
    slow,
    snapshot,
    start,
    wait_until,
)
from posix_tools import IS_WINDOWS, needs_posix


def closure(seeds, depths, min_clues):
    """The same moves, run on whole lists until nothing is added."""
    found, fresh = set(), set(seeds)
    while fresh:
        found |= fresh
        results = list(cluehunt.twins(fresh))
        for clues, minus in depths.items():
            parents = [puzzle for puzzle in fresh if 81 - puzzle.count(".") == clues]
            results += list(cluehunt.near(parents, minus=minus))
        batch = cluehunt.as_batch(results)
        fresh = set(to_strings(batch[clue_counts(batch) >= min_clues])) - found
    return sorted(found)


@pytest.fixture(scope="module")
def small_closure():
    return closure(SEEDS[:12], {39: 2, 38: 1}, 38)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_hunt_reaches_the_closure_of_its_moves(tmp_path, small_closure, threads):
    result = run_hunt(tmp_path, threads=threads, **SMALL)
    assert result.ending == "closed"
    assert exported(tmp_path) == small_closure
    assert sum(result.status.counts.values()) == len(small_closure) > 3 * 12
    assert not any(result.status.queues.values())
    assert result.status == campaign_status(tmp_path)


def test_each_find_is_minimal_and_comes_from_its_parent(tmp_path, rng):
    run_hunt(tmp_path, **SMALL)
    sql = "SELECT a.key, a.move, b.key FROM puzzles a JOIN puzzles b ON a.parent = b.id"
    rows = query(tmp_path, sql)
    assert len(rows) == len(exported(tmp_path, new=True))
    for key, move, parent in rng.sample(rows, 15):
        puzzle, parent = cluehunt.Puzzle(unpack(key)), cluehunt.Puzzle(unpack(parent))
        assert reference.is_minimal(str(puzzle))
        assert puzzle in (parent.twins() if move == "twins" else parent.near(minus=int(move[5:])))


def test_a_hunt_with_swaps_is_closed_under_them(tmp_path):
    assert run_hunt(tmp_path, seeds=SEEDS[:3], moves="swaps", min_clues=39).ending == "closed"
    stored = cluehunt.export_campaign(tmp_path)
    assert len(stored) > 3
    assert not len(cluehunt.swaps(stored, min_clues=39))


def test_work_that_kept_fewer_sizes_is_done_again(tmp_path):
    run_hunt(tmp_path, **SMALL | {"min_clues": 39})
    run_hunt(tmp_path, **SMALL)
    assert exported(tmp_path) == closure(SEEDS[:12], {39: 2, 38: 1}, 38)
    before = campaign_status(tmp_path).moves
    assert run_hunt(tmp_path, **SMALL | {"min_clues": 39}).status.moves == before


def test_seeds_and_known_lists_may_come_at_any_time(tmp_path, small_closure, rng):
    run_hunt(tmp_path, **SMALL)
    finds = exported(tmp_path, new=True)
    morphs = [reference.random_morph(puzzle, rng) for puzzle in finds[:10]]
    run_hunt(tmp_path, known=morphs[:6], seconds=0)
    status = run_hunt(tmp_path, seeds=[*morphs[4:], FORTIES[0]], known=morphs, seconds=0).status
    assert exported(tmp_path, new=True) == finds[10:]
    assert len(exported(tmp_path)) == len(small_closure) + 1
    totals = [sum(counts.values()) for counts in (status.seeds, status.known, status.new)]
    assert totals == [12 + 1, 10, len(finds) - 10]


def test_a_find_is_called_new_only_as_far_as_the_known_lists_go(run, tmp_path):
    def notes(name, known):
        (tmp_path / "known").write_text(lines(*known))
        options = ["--moves", "40:1", "--seed", "-", "--known", tmp_path / "known"]
        result = run("hunt", tmp_path / name, *options, stdin=FORTIES[0])
        return [line.split("\t")[1:] for line in result.out.splitlines()]

    assert notes("a", SEEDS) == [["40", "new to this campaign, by 40:1"]]
    assert notes("b", FORTIES[:1]) == [["40", "new: not in the known lists, by 40:1"]]
    assert notes("c", FORTIES) == [["40", "rediscovered: in a known list, by 40:1"]]


def test_until_waits_for_a_find(tmp_path):
    result = run_hunt(tmp_path, seeds=SEEDS[:12], until=39)
    assert result.ending == "until"
    assert result.status.new[39] >= 1


def test_the_commands(run, tmp_path, small_closure):
    options = ["--moves", SMALL["moves"], "--min-clues", 38]
    result = run("hunt", tmp_path, "--seed", "-", *options, stdin=lines(*SEEDS[:12]))
    assert result.status == 0
    assert "Closed under 39:2,38:1,39:twins,38:twins, for 38 clues or more" in result.err
    assert run("export", tmp_path).out == set_lines(small_closure)
    new_39s = [p for p in small_closure if p.count(".") == 42 and p not in SEEDS[:12]]
    assert run("export", tmp_path, "--clues", 39, "--new", "--bare").out == lines(*new_39s)
    assert sorted(line[:81] for line in result.out.splitlines()) == new_39s
    status = json.loads(run("status", tmp_path, "--json").out)
    assert status["counts"]["39"] == 12 + len(new_39s) == status["moves"]["39:2"]["runs"]
    assert "38:twins" in run("status", tmp_path).out


def test_a_new_hunt_starts_from_the_bundled_seeds(run, tmp_path):
    result = run("hunt", tmp_path / "a b", "--time", "0s")
    quote = '"' if IS_WINDOWS else "'"
    assert f"Resume: cluehunt hunt {quote}{tmp_path / 'a b'}{quote}" in result.err
    assert exported(tmp_path / "a b") == sorted(SEEDS)


def test_a_puzzle_beyond_the_memory_leaves_the_campaign_open(run, tmp_path):
    options = ["--moves", "22:1", "--seed", "-", "--memory", "10K"]
    result = run("hunt", tmp_path, *options, stdin=SPARSE)
    assert result.status == 1
    assert "not closed" in result.err
    assert "--memory" in result.err
    assert campaign_status(tmp_path).queues == {"22:1": 1}


def test_a_failed_commit_stores_nothing_of_its_batch(tmp_path, small_closure, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "add_effort", fail)
        with pytest.raises(cluehunt.CluehuntError, match="disk is full"):
            run_hunt(tmp_path, **SMALL)
    status = campaign_status(tmp_path)
    assert (status.counts, status.queues["39:2"]) == ({39: 12}, 12)
    run_hunt(tmp_path, **SMALL)
    assert exported(tmp_path) == small_closure


@pytest.mark.parametrize(("seeds", "threads"), [(SEEDS[:30], 1), slow(SEEDS, 2)])
@needs_posix
def test_a_hunt_survives_every_signal(tmp_path, seeds, threads):
    options = ["--moves", "39:2,38:2,twins", "--min-clues", 38, "--threads", threads]
    run_hunt(tmp_path, seeds=seeds, seconds=0)
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL):
        before = runs(tmp_path)
        with start("hunt", tmp_path, *options) as process:
            wait_until(lambda before=before: runs(tmp_path) > before + 20)
            seen = set(exported(tmp_path))
            process.send_signal(stop)
            _, message = process.communicate()
        assert process.returncode == (-9 if stop == signal.SIGKILL else 130)
        assert stop == signal.SIGKILL or "Resume: cluehunt hunt" in message
        assert seen <= set(exported(tmp_path))
    status = run_hunt(tmp_path, moves=options[1], min_clues=38).status
    assert exported(tmp_path) == closure(seeds, {39: 2, 38: 2}, 38)
    assert status.moves["38:2"].runs == status.counts[38]


def test_a_second_hunt_is_turned_away(run, tmp_path):
    with start("hunt", tmp_path) as process:
        wait_until(lambda: runs(tmp_path))
        result = run("hunt", tmp_path, "--seed", "-", "--time", "1s", stdin=FORTIES[0])
        process.terminate()
        process.communicate()
    assert result.status == 2
    assert "another hunt is running" in result.err
    assert 40 not in campaign_status(tmp_path).counts


@pytest.mark.parametrize(
    ("seed", "cause"),
    [
        (SEEDS[0][1:], "80"),
        (CLASHING, "clash"),
        (EMPTY, "several solutions"),
        (next(reference.solutions(SEEDS[0])), "to spare"),
    ],
)
def test_a_bad_seed_changes_nothing(run, tmp_path, seed, cause):
    run_hunt(tmp_path / "old", seconds=0)
    (tmp_path / "seeds.txt").write_text(lines(FORTIES[0], seed))
    before = snapshot(tmp_path)
    for name in ("old", "new"):
        result = run("hunt", tmp_path / name, "--seed", tmp_path / "seeds.txt", "--time", "1s")
        assert result.status == 2
        assert "seeds.txt, line 2" in result.err
        assert cause in result.err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "options",
    [
        ["--moves", "39"],
        ["--moves", "39:0"],
        ["--moves", ""],
        ["--min-clues", 99],
        ["--time", "soon"],
        ["--known", "missing.txt"],
        ["--seed", "-"],
    ],
)
def test_bad_options_make_no_directory(run, tmp_path, options):
    assert run("hunt", tmp_path / "new", *options).status == 2
    assert not snapshot(tmp_path)


def write_other_database(directory):
    query(directory, "CREATE TABLE recipes (name)")


def write_newer_campaign(directory):
    run_hunt(directory, seconds=0)
    query(directory, "PRAGMA user_version = 99")


@pytest.mark.parametrize("command", [["hunt", "--time", "1s"], ["status"], ["export"]])
@pytest.mark.parametrize(
    ("fill", "cause"),
    [
        (lambda directory: (directory / "thesis.tex").write_text("text"), "not a campaign"),
        (lambda directory: (directory / "campaign.sqlite").write_text("x" * 999), "damaged"),
        (lambda directory: (directory / "campaign.sqlite").write_text(""), "not a campaign"),
        (write_other_database, "not a campaign"),
        (write_newer_campaign, "upgrade"),
    ],
)
def test_what_is_not_a_campaign_is_left_alone(run, tmp_path, command, fill, cause):
    fill(tmp_path)
    before = snapshot(tmp_path)
    result = run(*command, tmp_path)
    assert result.status == 2
    assert cause in result.err
    assert snapshot(tmp_path) == before


def test_each_run_has_a_row_with_its_times(tmp_path):
    run_hunt(tmp_path, **SMALL)
    before = runs(tmp_path)
    with start("hunt", tmp_path) as process:
        wait_until(lambda: runs(tmp_path) > before)
        process.kill()
        process.communicate()
    whole, killed = query(
        tmp_path, "SELECT began, active, ended, cpu_seconds FROM runs ORDER BY id"
    )
    assert whole[0] < whole[1] <= whole[2] < killed[0] < killed[1]
    assert killed[2] is None
    spent = sum(move.cpu_seconds for move in campaign_status(tmp_path).moves.values())
    assert whole[3] + killed[3] == pytest.approx(spent)


def test_the_line_that_resumes_a_hunt_keeps_its_bounds(run, tmp_path):
    words = ["--disk", "1G", "--threads", "1", "--memory", "300M", "--tmp", str(tmp_path)]
    result = run("hunt", tmp_path / "c", "--time", 0, *words)
    assert result.err.partition("Resume: ")[2].split()[3:] == words


def test_only_a_new_campaign_is_said_to_be_new(run, tmp_path):
    assert f"started a new campaign in {tmp_path}\n" in run("hunt", tmp_path, "--time", 0).err
    assert "new campaign" not in run("hunt", tmp_path, "--time", 0).err


def test_the_summary_says_how_many_are_new_even_if_all_are(run, tmp_path):
    result = run("hunt", tmp_path, "--moves", "39:2", "--seed", "-", stdin=lines(*SEEDS[:12]))
    count = len(exported(tmp_path, clues=38))
    assert f"38s: {count} ({count} new)" in result.err
