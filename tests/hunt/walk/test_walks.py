"""Whole hunts that walk: how their walks start, go on, end and resume."""

import json
import time

import pytest

import cluehunt
from campaigns import SAMPLES, exported, query, runs
from cluehunt import merge_campaigns, run_hunt, trace_puzzle, verify_campaign
from cluehunt.compute.driver import BatchSizer
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.hunt import intervals
from cluehunt.hunt.strategies.walk import finds as finds_module
from cluehunt.hunt.strategies.walk.limits import RESERVE_NODES
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.hunt.strategies.walk.walks import Walks
from cluehunt.moves.walk import Stretch
from cluehunt.results import verify
from helpers import FORTIES, SEEDS, lines, puzzle_of, slow, snapshot, start, wait_until
from stored_samples import unpacked
from walking import chains, hunt_until, steps, stored_fingerprints, walk


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(verify, "SAMPLE", 5)


def walks_of(directory):
    rows = query(directory, "SELECT number, value FROM strategy_state WHERE name = 'walks'")
    return {id_: json.loads(text) for id_, text in rows}


@pytest.fixture
def stretches(monkeypatch):
    """Each stretch that a worker has run to its end, with its result."""
    ended, call = [], Stretch.__call__

    def spy(self, batch, context):
        ended.append((self, result := call(self, batch, context)))
        return result

    monkeypatch.setattr(Stretch, "__call__", spy)
    return ended


def test_a_resumed_walk_repeats_no_step_that_was_taken_in(tmp_path, stretches):
    before = steps(walk(tmp_path, 500, seeds=SEEDS[:3]))
    first = stored_fingerprints(tmp_path)
    assert len(first) == before
    stretches.clear()
    walk(tmp_path, before + 500)
    second = [one for _, result in stretches for one in result.fingerprints.tolist()]
    assert (len(second) >= 500, set(first).isdisjoint(second)) == (True, True)


@pytest.mark.parametrize(("moves", "longest"), [("39:2,walk", 0.25), ("39:2", 0.2)])
def test_batches_grow_only_in_a_hunt_that_walks(tmp_path, monkeypatch, moves, longest):
    asked = []
    monkeypatch.setattr(intervals, "_INTERVALS_SO_FAR", 1e-9)
    monkeypatch.setattr(Walks, "longest_batch_seconds", 0.25)
    monkeypatch.setattr(BatchSizer, "learn", lambda _, report: asked.append(report.best_seconds))
    hunt_until(lambda _: asked, tmp_path, moves=moves)
    assert asked == [longest]


def test_stretches_grow_like_the_other_batches(tmp_path, monkeypatch):
    asked, call = [], Stretch.__call__
    monkeypatch.setattr(intervals, "_INTERVALS_SO_FAR", 1e-9)
    monkeypatch.setattr(Walks, "longest_batch_seconds", 0.25)
    monkeypatch.setattr(Stretch, "__call__", lambda *a: asked.append(a[0].seconds) or call(*a))
    hunt_until(lambda _: 0.25 in asked, tmp_path, moves="walk")
    assert asked[0] == 0.2


def test_one_seed_comes_to_keep_every_thread_busy(tmp_path):
    def has_split(_):
        return len(walks_of(tmp_path)) >= 6  # That is the number of slots for four threads.

    hunt_until(has_split, tmp_path, seeds=SEEDS[101:102], moves="walk", threads=4)
    assert {str(chain[0].puzzle) for chain in chains(tmp_path)} == {SEEDS[101]}
    assert verify_campaign(tmp_path).faults == []


def test_a_find_that_leads_to_another_in_one_stretch_is_its_ancestor_and_no_multi(tmp_path):
    walk(tmp_path, 600, seeds=SEEDS[100:103])
    assert not query(tmp_path, "SELECT id FROM multis WHERE key IN (SELECT key FROM puzzles)")
    finds = set(exported(tmp_path, new=True))
    assert any(str(one.puzzle) in finds for chain in chains(tmp_path) for one in chain[:-1])


def test_a_random_start_that_its_own_walk_finds_again_makes_no_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(WalkRule, "random_start", lambda *_: as_batch(SEEDS[100]))
    walk(tmp_path, 200, from_scratch=True)
    assert trace_puzzle(tmp_path, SEEDS[100])[0].move == "random"
    assert verify_campaign(tmp_path).faults == []


