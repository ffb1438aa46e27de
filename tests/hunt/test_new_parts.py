"""A new strategy, and a size objective under a new name, get all that the built-in ones have."""

import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import toys
from campaigns import exported, query, runs
from cluehunt import campaign_status, merge_campaigns, run_hunt, trace_puzzle, verify_campaign
from cluehunt.moves.twins import Twins
from cluehunt.moves.walk import NODE
from cluehunt.results import verify
from helpers import FORTIES, HARD, SEEDS, wait_until
from walking import hunt_until


@pytest.fixture(autouse=True)
def table_lines(monkeypatch):
    monkeypatch.setattr(verify, "SAMPLE", 5)
    for table, line in toys.TABLE_LINES:
        table.append(line)
    yield
    for table, line in toys.TABLE_LINES:
        table.remove(line)


def kill_a_hunt(directory, *options):
    """Returns the finds that it had announced."""
    command = [sys.executable, toys.__file__, "hunt", directory, "--threads", "1", *options]
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE) as process:
        wait_until(lambda: runs(directory) > 5)
        process.kill()
        return {line[:81] for line in process.communicate()[0].splitlines()}


def visited(directory):
    return sorted(query(directory, "SELECT value FROM strategy_state WHERE strategy = 'tour'"))


def every_key(directory):
    return query(directory, "SELECT key FROM puzzles ORDER BY key")


def test_the_toy_strategy_hunts_survives_a_kill_resumes_merges_and_is_verified(tmp_path, run):
    a, b, plain = (tmp_path / name for name in ("a", "b", "plain"))
    run_hunt(a, seeds=SEEDS[:30], seconds=0)
    announced = kill_a_hunt(a, "--moves", "tour", "--min-clues", "38")
    assert 5 < len(visited(a)) == runs(a) < len(exported(a))
    assert (announced <= set(exported(a)), verify_campaign(a).faults) == (True, [])

    result = run("hunt", a, "--moves", "tour", "--min-clues", 38)
    assert "The tour has nowhere left to go. It is not an exhaustive search." in result.err
    assert visited(a) == every_key(a)
    assert {trace_puzzle(a, one)[-1].move for one in exported(a, new=True)} == {"tour"}

    run_hunt(b, seeds=SEEDS[25:35], moves="tour", min_clues=38)
    merge_campaigns(a, b)
    run_hunt(plain, seeds=SEEDS[:35], moves="39:2,38:2", min_clues=38)
    assert (exported(a), visited(a)) == (exported(plain), every_key(plain))
    assert sum(campaign_status(a).moves["tour"].finds.values()) == len(
        exported(a, found=True)
    ) - len(query(a, "SELECT id FROM cut_links"))
    assert verify_campaign(a).faults == []
    query(a, "UPDATE strategy_state SET value = x'00' WHERE number < 3")
    assert verify_campaign(a).faults == ["the tour has visited a puzzle twice"]


def test_the_toy_strategy_s_finds_are_rated_and_its_records_saved(tmp_path):
    hard, high = tmp_path / "hard", tmp_path / "high"
    status = run_hunt(hard, goal="hard", seeds=HARD[9], moves="tour").status
    assert (status.scores[0].new, verify_campaign(hard).faults) == (len(exported(hard)) - 1, [])
    assert status.scores[0].new > 0
    run_hunt(high, seeds=FORTIES[:1], moves="tour", min_clues=40)
    assert f"by tour from {FORTIES[0]}\n{FORTIES[1]}\t40" in (high / "records.txt").read_text()


def test_the_strategy_of_the_manual_works(tmp_path, request):
    page = (Path(__file__).parents[2] / "docs/how-it-works/architecture.md").read_text("utf-8")
    [code] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code, names := vars(toys) | {"Twins": Twins, "partial": partial})
    toys.STRATEGIES.append(names["InOrder"])
    request.addfinalizer(toys.STRATEGIES.pop)
    for moves in ("in-order", "39:twins"):
        run_hunt(tmp_path / moves[:2], moves=moves, seeds=SEEDS[::4])
    assert exported(tmp_path / "in") == exported(tmp_path / "39") != SEEDS[::4]


def test_an_automatic_strategy_gets_time_beside_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(toys.Tour, "is_automatic", True)
    moves = {"tour", "walk", "39:twins"}
    hunt_until(lambda status: moves <= set(status.moves), tmp_path, threads=None)


def strolls(directory):
    state = "SELECT value FROM strategy_state WHERE strategy = 'stroll' AND name = ?"
    walks = [json.loads(text) for (text,) in query(directory, state, "walks")]
    nodes = np.frombuffer(b"".join(added_by(directory, "stroll")), NODE)
    assert len(nodes) > nodes["is_twin"].sum() == 0
    fingerprints = b"".join(row for (row,) in query(directory, state, "fingerprints"))
    return sum(walk["steps"] for walk in walks), {*np.frombuffer(fingerprints, np.uint64)}


def added_by(directory, strategy):
    rows = "SELECT value FROM strategy_state WHERE strategy = ? AND name LIKE 'added %'"
    return [row for (row,) in query(directory, rows, strategy)]


def test_a_second_walk_rule_hunts_survives_a_kill_resumes_and_merges(tmp_path):
    a, b, options = tmp_path / "a", tmp_path / "b", {"moves": "stroll", "seconds": 120}
    run_hunt(a, seeds=SEEDS[100:110], seconds=0)
    assert kill_a_hunt(a, "--moves", "stroll") <= set(exported(a))
    while runs(a) < 500:
        run_hunt(a, moves="stroll", seconds=0.5)
    steps, stepped_on = strolls(a)
    before = runs(a)
    while runs(a) == before:
        status = run_hunt(a, moves="stroll", seconds=0.5).status
    assert (strolls(a)[0] > steps, strolls(a)[1] > stepped_on) == (True, True)
    assert (list(status.moves), status.new[38] > 0) == (["stroll"], True)

    assert run_hunt(b, seeds=SEEDS[:9], until=38, **options).ending == "until"
    expected = {*exported(a), *exported(b)}, strolls(a)[1] | strolls(b)[1]
    merge_campaigns(a, b)
    assert (set(exported(a)), strolls(a)[1]) == expected
    assert query(a, "SELECT DISTINCT strategy FROM strategy_state") == [("stroll",)]
    assert verify_campaign(a).faults == []


def test_the_renamed_objective_hunts_survives_a_kill_resumes_merges_and_is_verified(tmp_path, run):
    a, b = tmp_path / "a", tmp_path / "b"
    announced = kill_a_hunt(a, "--goal", "dense")
    before = set(exported(a))
    assert (announced <= before, verify_campaign(a).faults) == (True, [])
    status = run_hunt(a, until=39, seconds=120).status
    assert (status.goal, "walk" in status.moves, status.new[39] > 0) == ("dense", True, True)

    run_hunt(b, goal="dense", seeds=FORTIES[:1], moves="40:1")
    assert merge_campaigns(a, b).added == {40: 2}
    assert before < set(exported(a))
    assert FORTIES[1] in (a / "records.txt").read_text()
    assert verify_campaign(a).faults == []
    assert "with the most clues" in run("report", a).out
