import re
import shlex
import shutil
import subprocess
import sys
from itertools import combinations, pairwise

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import cluehunt
from campaigns import (
    FIRST_39,
    can_unshare,
    change_times,
    copied,
    exported,
    key_of,
    long_hunt,
    query,
)
from cluehunt import campaign_status, run_hunt, trace_puzzle, write_report
from cluehunt.report import best, curves, facts, rendering
from cluehunt.report.layout import layout
from helpers import FORTIES, HARD, SEEDS, SPARSE, snapshot
from scripted_rater import command

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = '<img src=x onerror=alert(1)> & {{ 7*7 }} "Zoë\'s" $x^$'


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    # The browser's own background traffic gets no names, and where possible no network at all.
    program = tmp_path_factory.mktemp("browser") / "chromium"
    command = [*(["unshare", "-rn"] if can_unshare("-rn", "true") else []), CHROMIUM]
    program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    program.chmod(0o700)
    with sync_playwright() as playwright:
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=program, args=arguments)


def visit(browser, path):
    """The page, and every request for another file, message and dialog that it caused."""
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: request.url == path.as_uri() or events.append(request.url))
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(str(event)))
    page.goto(path.as_uri())
    return page, events


def test_the_page_in_chromium(browser, closed, tmp_path):
    directory, path = copied(closed, tmp_path / HOSTILE), tmp_path / "page.html"
    query(directory, "INSERT INTO efforts VALUES (?, 39, 1, 1)", HOSTILE)
    write_report(directory, path)
    page, events = visit(browser, path)
    status = campaign_status(directory)
    assert page.inner_text("h1") == HOSTILE
    assert page.locator("img, script").count() == 0
    assert [row.split() for row in page.locator("#counts tbody tr").all_inner_texts()] == [
        [str(n) for n in (c, status.counts[c], status.seeds[c], status.known[c], status.new[c])]
        for c in (39, 38)
    ]
    assert page.locator("#yield tbody th").all_inner_texts() == list(status.moves)
    assert re.findall(r"\d+ clues", page.text_content("#time svg")) == ["39 clues", "38 clues"]
    dots = [page.locator(f"#clusters #{standing} use").count() for standing in ("new", "seed")]
    assert dots == [status.new[39], 12]
    clusters = cluehunt.cluster(exported(closed, clues=39), ["twins", "minus:2"]).numbers.max()
    assert f"in {clusters} cluster" in page.inner_text("#clusters")

    first = page.locator("#best article").first
    puzzle = first.locator("title").text_content()
    assert puzzle in exported(closed, clues=39, new=True)
    assert "".join(first.locator("g text").all_text_contents()) == puzzle.replace(".", "")
    first.locator("summary").click()
    chain = [str(one.puzzle) for one in trace_puzzle(closed, puzzle)]
    assert first.locator("td code:visible").all_inner_texts() == chain
    for width in (1280, 380):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert events == []


def sections(page):
    return [one.get_attribute("id") for one in page.locator("section").all()]


def test_the_page_opens_with_the_best_finds_and_their_forecast(browser, tmp_path):
    long_hunt(directory := tmp_path / "campaign")
    write_report(directory, path := tmp_path / "page.html")
    page, events = visit(browser, path)
    assert sections(page) == ["best", "time", "list", "clusters", "counts", "yield"]
    page.set_viewport_size({"width": 1280, "height": 900})
    assert page.locator("#time svg").bounding_box()["y"] < 900
    status = campaign_status(directory)
    assert page.locator("#time svg [id^=forecast]").count() == sum(
        map(bool, status.forecast.values())
    )
    name, new, *_, hour, _ = (
        page.locator("#overview tbody tr").nth(1).locator("*").all_inner_texts()
    )
    least, _, most = status.forecast[38].hour
    assert (name, new, hour) == ("38s", str(status.new[38]), f"{least} to {most}")
    assert events == []


