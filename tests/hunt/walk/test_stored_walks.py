"""What a walk leaves in its campaign, and how the commands show and check it."""

import csv
import io
import json
import re
import sqlite3
from itertools import pairwise

import pytest

import cluehunt
from campaigns import copied, exported, query
from cluehunt import campaign_status, run_hunt, trace_puzzle, verify_campaign
from cluehunt.hunt.strategies.walk.ancestors import Ancestors
from cluehunt.results import verify
from helpers import SEEDS
from walking import chains, hunt_until, steps, stored_fingerprints, walk


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(verify, "SAMPLE", 5)


def set_state(name, value):
    return f"UPDATE strategy_state SET value = {value} WHERE name LIKE '{name}'"


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    """A campaign whose walk from three 39s has passed through multis. Tests only read it."""
    directory = tmp_path_factory.mktemp("walked")
    hunt_until(lambda now: sum(now.multi.values()) > 5, directory, seeds=SEEDS[:3], moves="walk")
    return directory


def test_every_find_is_minimal_and_each_step_to_it_is_a_move(walked):
    assert (cluehunt.check(exported(walked)) == cluehunt.Verdict.MINIMAL).all()
    for chain in chains(walked):
        assert str(chain[0].puzzle) in SEEDS[:3]
        assert [one.move for one in chain] == [None] + ["walk"] * (len(chain) - 1)
        puzzles = [one.puzzle for one in chain]
        assert [one.solutions for one in chain] == cluehunt.count_solutions(puzzles).tolist()
        for parent, child in pairwise(puzzles):
            keeps_pattern = parent.pattern() == child.pattern()  # As twins and near twins do.
            assert keeps_pattern or parent.distance(child)[0] <= 1


def test_multis_are_counted_and_exported_apart(run, walked):
    multis = {str(one.puzzle) for chain in chains(walked) for one in chain if one.solutions > 1}
    assert multis <= set(exported(walked, multi=True))
    status = json.loads(run("status", walked, "--json").out)
    assert sum(status["counts"].values()) == len(exported(walked))
    for clues, count in status["multi"].items():
        listed = run("export", walked, "--multi", "--clues", clues).out
        assert run("check", stdin=listed).out.count("irreducible") == count > 0
    assert f"38s: {status['multi']['38']}" in run("status", walked).out.split("multis:")[1]
    assert run("export", walked, "--multi", "--new").status == 2


def test_every_form_gives_a_multi_s_solutions_and_never_calls_it_new(run, walked):
    multis = exported(walked, multi=True)
    expected = list(zip(multis, cluehunt.count_solutions(multis).tolist(), strict=True))

    def printed(form):
        return run("export", walked, "--multi", "--format", form).out

    for form in ("tsv", "forum"):
        found = re.findall(r"^([.\d]{81})\s\d\d\s(\d+) solutions$", printed(form), re.MULTILINE)
        assert [(puzzle, int(count)) for puzzle, count in found] == expected
    assert "multi-solution puzzles" in printed("forum")
    assert not re.search("minimal|irreducible|new", printed("forum"))
    for rows in (
        list(csv.DictReader(io.StringIO(printed("csv")))),
        list(map(json.loads, printed("jsonl").splitlines())),
    ):
        assert [(row["puzzle"], int(row["solutions"])) for row in rows] == expected
        assert {row["standing"] for row in rows} == {"multi"}


def test_trace_verify_and_report_show_the_multis(run, walked):
    multi = exported(walked, multi=True)[0]
    solutions = cluehunt.count_solutions(multi)[0]
    assert run("trace", walked, multi).out.endswith(f"\t{solutions} solutions\n")
    assert "solution count: a sample of 5 of" in run("verify", walked).out
    assert f"{len(exported(walked, multi=True))} multis" in run("report", walked).out


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("UPDATE multis SET solutions = solutions + 1", "does not have"),
        ("UPDATE multis SET solutions = 999", "number of solutions is impossible"),
        ("UPDATE multis SET parent = 7", "parent 7 is missing"),
        ("UPDATE multis SET parent = id", "from itself"),
        ("UPDATE multis SET move = 'twins'", "neither a start"),
        ("UPDATE multis SET id = id + 999 WHERE id = (SELECT max(id) FROM multis)", "without gaps"),
        ("UPDATE sizes SET multis = 0", "counter of multis"),
        (set_state("walks", "json_set(value, '$.waiting', 0)"), "differs from its journal"),
        (set_state("walks", "json_set(value, '$.level', 99)"), "impossible value"),
        (set_state("walks", "'[]'"), "state cannot be read"),
        (set_state("added %", "x'00'"), "journal cannot be read"),
        (set_state("stepped %", "x'ffffff7f'"), "impossible value"),
    ],
)
def test_verify_finds_each_fault_of_a_walk(run, walked, tmp_path, change, fault):
    query(copied(walked, tmp_path), change)
    result = run("verify", tmp_path)
    assert result.status == 1
    assert fault in result.out


def test_a_failed_commit_stores_nothing_of_its_stretch(walked, tmp_path, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    copied(walked, tmp_path)
    monkeypatch.setattr(Ancestors, "store_multis", fail)
    with pytest.raises(cluehunt.CluehuntError, match="disk is full"):
        run_hunt(tmp_path, moves="walk", threads=1)
    assert campaign_status(tmp_path) == campaign_status(walked)
    assert set(stored_fingerprints(tmp_path)) == set(stored_fingerprints(walked))


@pytest.mark.parametrize("disk", [60_000, 400_000])
def test_the_disk_bound_drops_waiting_multis_and_no_find_or_ancestor(walked, tmp_path, disk):
    copied(walked, tmp_path)
    finds, before = chains(tmp_path), steps(campaign_status(walked))
    walk(tmp_path, before + 2500, disk=disk)
    [(stored,)] = query(tmp_path, "SELECT sum(length(value)) FROM strategy_state")
    assert disk / 20 < stored <= disk
    assert [trace_puzzle(tmp_path, chain[-1].puzzle) for chain in finds] == finds
    assert verify_campaign(tmp_path).faults == []
