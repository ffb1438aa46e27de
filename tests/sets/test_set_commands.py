import errno
import gzip
import io
import os
import subprocess
from pathlib import Path

import pytest

import cluehunt
import reference
from cluehunt.core.batch import to_strings
from cluehunt.formats import compression
from cluehunt.moves.search import Search
from cluehunt.system.files import replacing
from helpers import EXTRA, SEEDS, lines, needs_extra, set_lines, snapshot, start
from posix_tools import file_size_limit

POOL = to_strings(cluehunt.minus(SEEDS[:4], 2))
MODELS = {"union": set.union, "intersect": set.intersection, "diff": set.difference}
PACKINGS = [bytes, gzip.compress, compression.import_zstd().compress]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(compression, "PIECE_BYTES", 1000)


def files_of(directory, contents):
    paths = [directory / f"list{number}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return paths


@pytest.mark.parametrize("command", MODELS)
def test_morphs_in_any_order_under_a_tiny_memory(run, tmp_path, rng, command):
    lists = [rng.choices(POOL, k=size) for size in (2500, 1500, 2000)]
    texts = [lines(*to_strings(cluehunt.morph(one, random_seed=1))) for one in lists]
    result = run(command, *files_of(tmp_path, texts), "--memory", "1K", "--tmp", tmp_path)
    assert result.out == set_lines(MODELS[command](*map(set, lists)))
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("command", MODELS)
@pytest.mark.parametrize("count", [2, 11])
@pytest.mark.usefixtures("small_blocks")
def test_canonical_lists_in_every_dress(run, tmp_path, rng, command, count):
    sizes = [900, *[40 if command == "diff" else 900] * (count - 1)]
    lists = [sorted(rng.choices(POOL[:300], k=size)) for size in sizes]
    dresses = [
        lambda rows: lines(*rows),
        lambda rows: set_lines(rows) + "# The end.\nThanks\n",
        lambda rows: "\ufeff" + set_lines(rows).replace("\n", "\r\n").rstrip(),
        lambda rows: lines("Title", *(f"{row.replace('.', '0')} ED=7.2" for row in rows)),
    ]
    texts = [PACKINGS[at % 3](dresses[at % 4](rows).encode()) for at, rows in enumerate(lists)]
    result = run(command, "--canonical", *files_of(tmp_path, texts), "--memory", "1K")
    assert result.out == set_lines(MODELS[command](*map(set, lists))) != ""


def test_the_functions_take_puzzles_or_files(tmp_path, rng):
    cluehunt.write(tmp_path / "b.zst", POOL[5:20])
    a, b = [reference.random_morph(puzzle, rng) for puzzle in POOL[:10]], tmp_path / "b.zst"
    assert to_strings(cluehunt.union(a, b, POOL[20])) == POOL[:21]
    assert to_strings(cluehunt.intersect(a, b, memory=1, tmp=tmp_path)) == POOL[5:10]
    assert to_strings(cluehunt.diff(a, b, [])) == POOL[:5]
    assert len(cluehunt.union()) == 0


@pytest.mark.parametrize("command", MODELS)
@pytest.mark.parametrize("line", [2, 12, 13, 14, 25, 100])
@pytest.mark.parametrize("tag", ["", " rated 9"])
@pytest.mark.usefixtures("small_blocks")
def test_a_line_out_of_order_is_named(run, tmp_path, command, line, tag):
    rows = [*POOL[1:line], POOL[0], *POOL[line:100]]
    paths = files_of(tmp_path, [lines(POOL[0]), lines(*(row + tag for row in rows)), "precious"])
    before = snapshot(tmp_path)
    result = run(command, "--canonical", *paths[:2], "-o", paths[2])
    assert result.status == 2
    assert f"list1, line {line}: it is out of order" in result.err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("flags", [[], ["--canonical"]])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: compression.import_zstd().compress(text)[:-9], "cut short"),
        (lambda text: gzip.compress(text)[:-8] + b"12345678", "damaged"),
        (lambda text: text[:-30], "line 500: "),
    ],
)
def test_a_spoilt_file_changes_nothing(run, tmp_path, flags, spoil, cause):
    paths = files_of(tmp_path, [spoil(set_lines(POOL[:500]).encode()), set_lines(POOL[:9])])
    before = snapshot(tmp_path)
    result = run("union", *flags, *paths, "-o", paths[1])
    assert result.status == 2
    assert "list0" in result.err
    assert cause in result.err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["diff", "-"], "two lists"),
        (["intersect", "-", "-"], "only once"),
        (["union", "--tmp", "no-such-directory"], "--tmp"),
        (["minus", 1, "--tmp", "no-such-directory"], "--tmp"),
    ],
)
def test_bad_usage(run, arguments, cause):
    result = run(*arguments, stdin=SEEDS[0])
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("command", [["minus", 1], ["plus", 1], ["near", "--minus", 0]])
def test_searches_give_the_same_when_they_spill(run, command):
    text = lines(*POOL[:1200] if command[0] == "plus" else SEEDS * 8)
    expected = run(*command, stdin=text).out
    assert run(*command, "--memory", "50K", stdin=text).out == expected != ""
    streamed = run(*command, "--memory", "50K", "--stream", stdin=text).out
    assert lines(*sorted(streamed.splitlines())) == expected