def test_multis_of_record_size_are_stored_though_they_lead_to_no_find(tmp_path, monkeypatch):
    monkeypatch.setattr(finds_module, "RECORD_CLUES", 39)
    walk(tmp_path, 300, seeds=SEEDS[100:103], min_clues=40)
    assert len(exported(tmp_path, multi=True, clues=39)) > 0
    assert (exported(tmp_path, new=True), verify_campaign(tmp_path).faults) == ([], [])


def test_a_step_that_passes_the_memory_ends_the_hunt_as_unfinished(tmp_path, monkeypatch):
    call = Stretch.__call__

    def with_no_memory(self, batch, context):
        context.memory = 1
        return call(self, batch, context)

    monkeypatch.setattr(Stretch, "__call__", with_no_memory)
    result = run_hunt(tmp_path, seeds=SEEDS[:1], moves="walk")
    assert (result.ending, list(result.refused)) == ("unfinished", ["walk"])
    assert result.status.queues == {"walk": 1}


def test_a_hunt_from_scratch_climbs_and_keeps_only_large_finds(run, tmp_path):
    status = hunt_until(lambda now: now.counts, tmp_path, from_scratch=True, min_clues=34)
    assert min(status.counts) >= 34
    assert not any(status.seeds.values())
    origin = run("trace", tmp_path, exported(tmp_path)[0]).out.split("\t")
    assert (int(origin[1]) < 32, origin[2]) == (True, "random")
    assert "from a random start" in run("report", tmp_path).out
    assert verify_campaign(tmp_path).faults == []


def test_a_hunt_from_scratch_can_be_read_before_its_first_find(run, tmp_path):
    assert "nothing yet" in run("hunt", tmp_path, "--from-scratch", "--time", "0s").err
    results = [run(name, tmp_path) for name in ("status", "export", "verify", "report")]
    assert [result.status for result in results] == [0] * 4
    assert results[1].out == ""
    assert "No puzzle is stored yet" in results[3].out


def random_walks(directory):
    return [one for one in walks_of(directory).values() if one["level"] < 36]


def test_a_default_hunt_starts_fresh_walks_once_its_seeds_are_spent(tmp_path):
    hunt_until(lambda now: steps(now) > 50, tmp_path, seeds=SEEDS[:1])
    assert not random_walks(tmp_path)
    impatient = {"walk": {"least_steps": 60, "give_up_share": 1000}}
    hunt_until(lambda _: random_walks(tmp_path), tmp_path, tuning=impatient)
    assert not any(one["from_seeds"] for one in walks_of(tmp_path).values())
    assert query(tmp_path, "SELECT * FROM strategy_state WHERE name = 'fingerprints'")


def reserve_of(directory):
    rows = query(directory, "SELECT number, value FROM strategy_state WHERE name = 'reserve'")
    return {id_: json.loads(text) for id_, text in rows}


def test_a_walk_that_was_given_up_waits_in_the_reserve_and_goes_on_later(tmp_path):
    impatient = {"walk": {"least_steps": 300, "give_up_share": 1000}}

    def has_spent_its_seeds(_):
        on_seeds = any(one["from_seeds"] for one in walks_of(tmp_path).values())
        return reserve_of(tmp_path) and not on_seeds

    hunt_until(has_spent_its_seeds, tmp_path, seeds=SEEDS[100:102], tuning=impatient)
    [(id_, resting), *_] = reserve_of(tmp_path).items()
    assert 0 < resting["waiting"] <= RESERVE_NODES
    merge_campaigns(tmp_path / "copy", tmp_path)
    assert reserve_of(tmp_path / "copy") == reserve_of(tmp_path)

    eager = {"walk": {"least_steps": 10**9, "revival_share": -1}}
    hunt_until(lambda _: id_ in walks_of(tmp_path), tmp_path, threads=4, tuning=eager)
    assert id_ not in reserve_of(tmp_path)
    assert walks_of(tmp_path)[id_]["steps"] >= resting["steps"]
    assert verify_campaign(tmp_path).faults == []

    run_hunt(tmp_path / "copy", seconds=0, disk=100_000)
    assert (reserve_of(tmp_path / "copy"), verify_campaign(tmp_path / "copy").faults) == ({}, [])


