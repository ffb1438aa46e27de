"""Hunts with the well-known raters: three numbers, the morph rated, and several programs."""

import csv
import io
import json

import pytest

import cluehunt
from campaigns import exported, faults, query
from cluehunt import campaign_status, export_finds, merge_campaigns, run_hunt
from cluehunt.core.batch import to_strings
from helpers import HARD, SPARSE, forms, lines
from known_raters import numbers
from reference import pattern

[SEED] = forms([HARD[9]])
HUNT = {"goal": "hard", "seeds": SEED, "moves": "expand,twins"}


def patterns(puzzles):
    return set(map(pattern, puzzles))


def three_numbers(directory, **options):
    table = export_finds(directory, **options)
    rows = zip(table["er"], table["ep"], table["ed"], strict=True)
    return {one: row if row[0] else None for one, row in zip(table["puzzle"], rows, strict=True)}


def assert_rated_by(program, directory):
    found = three_numbers(directory)
    assert found == {one: numbers(program, one) for one in found}
    assert len(found) > 5
    assert faults(directory) == []


def test_all_three_numbers_are_kept_and_exported(run, raters, tmp_path):
    finds = []
    result = run_hunt(tmp_path, **HUNT, rater="skfr", on_find=finds.append)
    assert_rated_by("skfr", tmp_path)
    assert [one.three_numbers for one in finds] == [numbers("skfr", str(x.puzzle)) for x in finds]
    assert (result.status.rater, result.status.rank_by) == ("skfr", "er")
    best = sorted(filter(None, three_numbers(tmp_path).values()), reverse=True)[:3]
    top = run("export", tmp_path, "--top=3", "--bare", "--by=ed", "--by=er", "--by=depth").out
    assert [line.split("\t")[1:] for line in top.splitlines()] == [
        [str(ed), str(er), "3"] for er, _, ed in best
    ]
    post = run("export", tmp_path, "--format=forum").out
    assert "rated by skfr" in post
    for puzzle, three in three_numbers(tmp_path).items():
        assert f"{puzzle} {'ED={}/{}/{}'.format(*three) if three else 'unrated'}\n" in post
    first = next(
        csv.DictReader(
            io.StringIO(run("export", tmp_path, "--top=1", "--scores", "--format=csv").out)
        )
    )
    assert (first["er"], first["ed"], first["rater"]) == (str(best[0][0]), str(best[0][2]), "skfr")
    assert "The scores were not checked" in run("verify", tmp_path).out


def test_a_failure_code_is_no_record(raters, tmp_path):
    result = run_hunt(tmp_path, **HUNT, rater="serate")
    assert_rated_by("serate", tmp_path)
    assert (result.status.unrated > 0, (tmp_path / "records.txt").exists()) == (True, False)


@pytest.mark.parametrize("field", ["ep", "ed"])
def test_a_hunt_seeks_the_number_that_it_ranks_by(run, raters, tmp_path, field):
    run_hunt(tmp_path, **HUNT, rater="skfr")
    raters.log.write_text("")
    run_hunt(tmp_path, rater="skfr", rank_by=field, moves="twins")
    assert all(numbers("skfr", one) is None for one in raters.given())
    values = [one for one in export_finds(tmp_path)[field] if one]
    status = run_hunt(tmp_path, rater="skfr", seconds=0).status
    assert (status.rank_by, status.scores[0].rating) == (field, max(values))
    assert export_finds(tmp_path, top=4)[field] == sorted(values, reverse=True)[:4]
    assert cluehunt.export_scores(tmp_path).scores == [
        (None, er) for er in export_finds(tmp_path)["er"]
    ]
    assert faults(tmp_path) == []


def test_ranking_by_a_number_that_the_rater_lacks_says_so(tmp_path):
    result = run_hunt(tmp_path, **HUNT, rater=lambda puzzles: [1] * len(puzzles), rank_by="ed")
    assert (result.ending, "only one number" in result.refused["the rater"]) == ("unfinished", True)
    with pytest.raises(cluehunt.InputError, match="give `rater` too"):
        run_hunt(tmp_path / "new", goal="hard", rank_by="ed")


