"""Multis as the seeds of a walk, and as the inputs of `twins`."""

import pytest

import cluehunt
import reference
import reference_walk
from campaigns import exported, faults, query
from cluehunt import as_strings, campaign_status, merge_campaigns, run_hunt, trace_puzzle
from cluehunt.hunt.strategies.walk.walks import Walks
from cluehunt.moves.walk import Tree, fingerprints_of
from helpers import EMPTY, SEEDS, forms, lines, set_lines


@pytest.fixture(scope="module")
def multis():
    """Each is one step from a 39."""
    found = as_strings(cluehunt.near_multi(SEEDS[:9], minus=1, max_solutions=12).multi)
    return [one for one in found if len(reference.clue_cells(one)) >= 39][:4]


def multi_of_a_walk(directory):
    """Below 40 clues, a multi is stored only if the walk has stepped on it."""

    def stop_once_there_is_one(status):
        if 38 in status.multi:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_hunt(directory, seeds=SEEDS[:3], moves="walk", on_progress=stop_once_there_is_one)
    return exported(directory, multi=True, clues=38)[0]


def test_the_walk_starts_from_a_multi_which_is_never_a_find(run, tmp_path, multis, rng):
    seeds = lines(*(f"{reference.random_morph(one, rng)} a lead" for one in multis))
    result = run("hunt", tmp_path, "--seed", "-", "--moves", "walk", "--until", 39, stdin=seeds)
    assert (result.status, "4 seeds have several solutions" in result.err) == (0, True)
    origin, *_ = trace_puzzle(tmp_path, exported(tmp_path, clues=39, new=True)[0])
    assert (str(origin.puzzle) in multis, origin.move, origin.solutions > 1) == (True, None, True)
    assert not any(campaign_status(tmp_path).seeds.values())
    assert not {*multis} & {*exported(tmp_path), *exported(tmp_path, multi=True, found=True)}
    assert not any(one in result.out for one in multis)
    table = run("export", tmp_path, "--multi", "--format", "csv").out
    assert all(
        row.split(",")[6:8] == ["a lead", ""] for row in table.split("\n") if row[:81] in multis
    )
    assert table.count("a lead") == len(multis)
    assert cluehunt.verify_campaign(tmp_path).faults == []
    assert "seed" in run("report", tmp_path).out


def test_multis_wait_for_a_later_run_and_go_with_a_backup(tmp_path, multis):
    for _ in range(2):
        run_hunt(first := tmp_path / "first", seeds=multis, moves="walk", seconds=0)
    merge_campaigns(copy := tmp_path / "copy", first)
    for directory in (first, copy):
        assert campaign_status(directory).queues == {"walk": len(multis)}
        assert run_hunt(directory, moves="walk", until=39).ending == "until"
        assert faults(directory) == []


def test_a_campaigns_own_multi_keeps_its_lineage_and_is_stepped_on_again(tmp_path, monkeypatch):
    def stop_at_the_focus(self, walk, report):
        if walk.is_focused:
            steps.extend(report.outcome.fingerprints.tolist())
            raise KeyboardInterrupt

    multi = multi_of_a_walk(tmp_path)
    lineage, steps = trace_puzzle(tmp_path, multi), []
    monkeypatch.setattr(Walks, "_take_result", stop_at_the_focus)
    with pytest.raises(KeyboardInterrupt):
        run_hunt(tmp_path, focus=multi, moves="walk", seconds=60)
    assert steps[:1] == fingerprints_of(Tree.of_roots(cluehunt.as_batch(multi)).nodes).tolist()
    assert trace_puzzle(tmp_path, multi) == lineage
    assert faults(tmp_path) == []


def test_in_a_merge_a_multi_that_was_found_beats_the_same_one_as_a_seed(tmp_path):
    multi = multi_of_a_walk(theirs := tmp_path / "theirs")
    run_hunt(ours := tmp_path / "ours", seeds=multi, moves="walk", seconds=0)
    query(ours, "UPDATE multis SET found = 1")
    merge_campaigns(ours, theirs)
    assert trace_puzzle(ours, multi) == trace_puzzle(theirs, multi)


@pytest.mark.parametrize(
    ("options", "puzzle", "cause"),
    [
        (["--moves", "39:2"], None, "this hunt has no walk"),
        (["--goal", "low"], None, "this hunt has no walk"),
        ([], EMPTY, "takes at most 255"),
        ([], "123456789" + EMPTY[9:], "several solutions and a clue to spare"),
    ],
)
def test_a_multi_that_no_walk_can_use_is_refused(run, tmp_path, multis, options, puzzle, cause):
    seeds = lines(SEEDS[0], puzzle or multis[0])
    result = run("hunt", tmp_path / "new", "--seed", "-", *options, stdin=seeds)
    assert (result.status, "line 2: " in result.err, cause in result.err) == (2, True, True)
    assert not (tmp_path / "new").exists()


def test_a_multi_has_irreducible_twins_with_as_many_solutions(run):
    multis = as_strings(cluehunt.near_multi(SEEDS[:9], minus=1).multi)
    multi, twins = next((one, twins) for one in multis if (twins := reference_walk.twins(one)))
    result = run("twins", stdin=multi)
    assert result.out == set_lines({*forms(twins)} - {multi}) != ""
    assert "several solutions" in result.err
    assert {*cluehunt.count_solutions(twins)} == {reference.count(multi)}