def test_given_moves_stay_with_the_seeds(run, tmp_path):
    tuning = {"walk": {"least_steps": 1, "give_up_share": 1000, "most_solutions": 1}}
    assert run_hunt(tmp_path, moves="walk", seeds=SEEDS[0], tuning=tuning).ending == "walked"
    result = run("hunt", tmp_path, "--moves", "walk")
    assert result.status == 0
    assert "The walk has nowhere left to go. It is not an exhaustive search." in result.err
    assert {str(chain[0].puzzle) for chain in chains(tmp_path)} == {SEEDS[0]}


def test_a_record_is_saved_and_announced(tmp_path):
    finds = []
    run_hunt(tmp_path, seeds=FORTIES[:1], moves="walk", until=40, on_find=finds.append)
    assert (str(finds[0].puzzle), finds[0].move) == (FORTIES[1], "walk")
    assert to_strings(cluehunt.read(tmp_path / "records.txt")) == FORTIES[1:]


@pytest.mark.parametrize("kills", [3, slow(20)])
def test_a_walk_that_is_killed_at_random_loses_no_find(tmp_path, rng, kills):
    # Each size is announced as a walk first reaches it, so small seeds bring news quickly.
    run_hunt(tmp_path, seeds=[puzzle_of(33, at) for at in range(3)], seconds=0)
    announced, stored = set(), set()
    for _ in range(kills):
        before = runs(tmp_path)
        with start("hunt", tmp_path, "--moves", "walk", "--disk", "200K") as process:
            wait_until(lambda before=before: runs(tmp_path) > before + 10)
            time.sleep(rng.uniform(0, kills / 10))
            stored |= set(exported(tmp_path))
            process.kill()
            announced |= {line[:81] for line in process.communicate()[0].splitlines()}
        assert announced | stored <= set(exported(tmp_path))
    assert announced
    assert verify_campaign(tmp_path).faults == []


@pytest.mark.parametrize("sample", ["2/walking", "3/walking"])
def test_the_walks_that_a_release_stored_go_on_where_they_stood(tmp_path, sample):
    directory = unpacked(SAMPLES / sample, tmp_path / "campaign")
    before = dict(query(directory, "SELECT id, steps FROM walks"))
    walk(directory, sum(before.values()) + 4000, min_clues=38)
    after = walks_of(directory)
    assert after.keys() == before.keys()
    assert all(after[id_]["steps"] > before[id_] for id_ in before)
    assert verify_campaign(directory).faults == []


def test_a_hunt_migrates_a_campaign_of_version_1_and_walks_on(tmp_path):
    directory = unpacked(SAMPLES / "1/high", tmp_path / "old")
    before = set(exported(directory))
    hunt_until(lambda now: now.multi, directory, moves="walk")
    assert before < set(exported(directory))
    assert verify_campaign(directory).faults == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--from-scratch", "--seed", "-"], "either --seed FILE or --from-scratch"),
        (["--from-scratch", "--moves", "twins"], "add walk"),
        (["--goal", "low", "--moves", "walk"], "a low hunt has none"),
        (["--moves", "39:walk"], "not a move"),
        (["--disk", "0"], "--disk"),
    ],
)
def test_bad_options_make_no_directory(run, tmp_path, options, cause):
    result = run("hunt", tmp_path / "new", *options, stdin=lines(SEEDS[0]))
    assert (result.status, cause in result.err) == (2, True), result.err
    assert not snapshot(tmp_path)


def test_a_campaign_with_seeds_cannot_start_from_scratch(run, campaign):
    result = run("hunt", campaign, "--from-scratch")
    assert (result.status, "it began with seeds" in result.err) == (2, True)


@pytest.mark.parametrize(
    "tuning",
    [
        {"walk": {"speed": 2}},
        {"run": {}},
        {"walk": {"least_steps": "3"}},
        {"walk": {"window": 0}},
        "walk",
    ],
)
def test_tuning_that_cannot_be_applied_is_refused(tmp_path, tuning):
    with pytest.raises(cluehunt.InputError, match=r"`tuning`: .* cannot be applied"):
        run_hunt(tmp_path / "new", tuning=tuning)
    assert not snapshot(tmp_path)
