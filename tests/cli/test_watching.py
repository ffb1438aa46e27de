"""The live display of a hunt, and `status`, on a terminal and off one."""

import json
import re
import signal
import subprocess

import pytest

import cluehunt
from campaigns import exported, long_hunt
from cluehunt import campaign_status, run_hunt
from cluehunt.hunt.overview import _share, overview_rows
from helpers import HARD, SEEDS, lines, start
from posix_tools import needs_posix
from terminal import on_terminal

RANGE = r"[\d,]+ to [\d,]+"
FIGURES = r"[\d,]+ +\d+ \w+ ago +[\d,.]+/\w+ +(-|\d+%)"


def from_headline(screen):
    """The overview, which must be on the screen once, and last."""
    [at] = [number for number, line in enumerate(screen) if "hunt is running." in line]
    return screen[at:]


def has_whole_overview(screen):
    return re.search(r"Best find.*\n[.\d]{81}$|Best find.*\n[.\d]+\n[.\d]+$", "\n".join(screen))


@pytest.mark.parametrize("columns", [60, 120])
def test_the_live_display_fits_is_redrawn_in_place_and_is_wiped(tmp_path, columns):
    long_hunt(tmp_path)
    # A flood of new 38s would make it too early for their forecast, so only 39s are kept.
    options = "--moves", "walk", "--min-clues", "39"
    with on_terminal("hunt", tmp_path, *options, columns=columns, rows=99) as terminal:
        first = from_headline(terminal.wait_for(has_whole_overview))
        screen = terminal.wait_for(lambda now: has_whole_overview(now) and first[0] not in now)
        later, last = from_headline(screen), terminal.interrupt()
    assert first[0].startswith("A hunt is running. Time so far: 60.0 min")
    tables = (
        [rf" +new +last find +recent rate +listed +next hour +next day\n39s +{FIGURES} .*"]
        if columns == 120
        else [rf" +listed\n39s +{FIGURES}\n38s +{FIGURES}\n +next hour +next day\n"]
    )
    for overview in (first, later):
        text = "\n".join(overview)
        assert all(re.search(table, text) for table in tables), text
        assert re.search(rf"^38s.* {RANGE} +{RANGE}$", text, re.M)
        assert max(map(len, overview)) < columns
        assert "queue" not in text
        assert "twins" not in text
        assert "".join(overview)[-81:] in exported(tmp_path, clues=39, new=True)
    assert "Interrupted." in last
    assert not any("hunt is running" in line or "next hour" in line for line in last)


def test_the_finds_scroll_above_the_display(tmp_path):
    with on_terminal("hunt", tmp_path, columns=140, rows=99) as terminal:
        screen = terminal.wait_for(lambda now: has_whole_overview(now) and "by walk" in str(now))
    finds = screen[1 : -len(from_headline(screen))]
    assert finds
    assert all(re.fullmatch(r"[.\d]{81} +39 +new to this campaign, by \S+", one) for one in finds)


def test_a_log_gets_plain_lines(tmp_path, run, monkeypatch):
    monkeypatch.setattr("cluehunt.system.progress._FIRST_LINE_SECONDS", 0)
    long_hunt(tmp_path)
    log = run("hunt", tmp_path, "--moves", "walk", "--time", 0).err
    figures = r"[\d,]+ new, last find \d+ \w+ ago, recent rate [\d,.]+/min"
    forecast = f"next hour {RANGE}, next day {RANGE}"
    assert re.match(rf"1:00:0\d  39s: .*; 38s: {figures}, {forecast}\n", log)
    assert re.fullmatch(r"[ -~\n]*", log)


def test_status_opens_with_the_overview_and_the_queues_follow(tmp_path, run):
    long_hunt(tmp_path)
    listed = exported(tmp_path, clues=39, new=True)[1:]
    run_hunt(tmp_path, seconds=0, known=listed)
    text = run("status", tmp_path).out
    assert text.startswith("No hunt is running. Time so far: 60.0 min")
    assert re.search(rf"^39s +1 +\d+ \w+ ago .*\n38s +{FIGURES} +{RANGE} +{RANGE}\n", text, re.M)
    [best] = exported(tmp_path, clues=39, new=True)
    assert text.index("Rates are over the last 15.0 min") < text.index(best) < text.index("queued")


