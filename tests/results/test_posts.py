"""What leaves a campaign for a forum or a spreadsheet."""

import codecs
import csv
import io
import re

import pytest

import cluehunt
from campaigns import SMALL, exported
from cluehunt import run_hunt
from helpers import HARD, SEEDS, lines


def post(run, directory, *options):
    return run("export", directory, "--format", "forum", *options).out


def test_a_post_reads_back_and_says_what_each_list_holds_of_its_sizes(run, closed):
    text, finds = post(run, closed, "--new"), exported(closed, new=True)
    assert text.startswith(
        f"{len(finds)} minimal puzzles with 39 or 38 clues, from a hunt with cluehunt, in subcanon"
        " form.\nThose with 39 clues are only new to this campaign. None is in these lists:\n"
        "- the known list (unnamed): 0 with 39 clues, 3 with 38 clues\n"
        "- the seed list (unnamed): 12 with 39 clues, 0 with 38 clues\n\n[code]\n"
    )
    assert run("union", "--bare", stdin=text).out == lines(*finds)
    assert "campaign" not in post(run, closed, "--new", "--clues", 38)
    assert "list" not in post(run, closed)


def test_a_list_of_another_size_supports_no_claim(run, tmp_path):
    (tmp_path / "[url]39s.txt").write_text(lines(*SEEDS))
    run_hunt(tmp_path / "c", **SMALL, known=tmp_path / "[url]39s.txt")
    text = post(run, tmp_path / "c", "--new", "--clues", 38)
    assert "They are new to this campaign; no known list holds any of their size." in text
    assert "- the known list (url)39s.txt: 0 with 38 clues\n" in text


def test_a_report_names_the_lists_too(run, closed):
    compared = run("report", closed).out.partition('<p id="compared">')[2].partition("</p>")[0]
    assert compared.startswith("They are new to this campaign; no known list holds any")
    assert "the known list (unnamed): 0 with 39 clues" in compared
    assert "the seed list (unnamed): 12 with 39 clues" in compared


def test_a_post_of_hard_puzzles_says_that_expansions_were_compared(run, tmp_path):
    run_hunt(tmp_path, goal="hard", seeds=HARD[9], moves="twins")
    text = post(run, tmp_path, "--new", "--scores")
    assert ("new to this campaign" in text, text.endswith(" 3 2\n[/code]\n")) == (True, True)
    run_hunt(tmp_path, known=HARD[:2], seconds=0)
    text = post(run, tmp_path, "--new")
    assert (
        "or has the expansion of a puzzle in a known list:\n- the known list (unnamed): 2 " in text
    )


def test_a_long_list_becomes_several_posts_within_the_forum_s_limit(run, tmp_path):
    run_hunt(tmp_path / "c", moves="39:2,38:2", min_clues=37)
    for number in range(40):
        (tmp_path / f"{'n' * 200}{number}").write_text(SEEDS[number])
    known = sorted(tmp_path.glob("n*"))
    run_hunt(tmp_path / "c", known=known, seconds=0)
    text = post(run, tmp_path / "c", "--new", "--scores", "--memory", "1M")
    *posts, rest = text.split("[/code]\n")
    assert (len(posts) > 1, max(map(len, posts)) < 59_900, rest) == (True, True, "")
    numbers = [(str(number + 1), str(len(posts))) for number in range(len(posts))]
    assert re.findall(r"This is post (\d+) of (\d+)\.", text) == numbers
    assert "- and 16 more lists" in text
    assert run("union", "--bare", stdin=text).out == lines(*exported(tmp_path / "c", new=True))


def table_of(run, directory, tags, encoding="utf-8"):
    seeds = lines(*(f"{puzzle}\t{tag}" for puzzle, tag in zip(SEEDS, tags, strict=False)))
    run("hunt", directory, "--seed", "-", "--time", 0, stdin=seeds.encode(encoding))
    return run("export", directory, "--format", "csv").raw


def test_a_tag_stays_text_in_a_spreadsheet(run, tmp_path):
    guarded = ["=1+1", "+49", "@SUM(A1)", "-2", "1/2", "Jan 5", "SEPT1", "Okt. 2020", "true"]
    plain = ['mine, "best"', "run 2", "Janet"]
    raw = table_of(run, tmp_path, [*guarded, *plain, "mith;=1+1"])
    shown = [row["tag"] for row in csv.DictReader(io.StringIO(raw.decode("ascii")))]
    assert shown == [*(f"'{tag}" for tag in guarded), *plain, "mith;'=1+1"]
    assert cluehunt.export_finds(tmp_path)["tag"] == [*guarded, *plain, "mith;=1+1"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_survives_and_is_marked_for_excel(run, tmp_path, encoding):
    raw = table_of(run, tmp_path, ["G\xe9rard"], encoding)
    assert raw.startswith(codecs.BOM_UTF8)
    assert next(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"))))["tag"] == "G\xe9rard"
    assert cluehunt.export_finds(tmp_path)["tag"] == ["G\xe9rard"]