def test_a_hard_page_has_the_curve_of_the_best_score_and_its_tables_last(browser, tmp_path):
    directory, path = tmp_path / "campaign", tmp_path / "page.html"
    run_hunt(directory, goal="hard", seeds=HARD[9], moves="twins,expand", rater=command("serate"))
    change_times(directory, f"1700000000 + id % {10**12} * 60")
    write_report(directory, path)
    page, _ = visit(browser, path)
    assert sections(page) == ["best", "time", "list", "clusters", "scores", "counts", "yield"]
    table, bests = cluehunt.export_finds(directory, new=True), []
    for _, loss in sorted(zip(table["time"], (-one for one in table["rating"]), strict=True)):
        bests += [-loss] if -loss > max(bests, default=0) else []
    first_panel = page.text_content("#time svg").partition("Best score")[0]
    assert re.findall(r"score ([\d.]+)", first_panel) == list(map(str, bests))
    assert len(bests) > 1


def test_a_request_would_be_noticed(browser, closed, tmp_path):
    write_report(closed, path := tmp_path / "page.html")
    path.write_text(path.read_text().replace("<body>", '<body><img src="other.png">'))
    assert any("other.png" in event for event in visit(browser, path)[1])


def text_of(page):
    return " ".join(re.sub(r"<[^>]*>", "", page).split())


def test_the_graph_follows_the_goal_and_no_seed_is_drawn_as_a_find(run, tmp_path):
    for goal, sizes in (("high", ["40", "39"]), ("low", ["22"])):
        run_hunt(tmp_path / goal, seeds=[FORTIES[0], SEEDS[0], SPARSE], goal=goal, seconds=0)
        page = run("report", tmp_path / goal).out
        assert 'id="best"' not in page
        assert f"with {' or '.join(sizes)} clues, in" in text_of(page)
        assert "No move has been run yet" in page


def test_the_best_finds_come_from_different_seeds_with_their_nearest_listed(run, tmp_path):
    seeds, known = [FORTIES[0], *SEEDS[::2]], SEEDS[1:9:2]
    run_hunt(tmp_path, seeds=seeds, known=known, moves="39:2,38:1,39:twins", min_clues=38)
    new = exported(tmp_path, clues=39, new=True)
    origins = {trace_puzzle(tmp_path, one)[0].puzzle for one in new}
    drawn = facts.gather(tmp_path).best
    assert len(drawn) == 6
    assert len({one.origin.puzzle for one in drawn if one.standing == "new"}) == min(
        len(origins), 6
    )
    assert 1 < len(origins) < len(new)
    page = text_of(run("report", tmp_path).out)
    for one in drawn[:3]:
        find = str(one.steps[-1].puzzle)
        assert find in new
        n, m = min(found[:2] for found in cluehunt.distance(find, seeds + known))
        assert cluehunt.distance(find, one.nearest.puzzle)[0][:2] == (n, m)
        assert f"{{-{n},+{m}}} to the nearest listed puzzle, in the" in page
        assert one.nearest.puzzle in page


def test_lesser_finds_are_drawn_if_the_top_size_has_only_seeds(tmp_path):
    run_hunt(tmp_path, seeds=SEEDS[0], moves="39:2", min_clues=37)
    assert campaign_status(tmp_path).new[39] == 0
    assert {one.steps[-1].puzzle.clue_count for one in facts.gather(tmp_path).best} == {38}


def test_an_early_new_find_is_listed_however_many_known_ones_follow(campaign, monkeypatch):
    new = exported(campaign, clues=39, new=True)
    id_of_key = "SELECT id FROM puzzles WHERE key = ?"
    first, *later = sorted(new, key=lambda one: query(campaign, id_of_key, key_of(one)))
    run_hunt(campaign, known=later, seconds=0)
    monkeypatch.setattr(facts, "MOST_IN_GRAPH", len(later))
    assert facts.gather(campaign).listed == [f"{first}\t39"]


