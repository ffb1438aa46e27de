"""What the command line says about itself: its help, and the headers of line commands."""

import re
import shlex

import click
import pytest

from cluehunt import cli
from cluehunt.cli.examples import EXAMPLES
from helpers import SEEDS, SPARSE
from terminal import on_terminal

COMMANDS = cli.cluehunt.list_commands(None)


def sections(text):
    """The first word of each entry, by the heading that it stands under."""
    parts = re.findall(r"^(\S.*):\n((?:  .*\n)+)", text, re.M)
    return {heading: re.findall(r"^  (\S+)", entries, re.M) for heading, entries in parts}


def test_the_commands_are_listed_in_groups_with_hunt_first(run):
    groups = sections(run("--help").out)
    assert list(groups) == [
        "Hunting",
        "Searching round puzzles",
        "Each puzzle",
        "Rewriting",
        "Whole lists",
        "Other",
        "Options",
    ]
    assert [name for names in list(groups.values())[:-1] for name in names] == COMMANDS
    assert COMMANDS[0] == "hunt"


def test_each_option_of_hunt_is_in_one_group(run):
    groups = sections(run("hunt", "--help").out)
    del groups["Examples"]
    options = [
        one for one in cli.cluehunt.get_command(None, "hunt").params if one.opts[0][0] == "-"
    ]
    flags = sorted(flag for flags in groups.values() for flag in flags)
    assert flags == sorted(["-h,", *(option.opts[0] for option in options)])
    assert groups["When to stop"] == ["--time", "--idle", "--until"]
    assert max(map(len, groups.values())) <= 6


@pytest.mark.parametrize("name", sorted({*COMMANDS} - {"bench", "contest"}))
def test_each_command_has_examples_that_it_would_accept(run, name):
    shown = re.findall(r"^  cluehunt (.*)", run(name, "--help").out.partition("Example")[2], re.M)
    assert shown == list(EXAMPLES[name].values())
    parent = click.Context(cli.cluehunt, **cli.cluehunt.context_settings)
    for command, *arguments in map(shlex.split, shown):
        assert command == name
        cli.cluehunt.get_command(None, name).make_context(name, arguments, parent)


@pytest.mark.parametrize(
    ("arguments", "header"),
    [
        (["rate"], "puzzle depth rating guardians"),
        (["rate", "--by", "b"], "puzzle b"),
        (["describe", "--by", "empty-boxes", "--by", "clues"], "puzzle empty-boxes clues"),
        (["check"], "puzzle clues verdict"),
        (["solve", "--count"], "puzzle solutions"),
        (["canon", "--transform"], "subcanon transform"),
        (["unavoidable", "--count", "--max-size", 6], "grid 4 5 6"),
    ],
)
def test_a_line_command_names_its_fields_on_a_terminal_and_only_there(run, arguments, header):
    with on_terminal(*arguments, SPARSE, SEEDS[0], columns=140) as terminal:
        names, *rows = terminal.last_screen()
    assert names.split() == header.split()
    piped = run(*arguments, SPARSE, SEEDS[0]).out.splitlines()
    assert [row.split() for row in rows] == [row.split("\t") for row in piped]
    starts = [[word.start() for word in re.finditer(r"\S+", line)] for line in (names, *rows)]
    assert starts == [starts[0]] * 3


def test_no_header_goes_into_a_file_or_above_an_error(tmp_path):
    with on_terminal("check", SPARSE, "-o", tmp_path / "out") as terminal:
        assert terminal.last_screen() == []
    assert (tmp_path / "out").read_text() == f"{SPARSE}\t22\tminimal\n"
    with on_terminal("check", tmp_path / "missing", columns=250) as terminal:
        assert terminal.last_screen()[0].startswith("cluehunt: ")
