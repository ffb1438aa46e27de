"""Taking results out: to a post, a spreadsheet, a notebook, or a list's own lines."""

import csv
import io
import json
import os
import sys
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest

import cluehunt
import reference
from campaigns import exported, query
from cluehunt import InputError, trace_puzzle
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch
from cluehunt.formats.durations import rate
from cluehunt.moves.near import Near
from helpers import DATA, SEEDS, SPARSE, lines, start, wait_until
from posix_tools import open_terminal


def test_csv_and_jsonl_carry_what_trace_says(run, closed):
    rows = list(csv.DictReader(io.StringIO(run("export", closed, "--format", "csv").out)))
    objects = list(map(json.loads, run("export", closed, "--format", "jsonl").out.splitlines()))
    assert rows == [{name: str(value or "") for name, value in one.items()} for one in objects]
    assert [one["puzzle"] for one in objects] == exported(closed)
    assert [one["puzzle"] for one in objects if one["standing"] == "new"] == exported(
        closed, new=True
    )
    assert {one["standing"] for one in objects} == {"new", "known", "seed"}
    for one in objects[::5]:
        *before, own = trace_puzzle(closed, one["puzzle"])
        assert one["parent"] == (str(before[-1].puzzle) if before else None)
        assert (one["move"], datetime.fromisoformat(one["time"])) == (own.move, own.found)
    assert run("convert", stdin=run("export", closed, "--format", "csv").out).status == 0
    assert run("export", closed, "--format", "csv", "--clues", 17).out.count("\n") == 1


def test_since_takes_a_date_a_time_or_an_age(run, campaign):
    noon = datetime(2020, 5, 17, 12, tzinfo=UTC)
    query(campaign, "UPDATE puzzles SET found = ? WHERE clues = 39", int(noon.timestamp()))
    every, recent = exported(campaign, found=True), exported(campaign, clues=38)
    for since in ("2020-05-17", "2020-05-17 12:00", "2020-05-17T14:00:00+02:00", "5000d"):
        assert run("export", campaign, "--bare", "--since", since).out == lines(*every)
    for since in ("2020-05-17T12:00:01Z", "2d", date(2020, 5, 18), timedelta(hours=1)):
        assert exported(campaign, since=since) == recent
    for since in ("yesterday", "2020", "17/05/2020"):
        with pytest.raises(InputError, match="is not a time"):
            exported(campaign, since=since)


@pytest.mark.parametrize("memory", ["1G", "2K"])
def test_as_given_keeps_the_first_list_s_lines(run, tmp_path, rng, memory):
    morphs = [reference.random_morph(puzzle, rng).replace(".", "0") for puzzle in SEEDS[:6] * 2]
    mine = [f"{number}; {morph} ;=tag" for number, morph in enumerate(morphs)]
    (tmp_path / "a").write_text(lines(*SEEDS[:4]))
    (tmp_path / "b").write_text(lines(*SEEDS[2:5]))

    def printed(name, *more):
        words = [name, "--as-given", "--memory", memory, "-", tmp_path / "a", tmp_path / "b", *more]
        return run(*words, stdin=lines(*mine)).out

    assert printed("diff") == lines(mine[5], mine[11])
    assert printed("intersect") == lines(*mine[2:4], *mine[8:10])
    assert printed("intersect", "--count") == "4\n"
    assert cluehunt.is_listed(morphs[:6], tmp_path / "b", SEEDS[0]).tolist() == [1, 0, 1, 1, 1, 0]


def test_clusters_of_the_lines_as_given(run, rng):
    given = [f"{reference.random_morph(p, rng)}\tmine {at}" for at, p in enumerate(SEEDS[:30] * 2)]
    plain = dict(
        line.split("\t", 1)
        for line in run("cluster", "--by", "twins", stdin=lines(*given)).out.splitlines()
    )
    printed = run("cluster", "--by", "twins", "--as-given", stdin=lines(*given)).out.splitlines()
    expected = [
        f"{line}\t{plain[puzzle]}" for line, puzzle in zip(given, SEEDS[:30] * 2, strict=True)
    ]
    assert printed == sorted(expected, key=lambda line: int(line.split("\t")[2]))


