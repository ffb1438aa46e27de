import json
from collections import Counter

import pytest

import cluehunt
from campaigns import copied, exported, faults, query, runs
from cluehunt import Puzzle, Score, campaign_status, export_scores, run_hunt, verify_campaign
from cluehunt.campaign.families import Rating
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, clue_counts, to_strings
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.moves.table import move_named
from cluehunt.objectives import hard
from cluehunt.objectives.hard import Hard
from helpers import HARD, eased, forms, lines, puzzle_of, start, wait_until
from scripted_rater import command
from walking import Enough

SEED = HARD[9]
CLOSED = {"goal": "hard", "seeds": SEED, "moves": "expand,twins"}


def score(puzzle):
    return Score(*Puzzle(puzzle).rate(by="depth,rating", limit=99).values())


def expansions(puzzles):
    return forms(to_strings(cluehunt.expand(puzzles)))


def closure(seeds, neighbours, least):
    found, fresh = set(), set(forms(seeds))
    while fresh:
        found |= fresh
        fresh = {one for one in set(neighbours(list(fresh))) - found if score(one) >= least}
    return sorted(found)


@pytest.fixture(scope="module")
def hunted(tmp_path_factory):
    directory = tmp_path_factory.mktemp("hard")
    assert run_hunt(directory, **CLOSED).ending == "closed"
    return directory


def test_given_moves_reach_their_closure(hunted):
    def neighbours(puzzles):
        inside = cluehunt.minimize(cluehunt.expand(puzzles))
        return to_strings(inside) + to_strings(cluehunt.twins(puzzles))

    puzzles, moves = exported(hunted), campaign_status(hunted).moves
    assert puzzles == closure([SEED], neighbours, (2, 7))
    assert (
        moves["twins"].runs == len(puzzles) > moves["expand"].runs == len(expansions(puzzles)) > 1
    )


def test_status_counts_expansions_and_grids(hunted, run):
    puzzles, state = exported(hunted), json.loads(run("status", hunted, "--json").out)
    counts = {"stored": len(puzzles), "seeds": 1, "known": 0, "new": len(puzzles) - 1}
    assert state["scores"] == [
        {"depth": 3, "rating": 2, **counts, "expansions": len(expansions(puzzles))}
    ]
    assert state["grids"] == len(forms(to_strings(cluehunt.solve(puzzles).grids)))
    assert state["queues"] == {"expand": 0, "twins": 0}
    assert "depth 3, bxbb 2" in run("status", hunted).out


def test_export_trace_and_report_show_the_scores(hunted, run):
    puzzles = exported(hunted, new=True)
    rows = [f"{puzzle}\t{81 - puzzle.count('.')}\t3\t2" for puzzle in puzzles]
    assert run("export", hunted, "--new", "--scores").out == lines(*rows)
    assert run("export", hunted, "--new", "--scores", "--bare").out.startswith(
        f"{puzzles[0]}\t3\t2\n"
    )
    assert run("export", hunted, "--scores", "--multi").status == 2
    assert run("trace", hunted, puzzles[0]).out.count("\tdepth 3, bxbb 2\n") >= 2
    page = run("report", hunted).out
    assert f"<b>{len(puzzles)}</b>new with depth 3, bxbb 2" in page
    assert "the hardest minimal Sudoku puzzles" in page


def test_a_campaign_by_size_is_rated_as_it_is_exported(closed):
    puzzles, scores = export_scores(closed, clues=39)
    assert scores == list(map(score, to_strings(puzzles))) != []


def test_known_puzzles_are_told_apart(hunted, tmp_path):
    known = exported(hunted, new=True)[:3]
    for directory in (tmp_path / "before", copied(hunted, tmp_path / "after")):
        [level] = run_hunt(directory, **CLOSED, known=known).status.scores
        assert [level] == campaign_status(directory).scores
        listed = set(expansions(known))
        new = [one for one in exported(hunted, new=True) if not listed & {*expansions([one])}]
        assert exported(directory, new=True) == new != []
        assert (level.known, level.new) == (len(exported(hunted)) - 1 - len(new), len(new))


