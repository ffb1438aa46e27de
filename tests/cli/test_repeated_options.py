"""A repeated option never drops a value in silence."""

import click
import pytest

from campaigns import exported
from cluehunt import campaign_status, cli
from helpers import SEEDS, lines, set_lines

RESOURCES = "threads", "memory", "tmp"


def single_options():
    for name in cli.cluehunt.list_commands(None):
        for one in cli.cluehunt.get_command(None, name).params:
            if (
                isinstance(one, click.Option)
                and not (one.multiple or one.is_flag)
                and one.name not in RESOURCES
            ):
                yield name, one


def test_two_values_for_one_option_are_refused(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, option in single_options():
        first, second = getattr(option.type, "choices", ["1", "2"])[:2]
        command = cli.cluehunt.get_command(None, name)
        required = [
            "1" for one in command.params if isinstance(one, click.Argument) and one.nargs == 1
        ]
        words = [option.opts[0], first, option.opts[-1], second, *required]
        words += ["--by", "twins"] * (name == "cluster")
        words += ["--clues", "1"] * (name == "scan" and option.name != "most")
        result = run(name, *words)
        assert (result.status, f"given more than once ({first}, {second})" in result.err) == (
            2,
            True,
        )


def test_a_resource_may_be_overridden_and_a_value_repeated(run):
    result = run("near", "--minus", 1, "--minus", 1, "--threads", 2, "--threads", 1, stdin=SEEDS[0])
    assert (result.status, result.out) == (0, run("near", "--minus", 1, stdin=SEEDS[0]).out)
    assert result.err == "cluehunt: --threads is given more than once (2, 1); the last holds\n"


@pytest.mark.parametrize("new", [[], ["--new"]])
def test_export_gives_every_size_asked_for(run, closed, new):
    result = run("export", closed, "--clues", 38, "--clues", 39, "--clues", 17, *new)
    assert result.out == set_lines(exported(closed, new=bool(new)))
    assert {line[-2:] for line in result.out.splitlines()} == {"38", "39"}


def test_lists_of_moves_add_up(run, tmp_path):
    run(
        "hunt",
        tmp_path,
        "--seed",
        "-",
        "--moves",
        "39:1",
        "--moves",
        "39:twins",
        stdin=lines(SEEDS[0]),
    )
    assert list(campaign_status(tmp_path).queues) == ["39:1", "39:twins"]
