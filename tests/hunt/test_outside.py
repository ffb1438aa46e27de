"""Hunts that go by an outside rater."""

from collections import Counter

import pytest

import cluehunt
from campaigns import exported, query
from cluehunt import CampaignError, campaign_status, export_scores, run_hunt, verify_campaign
from cluehunt.core.batch import to_strings
from helpers import HARD, lines
from scripted_rater import command, score_of

HUNT = {"goal": "hard", "seeds": HARD[9], "moves": "expand,twins"}


def scores_in(directory):
    puzzles, scores = export_scores(directory)
    return {puzzle: one.rating for puzzle, one in zip(to_strings(puzzles), scores, strict=True)}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The scores of the closure under a rater that never fails."""
    directory, log = tmp_path_factory.mktemp("outside"), tmp_path_factory.mktemp("log") / "log"
    result = run_hunt(directory, **HUNT, rater=command("serate", "reverse=1", f"log={log}"))
    assert (result.ending, verify_campaign(directory).faults) == ("closed", [])
    assert Counter(log.read_text().split()) == Counter(exported(directory))
    assert result.status.scores == campaign_status(directory).scores
    return scores_in(directory)


def test_each_puzzle_has_its_own_score(whole):
    assert whole == {puzzle: score_of(puzzle) / 10 for puzzle in whole}
    assert len(whole) > 10


@pytest.mark.parametrize(
    ("style", "fault"), [("skfr", "drop"), ("shc", "drop"), ("serate", "crash"), ("shc", "kill")]
)
def test_a_failure_loses_no_puzzle_and_the_next_run_rates_it(whole, tmp_path, style, fault):
    scale = 10 if style == "shc" else 1
    rater = command(style, "input={input}", f"fault={fault}", "every=4")
    result = run_hunt(tmp_path, **HUNT, rater=rater)
    found = scores_in(tmp_path)
    bad = {puzzle for puzzle in found if score_of(puzzle) % 4 == 0}
    assert (result.ending, list(result.refused)) == ("unfinished", ["the rater"])
    assert result.status.unrated == len(bad) > 0
    assert found == {p: None if p in bad else pytest.approx(scale * whole[p]) for p in found}
    assert verify_campaign(tmp_path).faults == []
    assert run_hunt(tmp_path, **HUNT, rater=command(style, "input={input}")).ending == "closed"
    assert scores_in(tmp_path) == pytest.approx({p: scale * score for p, score in whole.items()})


def test_a_rater_that_always_hangs_leaves_the_seeds_unrated(run, tmp_path):
    rater = ["--rater", command("serate", "fault=hang"), "--rater-timeout", "0.3s"]
    result = run("hunt", tmp_path, "--goal", "hard", *rater, "--seed", "-", stdin=lines(*HARD[:2]))
    assert result.status == 1
    assert "stays unrated until the next run: the rater timed out after 0.3 s" in result.err
    assert "--rater-timeout 0.3s" in result.err.partition("Resume:")[2]
    assert [line[-2:] for line in run("export", tmp_path, "--scores").out.splitlines()] == [
        "\t-"
    ] * 2
    assert "unrated" in run("status", tmp_path).out
    assert "The rater has yet to score 2 puzzles" in run("report", tmp_path).out


def test_an_automatic_hunt_climbs_the_score(run, tmp_path):
    seed = min(to_strings(cluehunt.canon(HARD)), key=score_of)
    options = ["--goal", "hard", "--rater", command("shc")]
    result = run("hunt", tmp_path, *options, "--time", "3s", "--seed", "-", stdin=seed)
    announced = [line.split("\t") for line in result.out.splitlines()]
    scores = [score_of(seed), *(score_of(puzzle) for puzzle, _, _ in announced)]
    assert scores == sorted(set(scores))
    assert all(note.startswith(f"score {score_of(puzzle)}, ") for puzzle, _, note in announced)
    assert campaign_status(tmp_path).scores[0].rating == scores[-1]
    assert not (tmp_path / "records.txt").exists()


def test_a_score_beyond_the_explainer_s_record_is_saved(run, tmp_path):
    options = ["--goal", "hard", "--rater", command("generous"), "--moves", "expand"]
    result = run("hunt", tmp_path, *options, "--seed", "-", stdin=HARD[9])
    saved = (tmp_path / "records.txt").read_text().splitlines()[1::2]
    assert sorted(saved) == run("export", tmp_path, "--new", "--scores").out.splitlines() != []
    assert "A MINIMAL PUZZLE WITH SCORE 12.0, ED=12.0/1.2/1.2" in result.err
    assert "Only its minimality was checked" in result.err
    assert (tmp_path / "records.txt").read_text().count("only its minimality") == len(saved)


def test_a_stored_command_is_never_run(tmp_path, caplog):
    run_hunt(tmp_path / "c", **HUNT, rater=command("shc"), seconds=0)
    query(
        tmp_path / "c",
        "UPDATE settings SET value = ? WHERE name = 'rater'",
        f"touch {tmp_path}/ran",
    )
    with pytest.raises(CampaignError, match="runs no stored command; give `rater`"):
        run_hunt(tmp_path / "c")
    run_hunt(tmp_path / "c", moves="twins", rater=command("shc"))
    assert "the scores from 'touch" in caplog.text
    assert not (tmp_path / "ran").exists()


def test_a_known_program_s_failure_code_is_no_score(tmp_path):
    directory, log = tmp_path / "c", tmp_path / "log"
    # The last argument is ignored by the script, and makes it pass for SHC.
    rater = command("shc", "fault=code", "every=4", f"log={log}", "jar=/SHC.jar")
    result = run_hunt(directory, **HUNT, rater=rater)
    found = scores_in(directory)
    assert found == {one: score_of(one) if score_of(one) % 4 else None for one in found}
    assert None in found.values()
    assert (result.ending, "failure code" in result.refused["the rater"]) == ("unfinished", True)
    assert Counter(log.read_text().split()) == Counter(exported(directory))
    assert query(directory, "SELECT DISTINCT program FROM outside_ratings") == [("SHC",)]


def test_a_rater_goes_only_with_its_own_campaign(run, tmp_path):
    high_hunt = "hunt", tmp_path / "c", "--rater", command("serate")
    assert "--rater goes with --goal hard" in run(*high_hunt).err
    assert "no program" in run("hunt", tmp_path / "c", "--goal", "hard", "--rater", "no-such").err
    assert not (tmp_path / "c").exists()
    run_hunt(tmp_path / "c", seconds=0)
    assert "--rater goes with --goal hard" in run(*high_hunt).err


@pytest.mark.parametrize("within", [{}, {"symmetry": "half-turn"}])
def test_a_broken_rater_is_given_up_after_a_few_runs(tmp_path, within):
    seeds, calls = cluehunt.generate(500, **within, random_seed=1), []

    def broken(puzzles):
        calls.append(len(puzzles))
        raise OSError("no licence")

    result = run_hunt(tmp_path, goal="hard", seeds=seeds, **within, rater=broken, threads=2)
    assert (result.ending, "no licence" in result.refused["the rater"]) == ("unfinished", True)
    assert 8 <= len(calls) <= 12


def test_a_rater_that_fails_only_on_hard_puzzles_is_not_given_up(tmp_path):
    seeds = [*HARD, *to_strings(cluehunt.generate(40, random_seed=1))]

    def impatient(puzzles):
        return [1] * len(puzzles) if max(cluehunt.depth(puzzles)) < 3 else []

    result = run_hunt(tmp_path, goal="hard", seeds=seeds, moves="17:twins", rater=impatient)
    assert result.status.unrated == len(HARD)