@pytest.mark.parametrize("rater", [None, command("shc")], ids=["own", "outside"])
def test_a_puzzle_is_known_if_a_list_holds_its_expansion(hunted, tmp_path, rater):
    finds, options = exported(hunted, new=True), CLOSED | {"rater": rater}
    posted = to_strings(cluehunt.morph(cluehunt.expand(finds[-1:])))
    new = [one for one in finds if expansions([one]) != forms(posted)]
    assert len(new) < len(finds) - 1
    unsolvable = "12345678." + "........9" + "." * 63
    run_hunt(tmp_path / "told", **options, known=[*posted, unsolvable])
    run_hunt(tmp_path / "later", **options)
    run_hunt(tmp_path / "lister", **options, known=posted, seconds=0)
    assert cluehunt.merge_campaigns(tmp_path / "later", tmp_path / "lister").no_longer_new > 1
    for directory in (tmp_path / "told", tmp_path / "later"):
        assert (exported(directory, new=True), faults(directory)) == (new, [])
        cluehunt.campaign_lists(directory, remove="(unnamed)")
        assert (exported(directory, new=True), faults(directory)) == (finds, [])


def with_expansion_of(clues):
    """A minimal puzzle whose expansion has a number of clues in the range `clues`."""
    puzzles = random_minimal(400, 1)
    sizes = clue_counts(cluehunt.expand(puzzles)).tolist()
    return next(one for one, size in zip(to_strings(puzzles), sizes, strict=True) if size in clues)


def test_a_large_expansion_is_searched_if_that_is_cheap(tmp_path):
    seed = with_expansion_of([41])
    with ThreadExecutor(1) as executor:
        outcome = executor.submit(move_named("expand"), as_batch(seed)).result()
    assert forms(to_strings(outcome.puzzles)) == to_strings(
        cluehunt.minimize(cluehunt.expand(seed))
    )
    assert len(outcome.passed_over) == 0


def test_a_hunt_that_passed_over_an_expansion_never_claims_closure(run, tmp_path):
    ours, copy = tmp_path / "ours", tmp_path / "copy"
    run_hunt(ours, goal="hard", seeds=with_expansion_of([53]), moves="expand")
    cluehunt.merge_campaigns(copy, ours, ours)
    for directory in (ours, copy):
        result = run("hunt", directory, "--moves", "expand")
        assert (result.status, "Closed" in result.err) == (1, False)
        assert "expand is incomplete: it passed over 1 of the expansions" in result.err
        status = campaign_status(directory)
        assert (status.passed_over, status.moves["expand"].runs) == ({"expand": 1}, 1)
        assert [one.complete for one in status.coverage.values()] == [[]]
    assert "expand has passed over 1 of the expansions" in run("status", ours).out
    assert run_hunt(ours, moves="twins").ending == "closed"


def test_each_expansion_is_rated_once_over_all_runs(tmp_path, monkeypatch):
    rated, scores = Counter(), Hard.scores

    def counting(self, batch, cancel):
        rated.update(to_strings(batch))
        return scores(self, batch, cancel)

    monkeypatch.setattr(Hard, "scores", counting)
    for moves in ("twins", "expand,twins", "expand,twins"):
        run_hunt(tmp_path, **CLOSED | {"moves": moves}, threads=4)
    assert rated == Counter(expansions(exported(tmp_path)))


def test_a_killed_hunt_resumes_with_every_score_right(tmp_path):
    with start("hunt", tmp_path, "--goal", "hard") as hunt:
        wait_until(lambda: runs(tmp_path) > 30)
        hunt.kill()
    before = set(exported(tmp_path))
    status = run_hunt(tmp_path, seconds=1).status
    puzzles, scores = export_scores(tmp_path)
    assert set(forms(HARD)) < before <= set(to_strings(puzzles))
    assert scores[::20] == list(map(score, to_strings(puzzles[::20])))
    assert {"expand", "add", "1+1", "1+1/tridagon"} <= set(status.queues)