def test_a_list_of_39s_says_nothing_of_how_many_38s_are_listed(tmp_path):
    long_hunt(tmp_path)
    for clues, expected in (39, "-"), (38, "100%"):
        run_hunt(tmp_path, seconds=0, known=exported(tmp_path, clues=clues))
        [row] = [row for row in overview_rows(campaign_status(tmp_path), 0) if row.name == "38s"]
        assert row.listed == expected


def test_a_hard_hunt_shows_the_share_that_is_listed_once_it_has_a_list(tmp_path):
    for known, expected in (None, False), (HARD[9:10], True):
        run_hunt(tmp_path, goal="hard", seeds=HARD[9:10], known=known, moves="twins,expand")
        assert {one.has_list for one in campaign_status(tmp_path).top} == {expected}


def test_the_json_has_the_fields_for_watching(tmp_path, run):
    run_hunt(tmp_path / "early", seeds=SEEDS[:12], moves="39:2", min_clues=38)
    early = json.loads(run("status", tmp_path / "early", "--json").out)
    assert early["running"] is False
    assert early["forecast"] == {"39": None, "38": None}
    assert "too early" not in run("status", tmp_path / "early").out
    long_hunt(tmp_path / "late")
    late = json.loads(run("status", tmp_path / "late", "--json").out)
    table = cluehunt.export_finds(tmp_path / "late", clues=38, new=True)
    assert late["last_find"]["38"] == max(table["time"]).timestamp()
    hour, day = late["forecast"]["38"].values()
    assert 0 < hour[0] < hour[1] < hour[2]
    assert all(more > less for less, more in zip(hour, day, strict=True))


def test_status_says_when_it_is_too_early(tmp_path, run):
    run_hunt(tmp_path, until=39)
    assert "It is too early to forecast" in run("status", tmp_path).out


def test_watch_redraws_what_fits_until_it_is_stopped(tmp_path):
    long_hunt(tmp_path)
    with on_terminal("status", tmp_path, "--watch", rows=16, columns=60) as terminal:
        terminal.wait_for(lambda screen: str(screen).startswith("['No hunt is running."))
        with start("hunt", tmp_path, stdout=subprocess.DEVNULL) as hunt:
            try:
                screen = terminal.wait_for(lambda now: now[0].startswith("A hunt is running."))
            finally:
                hunt.kill()
        assert from_headline(screen) == screen
        assert len(screen) == 15
        terminal.wait_for(lambda screen: screen[0].startswith("No hunt is running."))
        terminal.interrupt()
        assert terminal.process.returncode == 130


@needs_posix
def test_watch_gives_a_script_one_object_on_each_line(closed):
    with start("status", closed, "--watch", "--json") as watch:
        seen = [json.loads(watch.stdout.readline()) for _ in range(2)]
        watch.send_signal(signal.SIGINT)
    assert seen[0] == seen[1]
    assert seen[0]["new"]["39"]


@pytest.mark.parametrize(
    ("part", "whole", "text"),
    [(0, 9, "0%"), (1, 999, "1%"), (1, 2, "50%"), (998, 999, "99%"), (9, 9, "100%")],
)
def test_a_share_is_none_or_all_only_if_it_is_so(part, whole, text):
    assert _share(part, whole) == text


@pytest.mark.parametrize(
    "hunt",
    [
        ["--seed", "seeds.txt", "--moves", "39:2", "--min-clues", 39],
        ["--seed", "hard.txt", "--moves", "twins,expand", "--goal", "hard"],
    ],
)
def test_a_hunt_with_no_known_list_says_how_to_check_its_finds(tmp_path, run, monkeypatch, hunt):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seeds.txt").write_text(lines(*SEEDS[:12]))
    (tmp_path / "hard.txt").write_text(lines(HARD[9]))
    message = run("hunt", "mine", *hunt).err
    assert "new only to this campaign" in message
    export, diff = re.search(r"list: cluehunt (.*) \| cluehunt (.*)", message).groups()
    (tmp_path / "FILE").write_text(lines(exported("mine", new=True)[0]))
    unlisted = run(*diff.split(), stdin=run(*export.split()).out)
    assert "only to this campaign" not in run("hunt", "mine", *hunt, "--known", "FILE").err
    assert unlisted.status == 0
    assert {line[:81] for line in unlisted.out.splitlines()} <= set(exported("mine", new=True))
    assert unlisted.out