def test_results_are_columns_that_pandas_takes(closed, tmp_path):
    (tmp_path / "list").write_text(lines(f"{SEEDS[5]} five", SEEDS[0], f"7,{SEEDS[5]}"))
    table = pd.DataFrame(cluehunt.read_tagged(tmp_path / "list"))
    assert table.tag.tolist() == ["five", "", "7"]
    assert cluehunt.as_strings(cluehunt.as_batch(table.puzzle)) == table.puzzle.tolist()
    clusters = pd.DataFrame(cluehunt.cluster(table.puzzle, "pattern").columns())
    assert clusters.puzzle.tolist() == table.puzzle.tolist()
    assert clusters.cluster[0] == clusters.cluster[2] != clusters.cluster[1]
    assert pd.DataFrame(cluehunt.rate(table.puzzle)).shape == (3, 3)
    assert pd.DataFrame(cluehunt.stats(table.puzzle).columns()).to_numpy().tolist() == [[39, 2]]
    finds = pd.DataFrame(cluehunt.export_finds(closed, new=True))
    assert finds.puzzle.tolist() == exported(closed, new=True)
    assert finds.time.dt.year.min() > 2020


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("PYTHONWARNINGS", raising=False)  # Jupyter's kernel has warnings of its own.
    notebook = nbformat.read(Path(__file__).parents[1] / "docs/example.ipynb", as_version=4)
    client = nbclient.NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}})
    client.km = client.create_kernel_manager()
    client.km.ip = "127.0.0.1"
    client.execute(cleanup_kc=True)
    shown = {
        kind
        for cell in notebook.cells
        for out in cell.get("outputs", [])
        for kind in out.get("data", {})
    }
    assert {"image/svg+xml", "text/html"} <= shown


@pytest.mark.parametrize(("puzzle", "move"), [(SEEDS[0], Near(4)), (SPARSE, Near(2, 2))])
def test_one_deep_search_says_how_far_it_is(puzzle, move):
    shares = []
    with ThreadExecutor(1) as executor:
        running = executor.submit(move, as_batch(puzzle), alone=True)
        wait_until(
            lambda: shares.append(executor.begun()) or running.done() or len(set(shares)) > 4
        )
    inside = [share for share in shares if share]
    assert len(set(inside)) > 1
    assert inside == sorted(inside)
    assert inside[-1] <= 1


def test_a_summary_has_labels_only_on_a_terminal(run, tmp_path):
    (tmp_path / "list").write_text(lines(*SEEDS[:2]))
    words, (ours, theirs) = (
        ["cluster", tmp_path / "list", "--by", "pattern", "--summary"],
        open_terminal(),
    )
    with start(*words, stdout=theirs) as process:
        assert process.wait() == 0
    assert os.read(ours, 4096).split() == [
        b"puzzles",
        b"in",
        b"it",
        b"clusters",
        *run(*words).raw.split(),
    ]
    os.close(ours)
    os.close(theirs)


def test_a_report_lists_its_best_finds_and_stretches_no_rate(run, closed):
    listed = run("report", closed).out.partition("<pre><code>")[2].partition("</code>")[0]
    assert (
        sorted(listed.splitlines())
        == run("export", closed, "--new", "--clues", 39).out.splitlines()
        != []
    )
    assert [rate(90, seconds) for seconds in (0.5, 3, 180, 7200)] == ["", "30/s", "30/min", "45/h"]


@pytest.mark.parametrize(
    ("day", "typed", "text"),
    [
        (14, ["AB", "", "AB -> A"], "AB\n\nAB -> A"),
        (15, ["1163", "1381"], "1163\n1381"),
        (16, ["C200B40A82"], "C200B40A82"),
        (17, ["target area: x=20..30, y=-10..-5"], "target area: x=20..30, y=-10..-5"),
        (17, ["target", "area:", "x=20..30,", "y=-10..-5"], "target area: x=20..30, y=-10..-5"),
        (18, ["[1,2]", "[[3,4],5]"], "[1,2]\n[[3,4],5]"),
    ],
)
def test_a_short_contest_input_can_be_typed(run, day, typed, text):
    assert run("contest", f"day{day}", *typed) == run("contest", f"day{day}", stdin=text)
    assert run("contest", f"day{day}", *typed).status == 0


def test_a_mistyped_name_is_not_taken_for_contest_input(run):
    assert "input.txt: " in run("contest", "day16", "input.txt").err
    file = DATA / "contest/day16/full_1.txt"
    assert "not several files" in run("contest", "day16", file, file).err
