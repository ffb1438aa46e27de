"""Hunts that keep to a symmetry or to a bare pattern."""

import json
import re

import pytest

import cluehunt
import reference
from campaigns import exported, faults, query
from cluehunt import CampaignError, campaign_status, merge_campaigns, run_hunt, verify_campaign
from cluehunt.campaign import checker
from cluehunt.core.batch import to_strings
from cluehunt.core.patterns import ALL_KINDS
from helpers import DIAGONAL_39, SEEDS, SPARSE, forms, lines, puzzle_of
from reference_symmetry import shows
from scripted_rater import command
from walking import Enough, hunt_until

PATTERN = reference.pattern(puzzle_of(24))
HUNTS = {
    "diagonal": {"symmetry": "diagonal", "min_clues": 35},
    "half-turn": {"symmetry": "half-turn", "min_clues": 34},
    "sticks": {"symmetry": "sticks", "min_clues": 34},
    "low": {"goal": "low", "symmetry": "mirror"},
    "hard": {"goal": "hard", "symmetry": "quarter-turn"},
    "rated": {"goal": "hard", "symmetry": "half-turn", "rater": command("shc")},
    "pattern": {"pattern": PATTERN},
    "hard pattern": {"goal": "hard", "pattern": PATTERN},
    "rated pattern": {"goal": "hard", "pattern": PATTERN, "rater": command("shc")},
}


def hunt_for_finds(directory, **options):
    """Hunts until a find is announced, and returns that find."""

    def stop(find):
        raise Enough(find)

    with pytest.raises(Enough) as stopped:
        run_hunt(directory, **{"random_seed": 1} | options, on_find=stop, seconds=300)
    return stopped.value.args[0]


def hunt_until_it_holds(count, directory, **options):
    options = {"threads": None, "seconds": 300} | options
    hunt_until(lambda status: sum(status.counts.values()) >= count, directory, **options)


def lies_right(puzzle, hunt):
    kind = hunt.get("symmetry")
    return shows(puzzle, kind) if kind else reference.pattern(puzzle) == PATTERN


@pytest.mark.parametrize("name", HUNTS)
def test_it_needs_no_seed_and_keeps_its_constraint_when_resumed(tmp_path, name):
    hunt = HUNTS[name]
    hunt_until_it_holds(1, tmp_path, **hunt)
    per_run = {key: hunt[key] for key in hunt.keys() & {"min_clues", "rater"}}
    hunt_until_it_holds(len(exported(tmp_path)) + 10, tmp_path, **per_run)
    lying, status = exported(tmp_path, in_place=True), campaign_status(tmp_path)
    assert all(lies_right(puzzle, hunt) for puzzle in lying)
    assert forms(lying) == forms(exported(tmp_path, new=True))
    assert cluehunt.select(lying, minimal=True).all()
    assert (status.symmetry, status.pattern) == (hunt.get("symmetry"), hunt.get("pattern"))
    assert faults(tmp_path) == []
    chain = cluehunt.trace_puzzle(tmp_path, lying[0])
    assert (chain[0].move, len({str(one.puzzle) for one in chain})) == ("random", len(chain))


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_low_hunts_take_every_kind_and_announce_finds_that_show_it(tmp_path, kind):
    find = hunt_for_finds(tmp_path, goal="low", symmetry=kind)
    assert shows(str(find.puzzle), kind)
    assert forms([find.puzzle])[0] in exported(tmp_path, new=True)


def test_a_low_hunt_gets_down_to_a_bound_that_random_puzzles_do_not_reach(tmp_path):
    hunt = {"goal": "low", "symmetry": "diagonal", "random_seed": 1}
    result = run_hunt(tmp_path, **hunt, max_clues=19, until=19, seconds=300)
    assert (result.ending, result.status.max_clues) == ("until", 19)


def test_a_high_hunt_announces_finds_that_show_the_symmetry(tmp_path):
    find = hunt_for_finds(tmp_path, symmetry="diagonal", moves="walk")
    assert (find.move, shows(str(find.puzzle), "diagonal")) == ("walk", True)


def test_the_report_the_status_and_the_tables_show_the_constraint(run, tmp_path):
    directory = tmp_path / "campaign"
    hunt_for_finds(directory, goal="low", symmetry="half-turn")
    assert run("report", directory, "-o", tmp_path / "page.html").status == 0
    page = (tmp_path / "page.html").read_text()
    puzzles = re.findall(r"[.1-9]{81}", page)
    assert "It keeps to the symmetry half-turn" in page
    assert {shows(puzzle, "half-turn") for puzzle in puzzles} == {True}
    assert "the symmetry half-turn" in run("status", directory).out
    assert "the symmetry half-turn" in run("export", directory, "--in-place", "--format=forum").out
    row = json.loads(run("export", directory, "--format=jsonl").out.splitlines()[0])
    assert (row["move"], row["parent"], row["standing"]) == ("random", None, "new")


def test_given_moves_reach_their_closure_among_the_symmetric_puzzles(run, tmp_path, rng):
    hunt = ["hunt", tmp_path, "--symmetry=diagonal", "--min-clues=37", "--seed", "-"]
    result = run(
        *hunt, "--moves=2+2o,39:3,38:3,37:3", stdin=reference.random_morph(DIAGONAL_39, rng)
    )
    stored, status = exported(tmp_path), campaign_status(tmp_path)
    assert ("Closed under " in result.err, status.moves["39:2+2o"].runs) == (True, 1)
    around = cluehunt.near(stored, minus=3, min_clues=37)
    assert to_strings(around[cluehunt.select(around, symmetry="diagonal")]) == stored
    assert 1 < len(stored) < len(around)


