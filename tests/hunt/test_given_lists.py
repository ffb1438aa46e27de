import pytest

import cluehunt
from campaigns import exported, query
from cluehunt import campaign_status
from cluehunt.core.batch import to_strings
from helpers import SEEDS, SPARSE, lines, puzzle_of


def test_a_find_that_is_given_as_a_seed_stays_a_find(run, campaign):
    before, finds = campaign_status(campaign), exported(campaign, new=True)
    result = run("hunt", campaign, "--seed", "-", "--time", 0, stdin=lines(*exported(campaign)))
    after = campaign_status(campaign)
    assert (result.status, exported(campaign, new=True)) == (0, finds)
    assert (after.seeds, after.known, after.new) == (before.seeds, before.known, before.new)


@pytest.mark.parametrize(
    ("seed", "goal", "is_noted"),
    [
        (SPARSE, [], True),
        (SPARSE, ["--goal", "low"], False),
        (SPARSE, ["--goal", "high"], False),
        (SEEDS[0], [], False),
    ],
)
def test_sparse_seeds_in_a_high_hunt_get_a_note(run, tmp_path, seed, goal, is_noted):
    result = run("hunt", tmp_path, "--seed", "-", "--time", 0, *goal, stdin=seed)
    assert (result.status, "--goal low" in result.err) == (0, is_noted)


def test_a_hunt_with_no_move_to_run_says_why(run, tmp_path):
    options = "--goal", "low", "--max-clues", 18
    result = run("hunt", tmp_path, "--seed", "-", *options, stdin=puzzle_of(25))
    assert "There is no move to run: the hunt keeps 18 clues or fewer" in result.err


def test_a_known_list_beyond_the_memory_is_stored_whole(run, tmp_path):
    known = to_strings(cluehunt.morph(cluehunt.minus(SEEDS[:10], 2), random_seed=1))
    options = "--known", "-", "--memory", "100K", "--time", 0
    assert run("hunt", tmp_path, *options, stdin=lines(*known, *known[:50])).status == 0
    assert query(tmp_path, "SELECT count(*) FROM known") == [(len(known),)]
    assert query(tmp_path, "SELECT listed FROM sizes WHERE clues = 37") == [(len(known),)]


def test_python_takes_the_paths_of_lists_and_names_a_bad_line(tmp_path):
    a, b, campaign = tmp_path / "a.txt", tmp_path / "b.txt", tmp_path / "campaign"
    a.write_text(lines(f"{SEEDS[0]} blue", SEEDS[1]))
    b.write_text(lines(SEEDS[2], "." * 81))
    with pytest.raises(cluehunt.InputError, match=r"b\.txt, line 2: .*several solutions"):
        cluehunt.run_hunt(campaign, seeds=[a, b], seconds=0)
    cluehunt.run_hunt(campaign, seeds=a, known=[a, b], searched={"twins": b}, seconds=0)
    assert [(one.name, one.kind) for one in cluehunt.campaign_lists(campaign)] == [
        ("a.txt", "seed"),
        ("a.txt", "known"),
        ("b.txt", "known"),
        ("b.txt#2", "searched"),
    ]
    assert cluehunt.export_finds(campaign)["tag"] == ["blue", None]


@pytest.mark.parametrize("option", [["--known", "empty.txt"], ["--searched", "empty.txt", "twins"]])
@pytest.mark.parametrize("text", ["", "# The download failed.\n"])
def test_an_empty_list_to_compare_with_is_refused(run, tmp_path, monkeypatch, option, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").write_text(text)
    result = run("hunt", "new", *option)
    assert (result.status, "empty.txt: it holds no puzzle" in result.err) == (2, True)
    with pytest.raises(cluehunt.InputError, match="a known list: it holds no puzzle"):
        cluehunt.run_hunt("new", known=[])
    assert not (tmp_path / "new").exists()


def test_skip_bad_skips_a_seed_that_is_not_minimal(run, tmp_path):
    text = lines(f"{SEEDS[0]} a", f"{cluehunt.Puzzle(SEEDS[1]).solve()} b", f"{SEEDS[2]} c")
    assert "minimize" in run("hunt", tmp_path, "--seed", "-", "--time", 0, stdin=text).err
    result = run("hunt", tmp_path, "--seed", "-", "--time", 0, "--skip-bad", stdin=text)
    assert (result.status, "line 2: skipped" in result.err) == (0, True)
    table = cluehunt.export_finds(tmp_path)
    assert (table["puzzle"], table["tag"]) == ([SEEDS[0], SEEDS[2]], ["a", "c"])
