"""`-o` replaces an input only with an output that keeps all its puzzles, in every command."""

from pathlib import Path

import click
import pytest

import cluehunt
from cluehunt import cli
from cluehunt.cli.file_options import InputFile
from helpers import EMPTY, SEEDS, SPARSE, forms, lines, snapshot

PUZZLES = [*SEEDS[:2], SPARSE]
KEEPING = [
    "check",
    "check --explain",
    "solve",
    "solve --count",
    "solve --all",
    "describe",
    "depth",
    "rate",
    "convert",
    *(f"canon --form {form}" for form in ("subcanon", "minlex", "patminlex", "solution")),
    "morph",
    "morph --apply t/r123789456/c213456789/d987654321",
    "symmetry",
    "show",
    "cluster --by twins",
    "cluster --by twins --as-given",
    "union",
    "union other",
    "union other --as-given",
]
LOSING = [
    *(f"{words} --skip-bad" for words in KEEPING),
    "expand",
    "canon --form pattern",
    "unavoidable",
    "morph --symmetric half-turn",
    f"morph --onto {SPARSE}",
    "select --clues 39",
    "generate --pattern",
    "show --svg",
    "near --minus 1 --plus 1",
    "minus 1",
    "plus 1",
    "minimize",
    "twins",
    "swaps",
    "fill",
    "scan --clues 17",
    "distance other",
    "cluster --by twins --summary",
    "cluster --by twins --bridges swaps",
    "stats",
    "union --count",
    "union --by pattern --as-given",
    "intersect other",
    "diff other",
    "trace campaign",
    "contest tupleline 3",
    *(f"contest {name}" for name in ("origami", "polymer", "chiton", "packets", "trickshot")),
    "contest snailfish",
    *(f"contest day{day}" for day in range(13, 19)),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").write_text(lines(*(puzzle.replace(".", "0") for puzzle in PUZZLES)))
    Path("other").write_text(lines(SEEDS[0]))


def commands(group=cli.cluehunt, prefix=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_with_an_input_and_an_output_is_tried():
    names = [
        name
        for name, command in commands()
        if any(one.name == "output" for one in command.params)
        and any(isinstance(one.type, InputFile) for one in command.params)
    ]
    assert len(names) > 30
    for name in names:
        assert any(f"{words} ".startswith(f"{name} ") for words in KEEPING + LOSING), name


@pytest.mark.parametrize("words", KEEPING)
def test_an_output_that_replaces_an_input_has_all_its_puzzles(run, words):
    before = Path("mine").read_text()
    assert run(*words.split(), "mine", "-o", "mine").status == 0
    assert Path("mine").read_text() != before
    assert forms(cluehunt.read("mine")) == forms(PUZZLES)


@pytest.mark.parametrize("words", LOSING)
def test_any_other_output_is_refused(run, tmp_path, words):
    before = snapshot(tmp_path)
    result = run(*words.split(), "mine", "-o", "./mine")
    assert (result.status, snapshot(tmp_path)) == (2, before)
    assert "./mine: --output would replace this input" in result.err


@pytest.mark.parametrize(
    "words", ["diff mine mine", "diff mine other --count", "intersect mine other"]
)
def test_a_first_list_is_kept_if_no_other_has_what_it_would_lose(run, tmp_path, words):
    before = snapshot(tmp_path)
    assert (run(*words.split(), "-o", "mine").status, snapshot(tmp_path)) == (2, before)


def test_diff_may_replace_its_first_list(run):
    assert run("diff", "mine", "other", "-o", "mine").status == 0
    assert forms(cluehunt.read("mine")) == forms(PUZZLES[1:])


@pytest.mark.parametrize("command", ["convert", "union", "cluster --by pattern"])
@pytest.mark.parametrize("line", ["A line that might hide a puzzle", f"{SEEDS[5]}\t{SEEDS[6]}"])
def test_an_input_that_was_not_all_read_is_kept(run, tmp_path, command, line):
    Path("post").write_text(lines(SEEDS[3], line, EMPTY))
    before = snapshot(tmp_path)
    result = run(*command.split(), "mine", "post", "-o", "post")
    assert (result.status, snapshot(tmp_path)) == (2, before)
    assert "1 line" in result.err
    assert "--output would replace this input" in result.err
    assert run(*command.split(), "mine", "post", "-o", "mine").status == 0