def test_only_a_find_that_beats_the_best_is_announced(tmp_path):
    def note(find):
        announced.append(find)
        if len(announced) == 3:
            raise Enough

    announced, seed = [], puzzle_of(24)
    with pytest.raises(Enough):
        run_hunt(tmp_path, goal="hard", seeds=seed, seconds=120, on_find=note)
    scores = [score(seed), *(find.score for find in announced)]
    assert scores == sorted(set(scores))
    assert scores[1:] == [score(find.puzzle) for find in announced]
    assert not any(find.is_record for find in announced)


def test_a_find_beyond_the_records_is_checked_saved_and_announced(run, tmp_path, monkeypatch):
    monkeypatch.setattr(hard, "_RECORDS", {1: 1})
    seed = next(p for p in map(puzzle_of, range(22, 30)) if score(p) >= (1, 2))
    options = [
        "--goal",
        "hard",
        "--moves",
        f"{81 - seed.count('.')}:1+1",
        "--until",
        81 - seed.count("."),
    ]
    result = run("hunt", tmp_path, *options, "--threads", 1, "--seed", "-", stdin=seed)
    saved = [line.split("\t") for line in (tmp_path / "records.txt").read_text().splitlines()[1::2]]
    assert [tuple(map(int, row[2:])) for row in saved] == [score(row[0]) for row in saved] != []
    assert result.err.count("A MINIMAL PUZZLE WITH DEPTH 1, B ") == len(saved)
    assert {line[:81] for line in result.out.splitlines()} == {row[0] for row in saved}
    assert "beyond the public records" in run("report", tmp_path).out


@pytest.mark.parametrize(
    ("value", "is_record"),
    [
        (0, False),
        (130, False),
        (131, True),
        (214, False),
        (215, True),
        (302, False),
        (303, True),
        (400, True),
    ],
)
def test_the_public_records(value, is_record):
    assert Hard().is_record_score(Rating(value)) == is_record


@pytest.mark.parametrize(
    ("families", "least"),
    [
        ({0: 5}, 0),
        ({0: 5, 104: 1, 203: 9}, 101),
        ({104: 900, 105: 600, 106: 400, 203: 9}, 105),
        ({104: 900, 203: 10}, 200),
        ({202: 5000, 203: 999}, 202),
        ({210: 5000}, 207),
        ({203: 5000, 302: 1}, 207),
    ],
)
def test_what_an_automatic_hunt_keeps(families, least):
    assert Hard().least_score(families, max(families)) == least


def test_verify_finds_a_wrong_depth_without_the_kernel(tmp_path, rng, run):
    seeds = to_strings(cluehunt.minimize(eased(rng, 2, 3)))
    run_hunt(tmp_path, goal="hard", seeds=[p for p in seeds if score(p).depth == 2][:2], seconds=0)
    assert "The depth is right in each of the" in run("verify", tmp_path).out
    query(tmp_path, "UPDATE families SET score = 302 WHERE id = (SELECT min(id) FROM families)")
    [fault] = verify_campaign(tmp_path).faults
    assert "its depth is 2, not 3" in fault


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("DELETE FROM members WHERE id = (SELECT max(id) FROM members)", "it has no family"),
        ("UPDATE families SET members = members + 1", "does not have the members that it counts"),
        ("UPDATE families SET score = 'high'", "its score is impossible"),
    ],
)
def test_verify_finds_damaged_families(hunted, tmp_path, change, fault):
    query(copied(hunted, tmp_path), change)
    assert fault in verify_campaign(tmp_path).faults[0]


@pytest.mark.parametrize("option", ["--from-scratch", "--moves=walk"])
def test_options_of_other_goals_are_refused(run, tmp_path, option):
    result = run("hunt", tmp_path / "new", "--goal", "hard", option)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert "hard hunt" in result.err