def test_the_scores_of_two_programs_are_never_mixed_and_none_is_lost(raters, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    run_hunt(ours, **HUNT, rater="skfr")
    by_skfr = three_numbers(ours)
    assert run_hunt(ours, rater="serate", seconds=0).status.scores == []
    assert set(three_numbers(ours).values()) == {None}
    run_hunt(ours, rater="serate", moves=HUNT["moves"])
    assert_rated_by("serate", ours)
    run_hunt(ours, rater="skfr", seconds=0)
    assert three_numbers(ours) == by_skfr
    run_hunt(
        theirs, **HUNT | {"seeds": [SEED, HARD[7]], "moves": "twins"}, rater="sukaku-forge-rate"
    )
    merge_campaigns(ours, theirs)
    assert {one: three for one, three in three_numbers(ours).items() if three} == {
        one: three for one, three in by_skfr.items() if three
    }
    run_hunt(ours, rater="sukaku-forge-rate", seconds=0)
    assert three_numbers(theirs).items() <= three_numbers(ours).items()
    assert (any(three_numbers(theirs).values()), faults(ours)) == (True, [])


def test_a_hard_campaign_takes_on_a_rater_later(raters, tmp_path):
    run_hunt(tmp_path, **HUNT)
    before = export_finds(tmp_path)
    status = run_hunt(tmp_path, rater="skfr", seconds=0).status
    assert (status.unrated, faults(tmp_path)) == (len(before["puzzle"]), [])
    assert query(tmp_path, "SELECT DISTINCT hardness FROM families") == [(302,)]
    run_hunt(tmp_path, rater="skfr", moves="twins")
    assert_rated_by("skfr", tmp_path)
    assert set(before["puzzle"]) <= set(exported(tmp_path))


def test_the_rater_gets_the_hardest_puzzles_first(tmp_path):
    seeds, given = [*to_strings(cluehunt.generate(30, random_seed=1)), *HARD[:2]], []

    def rater(puzzles):
        given.append([one for one in puzzles if one in forms(seeds)])
        return [1] * len(puzzles)

    run_hunt(tmp_path, goal="hard", seeds=seeds, moves="17:twins", rater=rater, threads=1)
    own = cluehunt.rate([one for batch in given for one in batch], by="depth,rating")
    hardness = iter(zip(own["depth"].tolist(), own["rating"].tolist(), strict=True))
    in_order = [one for batch in given for one in sorted(next(hardness) for _ in batch)[::-1]]
    assert in_order == sorted(in_order, reverse=True)
    assert (len(in_order), len(set(in_order)) > 3) == (32, True)


@pytest.mark.parametrize(("field", "keeps_easy_finds"), [("er", False), ("ed", True)])
def test_with_enough_hard_puzzles_a_hunt_for_er_keeps_no_easy_ones(
    raters, tmp_path, field, keeps_easy_finds
):
    hunt = {"goal": "hard", "seeds": HARD, "rater": "skfr", "rank_by": field, "seconds": 1}
    while not any(
        move.runs for name, move in run_hunt(tmp_path, **hunt).status.moves.items() if name == "1+1"
    ):
        pass
    assert (min(cluehunt.depth(exported(tmp_path))) < 2) == keeps_easy_finds


@pytest.mark.parametrize("kind", ["same_pattern", "pattern"])
def test_an_entry_is_rated_announced_and_exported_as_it_lies(run, raters, tmp_path, kind):
    morphs = to_strings(cluehunt.morph([SPARSE] * 9, random_seed=1))
    seed = next(one for one in morphs if numbers("skfr", one))
    finds, within = [], {kind: seed if kind == "pattern" else True}
    options = {"rater": "skfr", "until": 81 - seed.count("."), "seconds": 60}
    run_hunt(tmp_path, goal="hard", seeds=seed, **within, **options)
    # The report shows only rated finds, and a busy machine may need several runs to rate one.
    for _ in range(40):
        run_hunt(tmp_path, rater="skfr", seconds=1.5, on_find=finds.append)
        if any(three_numbers(tmp_path, new=True).values()):
            break
    assert patterns(raters.given()) == patterns([seed]) == patterns(exported(tmp_path))
    assert all(one.three_numbers == numbers("skfr", str(one.puzzle)) for one in finds)
    best = run("export", tmp_path, "--top=9", "--bare", "--by=er", "--by=ep", "--by=ed").out
    entries = lines(*(line for line in best.splitlines() if not line.endswith("-")))
    puzzles = lines(*(line[:81] for line in entries.splitlines()))
    again = run("rate", "--rater=skfr", "--by=er", "--by=ep", "--by=ed", stdin=puzzles)
    assert (again.status, again.out) == (0, entries)
    assert str(cluehunt.trace_puzzle(tmp_path, entries[:81])[-1].puzzle) == entries[:81]
    best_find = run("export", tmp_path, "--top=1", "--new").out
    assert best_find[:81] in run("report", tmp_path).out
    assert faults(tmp_path) == []


def test_a_score_of_another_morph_is_not_passed_off_and_is_rated_again(raters, tmp_path):
    [canonical] = forms([SPARSE])
    morphs = to_strings(cluehunt.morph([SPARSE] * 9, random_seed=1))
    seed = next(one for one in morphs if numbers("skfr", one))
    hunt = {"moves": "17:twins", "rater": "skfr"}
    run_hunt(tmp_path, goal="hard", seeds=seed, same_pattern=True, **hunt)
    before = three_numbers(tmp_path)
    query(tmp_path, "UPDATE outside_ratings SET rated = ?, ed = 5.5", canonical)
    assert exported(tmp_path) == [canonical]
    assert three_numbers(tmp_path, in_place=True) == dict.fromkeys(before)
    assert run_hunt(tmp_path, **hunt).status.scores == campaign_status(tmp_path).scores
    assert (three_numbers(tmp_path), faults(tmp_path)) == (before, [])


def test_a_puzzle_with_no_seed_s_pattern_is_rated_once_in_subcanon_form(raters, tmp_path):
    hunt = {"moves": "17:twins", "rater": "skfr"}
    run_hunt(tmp_path, goal="hard", seeds=HARD[9], same_pattern=True, **hunt, seconds=0)
    query(tmp_path, "DELETE FROM layouts")
    for _ in range(2):
        run_hunt(tmp_path, **hunt)
    assert (raters.given(), three_numbers(tmp_path)) == ([SEED], {SEED: numbers("skfr", SEED)})


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("score = 20.0", "a rater's failure code"),
        ("score = 3.3", "not the one that the campaign's rater gave it"),
        ("program = 'serate'", "not the one that the campaign's rater gave it"),
        ("rated = '=1+1'", "is not a puzzle of its size"),
    ],
)
def test_verify_sees_a_wrong_outside_score(raters, tmp_path, change, fault):
    run_hunt(tmp_path, **HUNT | {"moves": "17:twins"}, rater="skfr")
    query(tmp_path, f"UPDATE outside_ratings SET {change}")
    assert fault in faults(tmp_path)[0]


def test_json_lines_take_the_fields_asked_for(run, raters, tmp_path):
    run_hunt(tmp_path, **HUNT | {"moves": "17:twins"}, rater="skfr")
    row = json.loads(run("export", tmp_path, "--by=bxbb", "--format=jsonl").out)
    assert (row["bxbb"], row["er"], row["ep"], row["ed"]) == (2, *numbers("skfr", SEED))
