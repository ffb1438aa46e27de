"""Who found what: a list may make a find less new, but never takes the find away."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

import cluehunt
from campaigns import SMALL, exported, faults, query, runs
from cluehunt import CampaignList, campaign_lists, campaign_status, merge_campaigns, run_hunt
from cluehunt.campaign.directory import writing
from helpers import HARD, SEEDS, lines, snapshot

OPTIONS = ["--moves", SMALL["moves"], "--min-clues", 38]


@pytest.fixture
def mine(tmp_path):
    run_hunt(tmp_path / "mine", **SMALL)
    return tmp_path / "mine"


def saved(path, puzzles):
    path.parent.mkdir(exist_ok=True)
    path.write_text(lines(*puzzles))
    return path


def test_a_mistaken_known_list_is_announced_and_can_be_removed(run, mine, tmp_path):
    finds, before = exported(mine, new=True), campaign_status(mine)
    wrong = saved(
        tmp_path / "wrong.txt", [*cluehunt.as_strings(cluehunt.morph(finds[:5])), SEEDS[99]]
    )
    result = run("hunt", mine, "--known", wrong, *OPTIONS)
    assert "5 finds stop being new: the known list 'wrong.txt' holds 5\n" in result.err
    assert "stop being new" not in run("hunt", mine, "--known", wrong, *OPTIONS).err
    assert run("export", mine, "--new", "--bare").out == lines(*finds[5:])
    assert run("export", mine, "--found", "--bare").out == lines(*finds)
    assert run("lists", mine).out == "(unnamed)\tseed\t12\nwrong.txt\tknown\t6\n"
    result = run("lists", mine, "--remove", "wrong.txt")
    assert (result.out, "5 finds are new again" in result.err) == ("(unnamed)\tseed\t12\n", True)
    assert (campaign_status(mine), exported(mine, new=True), faults(mine)) == (before, finds, [])


def test_a_puzzle_stays_known_while_any_list_holds_it(run, mine, tmp_path):
    finds = exported(mine, new=True)
    x, y = saved(tmp_path / "x/pub.txt", finds[:4]), saved(tmp_path / "y/pub.txt", finds[2:5])
    copy = saved(tmp_path / "copy.txt", finds[:4])
    result = run("hunt", mine, "--known", x, "--known", y, *OPTIONS)
    assert "5 finds stop being new: the known list 'pub.txt' holds 4; the known list" in result.err
    run("hunt", mine, "--known", y, "--known", x, "--known", copy, *OPTIONS)
    assert [one.name for one in campaign_lists(mine)[1:]] == ["pub.txt", "pub.txt#2", "copy.txt"]
    for name, known in [("pub.txt", finds[:5]), ("copy.txt", finds[2:5]), ("pub.txt#2", [])]:
        campaign_lists(mine, remove=name)
        assert exported(mine, new=True) == [one for one in finds if one not in known]
        assert faults(mine) == []


def test_the_scores_of_a_hard_campaign_follow_a_removal(tmp_path):
    before = run_hunt(tmp_path, goal="hard", seeds=HARD[9], moves="twins").status
    assert run_hunt(tmp_path, known=exported(tmp_path), moves="twins").status.scores[0].new == 0
    campaign_lists(tmp_path, remove="(unnamed)")
    assert campaign_status(tmp_path) == before


def test_the_moves_of_a_removed_searched_list_wait_again(tmp_path, mine):
    directory, claim = tmp_path / "told", {SMALL["moves"]: SMALL["seeds"]}
    run_hunt(directory, **SMALL, searched=claim | {"twins": SEEDS[:2]})
    assert (exported(directory, found=True), runs(directory)) == ([], 0)
    assert campaign_lists(directory, remove="(unnamed)")[-1] == CampaignList(
        "(unnamed)#2", "searched", 2, "twins"
    )
    queues = campaign_status(directory).queues
    assert (queues["39:2"], queues["39:twins"]) == (12, 10)
    campaign_lists(directory, remove="(unnamed)#2")
    run_hunt(directory, **SMALL)
    assert (exported(directory, new=True), faults(directory)) == (exported(mine, new=True), [])


@pytest.mark.parametrize(
    ("name", "cause"), [("(unnamed)", "is a seed list"), ("nothing", "can be removed are: none")]
)
def test_only_a_known_or_searched_list_can_be_removed(run, mine, name, cause):
    before, result = snapshot(mine), run("lists", mine, "--remove", name)
    assert (result.status, cause in result.err, snapshot(mine)) == (2, True, before)


def test_a_running_hunt_allows_a_listing_but_no_removal(run, campaign, tmp_path):
    with writing(campaign, lambda *_: None):
        assert run("lists", campaign).out.count("\n") == 2
        assert "hunt is running" in run("lists", campaign, "--remove", "(unnamed)").err
    assert run("lists", tmp_path / "missing", "--remove", "x").status == 2
    assert not (tmp_path / "missing").exists()


@pytest.mark.parametrize("option", ["--seed", "--focus"])
def test_its_own_finds_as_seeds_make_no_list(run, mine, option):
    finds = exported(mine, new=True)
    run("hunt", mine, option, "-", "--time", 0, stdin=lines(*finds))
    assert (len(campaign_lists(mine)), exported(mine, new=True)) == (1, finds)
    run("hunt", mine, option, "-", "--time", 0, stdin=lines(*finds, SEEDS[99]))
    assert (campaign_lists(mine)[1].puzzles, exported(mine, new=True)) == (1, finds)


def test_finds_that_a_friend_took_as_seeds_stay_mine(run, mine, tmp_path):
    finds, friend = exported(mine, new=True), tmp_path / "friend"
    before = [cluehunt.trace_puzzle(mine, one) for one in finds]
    run("hunt", friend, "--seed", saved(tmp_path / "posted.txt", finds[:7]), "--time", 0)
    for ours, theirs in ((friend, mine), (mine, friend)):
        result = run("merge", ours, theirs)
        assert "7 finds stop being new: the seed list 'posted.txt' holds 7\n" in result.err
        table = cluehunt.export_finds(ours, found=True)
        assert (table["puzzle"], set(table["finder"])) == (finds, {"mine"})
        assert table["standing"] == ["seed"] * 7 + ["new"] * (len(finds) - 7)
        assert ([cluehunt.trace_puzzle(ours, one) for one in finds], faults(ours)) == (before, [])
    assert merge_campaigns(mine, friend).no_longer_new == 0


def test_a_merge_counts_their_finds_that_our_lists_hold(mine, tmp_path):
    run_hunt(tmp_path / "ours", seeds=SEEDS[99], known=exported(mine, new=True)[:3], seconds=0)
    assert merge_campaigns(tmp_path / "ours", mine).no_longer_new == 3


def test_the_claims_of_others_come_in_only_on_trust(run, mine, tmp_path):
    liar, finds = tmp_path / "liar", exported(mine, new=True)
    claim = saved(tmp_path / "claim.txt", SMALL["seeds"])
    run("hunt", liar, "--seed", claim, "--searched", claim, "39:5,twins", *OPTIONS)
    result = run("merge", tmp_path / "wary", liar)
    assert "'claim.txt' counts only as known; --trust would accept its moves" in result.err
    assert run("lists", tmp_path / "wary").out == "claim.txt\tseed\t12\nclaim.txt\tknown\t12\n"
    assert "on trust" not in run("hunt", tmp_path / "wary", *OPTIONS).err
    assert exported(tmp_path / "wary", new=True) == finds

    trusting = tmp_path / "trusting"
    assert "--trust" not in run("merge", trusting, liar, "--trust").err
    assert "--trust" not in run("merge", trusting, liar).err
    assert "on trust" in run("hunt", trusting, *OPTIONS).err
    assert exported(trusting, new=True) == []
    run("lists", trusting, "--remove", "claim.txt")
    run("hunt", trusting, *OPTIONS)
    assert (exported(trusting, new=True), faults(trusting)) == (finds, [])


def test_since_gives_no_seed(run, tmp_path):
    run("hunt", tmp_path, "--time", 0)
    assert run("export", tmp_path, "--since", "1h").out == ""
    assert run("export", tmp_path, "--since", "1h", "--format", "forum").out.startswith("0 minimal")


def finders(run, directory):
    rows = map(json.loads, run("export", directory, "--format", "jsonl").out.splitlines())
    return {row["puzzle"]: row["finder"] for row in rows}


def test_a_find_keeps_the_name_that_its_campaign_had_then(run, tmp_path, monkeypatch):
    (tmp_path / "first").mkdir()
    monkeypatch.chdir(tmp_path / "first")
    run_hunt(".", **SMALL, seconds=0)
    monkeypatch.chdir(tmp_path)
    directory = (tmp_path / "first").rename(tmp_path / "moved")
    run_hunt(directory, **SMALL | {"moves": "39:2"})
    early = finders(run, directory)
    assert set(early.values()) == {None, "first"}
    run("hunt", directory, "--name", "Zo\xeb", "--time", 0)
    run_hunt(directory, **SMALL)
    assert finders(run, directory) == dict.fromkeys(exported(directory), "Zo\xeb") | early != early


def test_a_name_stays_text_in_a_spreadsheet(run, tmp_path):
    run_hunt(tmp_path, **SMALL, name="=1+1")
    text = run("export", tmp_path, "--found", "--format", "csv").out
    assert {row["finder"] for row in csv.DictReader(io.StringIO(text))} == {"'=1+1"}
    header = run("export", tmp_path, "--clues", 17, "--scores", "--format", "csv").out
    assert header == "puzzle,clues,parent,move,time,standing,tag,depth,rating,finder\r\n"


@pytest.mark.parametrize("name", ["", " ", "a\tb", "a\x1b[2J", "x" * 256])
def test_a_name_that_cannot_be_printed_is_refused(run, tmp_path, name):
    result = run("hunt", tmp_path / "new", "--name", name)
    assert (result.status, "--name" in result.err, snapshot(tmp_path)) == (2, True, {})


def test_the_documented_tables_and_query_work(mine):
    finds = exported(mine, new=True, clues=39)
    run_hunt(mine, known=finds[:1], searched={"twins": [finds[0], SEEDS[99]]}, seconds=0)
    assert len(query(mine, "SELECT key FROM known")) == 2
    assert [move for _, move in query(mine, "SELECT key, move FROM searched")] == ["twins"] * 2
    lists = query(mine, "SELECT name, moves, puzzles FROM lists")
    assert lists == [("(unnamed)", "", 1), ("(unnamed)#2", "twins", 2)]
    page = (Path(__file__).parents[2] / "docs/reference/campaign.md").read_text("utf-8")
    [sql] = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
    assert {row[0] for row in query(mine, sql)} == set(finds[1:]) != set()
