import pytest

import reference
from campaigns import FIRST_38, FIRST_39, exported, key_of, query
from cluehunt import campaign_status, run_hunt, verify_campaign
from cluehunt.results import verify
from helpers import FORTIES, SEEDS, puzzle_of, snapshot

LAST = f"(SELECT max(id) FROM puzzles WHERE id < {FIRST_39} AND standing = 0)"


def test_a_sound_campaign_passes_unchanged(run, closed):
    before, counts = snapshot(closed), campaign_status(closed).counts
    result = run("verify", closed, "--all")
    assert result.status == 0
    assert result.out.splitlines()[1:] == [
        f"39s: minimal and canonical: all {counts[39]}",
        f"38s: minimal and canonical: all {counts[38]}",
        "Sound.",
    ]
    assert snapshot(closed) == before


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (f"UPDATE puzzles SET id = id + 1000 WHERE id = {LAST}", "without gaps"),
        (f"DELETE FROM puzzles WHERE id = {LAST}", "counters for 38"),
        ("UPDATE sizes SET stored = stored + 1 WHERE clues = 39", "counters for 39"),
        ("UPDATE sizes SET seeds = 0", "counters for 39"),
        ("UPDATE sizes SET rediscovered = 0", "counters for 38"),
        ("UPDATE sizes SET listed = 0 WHERE clues = 40", "known puzzles with 40"),
        ("DELETE FROM listed WHERE list = 2", "standing"),
        ("DELETE FROM listed WHERE list = 1", "standing"),
        (f"INSERT INTO listed SELECT 2, key FROM puzzles WHERE id = {LAST}", "standing"),
        ("INSERT INTO listed VALUES (2, x'00')", "key of the known lists"),
        ("INSERT INTO listed VALUES (1, x'00')", "a puzzle that is not stored"),
        ("UPDATE named_lists SET puzzles = 1", "list 1 does not hold the puzzles that it counts"),
        ("UPDATE named_lists SET kind = 'odd' WHERE id = 2", "of no known kind"),
        ("INSERT INTO claims VALUES (x'00', 'twins', 2)", "not a searched list"),
        ("INSERT INTO claims VALUES (x'00', 'leap', 2)", "there is no move 'leap'"),
        ("INSERT INTO strategy_state VALUES ('leap', 'x', 0, 0)", "there is no strategy 'leap'"),
        (f"UPDATE puzzles SET finder = NULL WHERE id = {LAST}", "must have a finder"),
        ("UPDATE puzzles SET finder = 1", "must have a finder"),
        (f"UPDATE puzzles SET finder = 9 WHERE id = {LAST}", "its finder has no name"),
        ("UPDATE finders SET name = 'another'", "own name"),
        (f"INSERT INTO cut_links VALUES ({FIRST_39}, 7, 'twins')", "parent 7 is missing"),
        (f"UPDATE puzzles SET parent = 7 WHERE id = {LAST}", "parent 7 is missing"),
        (f"UPDATE puzzles SET parent = NULL, move = NULL WHERE id = {LAST}", "neither a seed"),
        (f"UPDATE puzzles SET parent = id WHERE id = {LAST}", "from itself"),
        (f"UPDATE puzzles SET parent = {FIRST_38} WHERE parent ISNULL", "from itself"),
        ("DELETE FROM done WHERE move = 'near:2'", "is not marked as done"),
        ("UPDATE done SET stop = start + 1", "is not marked as done"),
        ("UPDATE done SET stop = stop + 1", "not a range of stored puzzles"),
        ("INSERT INTO done SELECT move, min_clues, start + 1, stop FROM done", "done twice"),
        ("UPDATE efforts SET runs = runs - 1", "more puzzles than it has run on"),
        ("UPDATE yields SET finds = finds + 1 WHERE move = 'near:2'", "yield of near:2"),
        (f"UPDATE puzzles SET key = zeroblob(41) WHERE id = {LAST}", "not a puzzle with 38"),
        (f"UPDATE puzzles SET key = 'text' WHERE id = {LAST}", "not a puzzle with 38"),
        (f"UPDATE puzzles SET found = 'noon' WHERE id = {LAST}", "its time"),
    ],
)
def test_each_check_of_the_tables_can_fail(run, campaign, change, fault):
    query(campaign, change)
    result = run("verify", campaign)
    assert result.status == 1
    assert fault in result.out
    assert "NOT SOUND" in result.out


def test_an_index_that_differs_from_the_table_is_found(campaign):
    key, path = key_of(SEEDS[0]), campaign / "campaign.sqlite"
    path.write_bytes(
        path.read_bytes().replace(key, key_of(SEEDS[20])).replace(key_of(SEEDS[20]), key, 1)
    )
    assert "missing from index" in verify_campaign(campaign).faults[0]


def spoiled(cause):
    """A puzzle with 39 clues that has this fault."""
    if cause == "several solutions":
        return reference.put(FORTIES[0], 80, ".")
    if cause == "subcanon form":
        return reference.transpose(SEEDS[0])
    puzzle = puzzle_of(38)
    right = next(reference.solutions(puzzle))[0]
    return reference.put(puzzle, 0, right if cause == "can be spared" else str(int(right) % 9 + 1))


@pytest.mark.parametrize(
    "cause", ["several solutions", "no solution", "can be spared", "subcanon form"]
)
def test_each_check_of_a_puzzle_can_fail(run, tmp_path, cause):
    run_hunt(tmp_path, seeds=SEEDS[:3], seconds=0)
    for table in ("puzzles", "listed"):
        sql = f"UPDATE {table} SET key = ? WHERE key = ?"
        query(tmp_path, sql, key_of(spoiled(cause)), key_of(SEEDS[2]))
    result = run("verify", tmp_path)
    assert result.status == 1
    assert result.out.startswith(f"puzzle {FIRST_39 + 2}: ")
    assert f"{cause}: {spoiled(cause)}\nNOT SOUND. Faults: 1.\n" in result.out


@pytest.mark.parametrize(
    ("goal", "checked"),
    [("high", {40: 2, 39: 3, 38: 1, 30: 1}), ("low", {30: 2, 38: 1, 39: 1, 40: 1})],
)
def test_the_top_sizes_follow_the_goal(closed, tmp_path, monkeypatch, goal, checked):
    small = [puzzle_of(30, index) for index in range(2)]
    seeds = [*FORTIES, *SEEDS[:3], *exported(closed, clues=38)[:3], *small]
    run_hunt(tmp_path, seeds=seeds, goal=goal, seconds=0)
    monkeypatch.setattr(verify, "SAMPLE", 1)
    progress = []
    result = verify_campaign(tmp_path, on_progress=lambda *both: progress.append(both))
    assert list(result.checked.items()) == list(checked.items())
    assert progress[-1] == (sum(checked.values()),) * 2
    assert verify_campaign(tmp_path, everything=True).checked == result.stored


def test_what_is_not_a_campaign_is_bad_input(run, tmp_path):
    assert run("verify", tmp_path).status == 2