def test_ctrl_c_keeps_the_results_with_several_solutions(run, tmp_path, monkeypatch):
    def interrupted(search, run=Search.run):
        for _ in run(search):
            yield
            if search.tally().leading >= 50:
                raise KeyboardInterrupt

    first = cluehunt.plus_multi(POOL[:50], 1)
    monkeypatch.setattr(Search, "run", interrupted)
    outputs = ["-o", tmp_path / "one", "--multi", tmp_path / "many"]
    assert run("plus", 1, *outputs, stdin=lines(*POOL * 5)).status == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["many.partial", "one.partial"]
    assert len(first.multi)
    assert not len(cluehunt.diff(first.multi, tmp_path / "many.partial"))
    assert not len(cluehunt.diff(first.minimal, tmp_path / "one.partial"))


@pytest.mark.parametrize(("name", "replaced"), [("union", 0), ("union", 1), ("diff", 0)])
def test_an_input_that_is_streamed_may_be_replaced(run, tmp_path, name, replaced):
    """Windows replaces no file that is still open."""
    long = to_strings(cluehunt.minus(SEEDS[:40], 2))
    paths = files_of(tmp_path, [lines(long[0]), lines(*long)])
    assert run(name, "--canonical", *paths, "-o", paths[replaced]).status == 0
    assert Path(paths[replaced]).read_text() == set_lines(long if name == "union" else [])


@pytest.mark.parametrize("text", ["", "\n", "# Nothing yet.\n"])
@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("diff", set_lines(POOL[:2])),
        ("diff --canonical", set_lines(POOL[:2])),
        ("diff --as-given", lines(*POOL[:2])),
        ("intersect", ""),
        ("intersect --as-given", ""),
        ("union", set_lines(POOL[:2])),
    ],
)
def test_an_empty_list_is_named(run, tmp_path, words, printed, text):
    mine, empty = files_of(tmp_path, [lines(*POOL[:2]), text])
    result = run(*words.split(), mine, empty)
    assert (result.status, result.out) == (0, printed)
    assert result.err == f"cluehunt: {empty} is empty: it holds no puzzle\n"
    assert run(*words.split(), mine, mine).err == ""


def test_an_empty_list_is_named_among_others_and_beside_an_empty_first(run, tmp_path):
    mine, empty, other = files_of(tmp_path, [lines(*POOL[:2]), "", lines(POOL[0])])
    assert f"{empty} is empty" in run("diff", mine, empty, other).err
    assert f"{empty} is empty" in run("diff", "-", empty).err


@pytest.mark.parametrize("function", [cluehunt.diff, cluehunt.intersect, cluehunt.is_listed])
def test_the_functions_log_an_empty_list(tmp_path, caplog, function):
    (empty,) = files_of(tmp_path, [""])
    function(POOL[:2], POOL[:1], empty, [])
    assert sorted(caplog.messages) == sorted(
        f"{name} is empty: it holds no puzzle" for name in (empty, "a list that was passed in")
    )


def test_a_full_disk_while_spilling(run, tmp_path, monkeypatch):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: Full())
    result = run("union", "--memory", "1K", "--tmp", tmp_path, stdin=lines(*POOL))
    assert (result.status, result.out) == (1, "")
    assert f"{tmp_path}: cannot spill there: No space left" in result.err


def test_a_full_disk_while_writing(tmp_path):
    paths = files_of(tmp_path, [lines(*POOL), lines(POOL[0])])
    before = snapshot(tmp_path)
    with start("union", *paths, "-o", paths[1], preexec_fn=file_size_limit(20_000)) as process:
        assert "list1: File too large" in process.stderr.read()
    assert process.returncode == 1
    assert snapshot(tmp_path) == before


def test_a_killed_run_leaves_no_spill_and_its_draft_goes_next_time(run, tmp_path):
    [source], spills, output = files_of(tmp_path, [lines(*SEEDS)]), tmp_path / "tmp", tmp_path / "o"
    spills.mkdir()
    options = "--memory", "1K", "--tmp", spills, "-o", output
    with start("union", *options, stdin=subprocess.PIPE) as process:
        process.stdin.write(lines(*to_strings(cluehunt.minus(SEEDS[:40], 2))))
        process.kill()
    assert any(tmp_path.glob(".o.*"))
    assert run("union", source, "-o", output).status == 0
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["list0", "o", "tmp"]


def test_a_draft_that_is_being_written_is_not_stale(tmp_path):
    with replacing(tmp_path / "out") as file:
        cluehunt.write(tmp_path / "out", SEEDS)
        file.write(b"last")
    assert (tmp_path / "out").read_bytes() == b"last"


@needs_extra
def test_the_published_39s(run):
    published, thread = (
        EXTRA / f"lists/39s-{name}.txt" for name in ("published-2650", "thread-175")
    )
    minlex = run("canon", "--form", "minlex", published).out
    assert set(minlex.split()) != set(published.read_text().split())
    assert run("diff", "-", published, "--count", stdin=minlex).out == "0\n"
    assert run("diff", published, thread, "--count").out == "2475\n"
