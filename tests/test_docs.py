"""The examples of the README and the docs. Each page runs in an empty directory of its own."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import cluehunt
from cluehunt import cli
from posix_tools import needs_posix

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "finds/README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.M | re.S)


def with_blocks(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=name_of)


@with_blocks("console")
@needs_posix
def test_console_examples_print_what_is_shown(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    text = "".join(blocks(page, "console"))
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True}
        result = subprocess.run(["bash", "-c", command], capture_output=True, **options)
        assert result.returncode == 0, (command, result.stderr)
        # Three dots are part of most puzzles, so what is left out is marked with one character.
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("…"))
        assert re.fullmatch(pattern, " ".join(result.stdout.split())), (command, result.stdout)


@with_blocks("pycon")
def test_python_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=LOOSELY).run(test) == (0, len(test.examples))


def parse(line):
    """Takes what follows `cluehunt`, and raises if the command would refuse to parse it."""
    name, *arguments = shlex.split(line)
    command = cli.cluehunt.get_command(None, name)
    assert command, line
    # Click keeps the help flags that a command first gets, and those come from its parent.
    parent = click.Context(cli.cluehunt, **cli.cluehunt.context_settings)
    command.make_context(name, arguments, parent)


@with_blocks("sh")
def test_commands_too_long_to_run_are_well_formed(page):
    text = "".join(blocks(page, "sh")).replace("\\\n", " ")
    for line in re.findall(r"(?:^|\| )cluehunt ([^|#<>&\n]*)", text, re.M):
        parse(line)


def test_each_row_for_those_who_switch_ends_in_a_well_formed_command():
    _header, *rows = re.findall(r"^\| .*", text_of(ROOT / "docs/switching.md"), re.M)
    assert rows
    for row in rows:
        ours = re.search(r"\| `cluehunt ([^`]*)` \|$", row)
        assert ours, row
        parse(ours[1])


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked).lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_every_command_and_public_name_is_documented():
    text = "".join(text_of(page) for page in PAGES)
    for name in [*cli.cluehunt.list_commands(None), *cluehunt.__all__]:
        assert re.search(rf"(`|cluehunt[ .]){name}\b", text), name