def test_the_page_says_what_it_leaves_out(run, campaign, monkeypatch):
    query(campaign, "UPDATE puzzles SET parent = id - 1 WHERE id > ?", FIRST_39 + 11)
    assert not re.search("Only the best|left out|not drawn|too long", run("report", campaign).out)
    monkeypatch.setattr(facts, "MOST_IN_GRAPH", 13)
    monkeypatch.setattr(best, "MOST_STEPS", 1)
    monkeypatch.setattr(best, "MOST_LISTED_PUZZLES", 1)
    monkeypatch.setattr(rendering, "_thinned", lambda pairs: pairs[:0])
    text = text_of(run("report", campaign).out)
    assert f"Only the best and latest 13 of the {campaign_status(campaign).counts[39]}" in text
    assert re.search(r"too long.*\d moves? left out.*Links not drawn", text)


def test_thinning_leaves_every_puzzle_a_link(monkeypatch):
    monkeypatch.setattr(rendering, "_MOST_LINKS", 5)
    drawn = rendering._thinned(np.array([*combinations(range(20), 2), (20, 21)]))
    assert set(drawn.ravel()) == set(range(22))
    assert len(drawn) <= 5 + 22


def test_a_curve_has_exact_points_and_its_forecast_goes_on_from_them(tmp_path, monkeypatch):
    long_hunt(tmp_path)
    monkeypatch.setattr(curves, "MOST_POINTS", 5)
    curve, status = facts.gather(tmp_path).curves.finds[1], campaign_status(tmp_path)
    times = [one.timestamp() for one in cluehunt.export_finds(tmp_path, clues=38, new=True)["time"]]
    assert curve.points[::4, 0].tolist() == [min(times), max(times)]
    assert all(finds == sum(one <= time for one in times) for time, finds in curve.points)
    assert curve.forecast[0, 1:].tolist() == [len(times)] * 3
    assert (curve.forecast[-1, 1:] - len(times)).tolist() == pytest.approx(
        status.forecast[38].hour, 0.05
    )


def test_a_layout_keeps_clusters_apart_and_links_short():
    path, ring = np.arange(30), np.arange(30, 42)
    links = np.array([*pairwise(path), *pairwise([*ring, ring[0]])])
    places = layout([path, ring, np.array([42]), np.array([43])], links)
    apart = np.linalg.norm(places[:, None] - places, axis=2) + 99 * np.eye(44)
    assert apart.min() > 0.6
    assert apart[links[:, 0], links[:, 1]].max() < 2


def test_a_cluster_with_more_nodes_than_pivots_keeps_its_shape():
    """It is a lattice of 20 by 20, whose far corners must end up far apart."""
    nodes = np.arange(400).reshape(20, 20)
    links = np.array(
        [pair for lines in (nodes, nodes.T) for line in lines for pair in pairwise(line)]
    )
    places = layout([nodes.ravel()], links)
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    assert (apart + np.eye(400)).min() > 0.6
    assert np.median(apart[links[:, 0], links[:, 1]]) < 2 < 20 < min(apart[0, 399], apart[19, 380])


def test_a_failed_report_changes_nothing(run, campaign, tmp_path):
    (tmp_path / "old.html").write_text("old")
    before = snapshot(tmp_path)
    assert run("report", tmp_path / "missing", "-o", tmp_path / "old.html").status == 2
    assert run("report", campaign, "-o", campaign / "campaign.sqlite").status == 2
    assert snapshot(tmp_path) == before


def test_without_the_extra_only_the_report_fails(closed):
    code = "import sys; sys.modules.update(jinja2=None, matplotlib=None); import cluehunt.__main__"
    result = subprocess.run([sys.executable, "-c", code, "report", closed], capture_output=True)
    assert result.returncode == 1
    assert result.stderr.startswith(b"cluehunt: the report needs jinja2")
    assert b'pip install ".[report]"' in result.stderr
