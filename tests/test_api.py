"""A program written against any release keeps working: its names, parameters and flags all stay.

tests/data/api/ holds a snapshot of each release, and none is ever written again. A release adds its
own by running `python tests/public_api.py > tests/data/api/COMMIT.json` where it is installed.
"""

import json
from collections import namedtuple
from dataclasses import make_dataclass
from enum import IntEnum

import click
import pytest

from helpers import DATA
from public_api import describe, describe_command, describe_value


def breaks(then, now):
    """What a caller could rely on then and cannot now. Anything optional may be added."""
    found = [f"{name} is gone" for name in then if name not in now]
    for name in then.keys() & now.keys():
        found += [f"{name}: {member} is gone" for member in then[name] if member not in now[name]]
        for member, facts in now[name].items():
            old, new = set(then[name].get(member, "").split("; ")), set(facts.split("; "))
            found += [f"{name}: {member} has lost '{one}'" for one in old - new - {"", "required"}]
            if "required" in new - old:
                found.append(f"{name}: {member} is now required")
    return sorted(found)


@pytest.mark.parametrize("path", sorted(DATA.glob("api/*.json")), ids=lambda path: path.stem)
def test_all_that_a_release_offered_is_still_there(path):
    assert breaks(json.loads(path.read_text()), describe()) == []


def described(value):
    is_command = isinstance(value, click.Command)
    return describe_command(value, "x") if is_command else describe_value("x", value)


def command(*spellings, kind=click.Option, **options):
    return click.Command("x", params=[kind(spellings, **options)])


def with_members(base=object, **members):
    return type("X", (base,), {"__module__": "cluehunt", **members})


@pytest.mark.parametrize(
    ("then", "now", "cause"),
    [
        (lambda a: 0, None, "x() is gone"),
        (lambda a=1: 0, lambda b=1: 0, "a is gone"),
        (lambda a, b: 0, lambda b, a: 0, "a has lost 'at 0'"),
        (lambda a: 0, lambda *, a: 0, "a has lost 'at 0'"),
        (lambda a: 0, lambda a, /: 0, "a has lost 'by name'"),
        (lambda a=1: 0, lambda a=2: 0, "a has lost 'default 1'"),
        (lambda a: 0, lambda a, *, b: 0, "b is now required"),
        (with_members(f=lambda self: 0), with_members(f=property()), "f has lost 'method'"),
        (with_members(__len__=lambda self: 0), with_members(), "__len__ is gone"),
        (with_members(ValueError), with_members(Exception), "has lost 'ValueError'"),
        (make_dataclass("X", "ab"), make_dataclass("X", "ba"), "a has lost 'field 0'"),
        (namedtuple("X", "a"), namedtuple("X", "a b"), "(length) has lost '1'"),
        (IntEnum("X", "A B"), IntEnum("X", "B A"), "A has lost 'value 1'"),
        (click.Group("x", [command("-a")]), click.Group("x"), "$ x x is gone"),
        (command("-a", "--all"), command("--all"), "-a is gone"),
        (command("-a", is_flag=True), command("-a"), "-a has lost 'flag'"),
        (command("-a", multiple=True), command("-a"), "-a has lost 'repeats'"),
        (command("-a", default=1), command("-a", default=2), "-a has lost 'default 1'"),
        (command("-a", type=click.Choice("bc")), command("-a", type=click.Choice("b")), "choice c"),
        (click.Command("x"), command("a", kind=click.Argument), "argument 0 is now required"),
    ],
)
def test_a_break_is_noticed(then, now, cause):
    assert cause in "\n".join(breaks(described(then), described(now)))


@pytest.mark.parametrize(
    ("then", "now"),
    [
        (None, lambda a: 0),
        (lambda a, *, b=1: 0, lambda a=0, b=1, c=2: 0),
        (with_members(Exception), with_members(ValueError, f=lambda self, a: 0)),
        (IntEnum("X", "A"), IntEnum("X", "A B")),
        (click.Group("x"), click.Group("x", [command("a", kind=click.Argument)])),
        (command("-a", type=click.Choice("b")), command("-a", "--all", type=click.Choice("bc"))),
    ],
)
def test_an_addition_is_no_break(then, now):
    assert described(then) != described(now)
    assert breaks(described(then), described(now)) == []
