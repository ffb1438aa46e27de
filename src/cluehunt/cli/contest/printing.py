"""Prints a contest's answers, as lines or as one JSON object."""

import json

import click

from cluehunt.cli.line_output import print_verdict

Value = int | str | list[str] | None

with_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def print_fields(fields: dict[str, Value], as_json: bool, output: str | None) -> None:
    if as_json:
        members = (f'"{key}": {_json(value)}' for key, value in fields.items())
        text = "{" + ", ".join(members) + "}\n"
    else:
        text = "".join(_plain(key, value) for key, value in fields.items())
    print_verdict(output, text)


def _json(value: Value) -> str:
    """Returns `value` as JSON. `json.dumps` alone would refuse an integer of over 4,300 digits."""
    from cluehunt.contest.text import digits

    return digits(value) if isinstance(value, int) else json.dumps(value)


def _plain(key: str, value: Value) -> str:
    if key == "answer":
        return f"{_json(value)}\n"
    if key in ("line", "missing") and isinstance(value, list):
        return " ".join([f"{key}:", *value]) + "\n"
    if isinstance(value, list):
        return "\n".join(value) + "\n"
    text = "none" if value is None else value if isinstance(value, str) else _json(value)
    return f"{label_of(key)}: {text}\n"


def label_of(key: str) -> str:
    return key.replace("part", "part ")