def test_given_moves_on_a_pattern_start_from_random_puzzles_and_reach_their_closure(run, tmp_path):
    (dealt := tmp_path / "dealt.txt").write_text(lines(PATTERN.replace("x", "1").replace(".", "0")))
    result = run("hunt", tmp_path / "game", "--pattern", dealt, "--moves", "twins")
    assert "Closed under 24:twins," in result.err
    assert {reference.pattern(line[:81]) for line in result.out.splitlines()} == {PATTERN}


@pytest.fixture(params=[{"symmetry": "diagonal"}, {"pattern": PATTERN}], ids=str)
def small(request, tmp_path):
    """A closed campaign of a few random puzzles, and the options that made it."""
    options = request.param | {"goal": "low", "moves": "twins"}
    run_hunt(tmp_path / "small", **options, random_seed=1)
    return tmp_path / "small", options


def test_verify_checks_the_constraint(run, small):
    directory, _ = small
    result = run("verify", directory)
    assert (result.status, "Each of those has a morph with the " in result.out) == (0, True)
    for name, other in (("symmetry", "full"), ("pattern", reference.pattern(puzzle_of(24, 1)))):
        query(
            directory, "UPDATE settings SET value = ? WHERE name = ? AND value NOTNULL", other, name
        )
    causes = {fault.split(": ")[1] for fault in verify_campaign(directory).faults}
    assert {cause.startswith("no morph of it has the ") for cause in causes} == {True}


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_the_checker_takes_only_a_true_morph_that_shows_the_symmetry(kind, rng):
    lying, other = to_strings(cluehunt.generate(2, symmetry=kind, random_seed=1))
    [form], morphs = forms([lying]), (lying, other, reference.random_morph(lying, rng), "." * 81)
    passes = [checker.layout_fault(form, kind, morph) is None for morph in morphs]
    assert passes == [True, False, False, False]
    others = [one for one in ALL_KINDS if checker.layout_fault(form, one, lying) is None]
    assert others == [one for one in ALL_KINDS if shows(lying, one)]


def test_campaigns_with_one_constraint_merge(small, tmp_path, rng):
    directory, options = small
    if "pattern" in options:
        options["pattern"] = reference.random_morph(puzzle_of(24), rng)
    run_hunt(tmp_path / "other", **options, random_seed=2)
    merge_campaigns(both := tmp_path / "both", directory, tmp_path / "other", directory)
    assert exported(both, new=True) == sorted({*exported(directory), *exported(tmp_path / "other")})
    assert set(exported(directory, in_place=True)) < set(exported(both, in_place=True))
    assert verify_campaign(both).faults == []


@pytest.mark.parametrize(
    "other",
    [
        {"symmetry": "mirror"},
        {"pattern": SPARSE},
        {},
        {"same_pattern": True, "seeds": puzzle_of(24)},
    ],
    ids=str,
)
def test_campaigns_with_different_constraints_do_not_merge(small, tmp_path, other):
    run_hunt(tmp_path / "other", goal="low", seconds=0, **other)
    for ours, theirs in ((small[0], tmp_path / "other"), (tmp_path / "other", small[0])):
        before = exported(ours)
        with pytest.raises(CampaignError, match="it keeps to "):
            merge_campaigns(ours, theirs)
        assert exported(ours) == before


def test_symmetric_walks_merge_and_go_on(tmp_path):
    for seed, name in enumerate("ab"):
        hunt_until_it_holds(5, tmp_path / name, **HUNTS["diagonal"], random_seed=seed)
    merge_campaigns(tmp_path / "both", tmp_path / "a", tmp_path / "b")
    hunt_until_it_holds(len(exported(tmp_path / "both")) + 5, tmp_path / "both", min_clues=35)
    assert all(shows(puzzle, "diagonal") for puzzle in exported(tmp_path / "both", in_place=True))
    assert faults(tmp_path / "both") == []


def test_a_campaign_cannot_change_its_constraint_or_take_a_seed_without_it(run, small, campaign):
    for directory in (small[0], campaign):
        for option in ("--symmetry=half-turn", f"--pattern={SPARSE}"):
            result = run("hunt", directory, option)
            assert (result.status, "in a new directory" in result.err) == (2, True)
    result = run("hunt", small[0], "--seed", "-", stdin=lines("", SEEDS[0]))
    assert (result.status, "line 2: no morph of it has the " in result.err) == (2, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--symmetry=mirror"], "no unique puzzle is its own mirror image"),
        (["--symmetry=quarter-turn"], "choose from: half-turn, diagonal, sticks"),
        (["--symmetry=diagonal", f"--pattern={PATTERN}"], "give either --pattern or --symmetry"),
        (["--symmetry=diagonal", "--moves=twins"], "add walk to --moves"),
        (["--symmetry=diagonal", "--same-pattern"], "give --seed FILE"),
        (["--symmetry=diagonal", "--moves=random"], "the move random is for"),
        (["--moves=random"], "the move random is for"),
        (["--moves=2+2o"], "the move 2+2o needs orbits"),
        ([f"--pattern={PATTERN}", "--moves=walk"], "does not go with the move walk"),
        ([f"--pattern={PATTERN}", "--min-clues=30"], "has a size that is kept"),
        (["--pattern", "x" * 9 + "." * 72], "it has 9 clues"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_made(run, tmp_path, options, cause):
    result = run("hunt", tmp_path / "new", *options)
    assert (result.status, cause in result.err, list(tmp_path.iterdir())) == (2, True, [])
