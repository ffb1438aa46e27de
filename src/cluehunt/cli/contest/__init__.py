"""The `contest` commands. Each imports its solver as it runs, so that others start no slower."""

import copy
import functools
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os.path import lexists
from typing import TYPE_CHECKING, Any

import click

from cluehunt.cli.messages import say
from cluehunt.cli.options import Resources, with_output, with_resources
from cluehunt.errors import InputError
from cluehunt.formats.output import open_output
from cluehunt.formats.streams import display_name, texts

if TYPE_CHECKING:
    from cluehunt.contest import ContestError

MOST_BYTES = 32 << 20
MOST_SHOWN = 1_000_000  # Coordinates in a TupleLine that is written out.

_ARGUMENTS = "the cells"
_CELL_LIKE = re.compile(r"""[0-9\s,"'(){}\[\]\u2018\u2019\u201c\u201d]*""")

Value = int | str | list[str] | None

with_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@dataclass
class Answer:
    """Both parts, and whatever else there is to show, under their names in JSON."""

    name: str
    fields: dict[str, Value] = field(default_factory=dict)
    complete: bool = True

    @contextmanager
    def within_limits(self, key: str) -> Iterator[None]:
        """Compute the field `key`. If it passes a limit, say so and keep the other fields."""
        from cluehunt.contest import LimitError

        try:
            yield
        except LimitError as error:
            self.fields[key] = None
            self.complete &= key != "part2"
            say(f"cluehunt: {_located(self.name, error)}; {_label(key)} is left out")


@click.group()
def contest() -> None:
    """Solve TopCoder's TupleLine, or a day of Advent of Code 2021 from 13 to 18."""


@contest.command()
@click.argument("size")
@click.argument("cells", nargs=-1, metavar="[CELL... | FILE]")
@click.option("--show", is_flag=True, help="Also print a best line, and the cells that it lacks.")
@with_json
@with_output
@with_resources
def tupleline(
    size: str,
    cells: tuple[str, ...],
    show: bool,
    as_json: bool,
    output: str | None,
    resources: Resources,
) -> None:
    """Print the fewest cells to add to own a whole line.

    Write cells as 00 02 21, as '{"00","02","21"}', or as '(0,0)' '(0,12)' in a grid of more than
    ten. They can also come from a FILE or from standard input.
    """
    from cluehunt.contest import best_line
    from cluehunt.contest.cells import read_cells, written

    side = _size(size)
    name, text = _cell_text(cells)
    with _blaming(name):
        chosen = read_cells(text, side)
        if show and side * len(chosen[0] if chosen else "0") > MOST_SHOWN:
            raise click.UsageError(f"--show has a limit of {MOST_SHOWN:,} coordinates.")
        line = best_line(side, chosen)
    fields: dict[str, Value] = {"answer": line.needed}
    if show:
        fields["line"] = [written(cell, side) for cell in line.cells()]
        fields["missing"] = [written(cell, side) for cell in line.missing()]
    _print(fields, as_json, output)


def _size(text: str) -> int:
    from cluehunt.contest.text import MOST_DIGITS, integer, quoted

    size = integer(text) if re.fullmatch(f"[0-9]{{1,{MOST_DIGITS}}}", text) else 0
    if size < 2:
        raise click.UsageError(f"SIZE must be a whole number of 2 or more, not {quoted(text)}.")
    return size


def _cell_text(cells: tuple[str, ...]) -> tuple[str, str]:
    """Where the cells come from, and their text."""
    if not cells:
        # No cells anywhere is the empty list; a named file that is empty is a mistake.
        text = _read("-")
        return display_name("-"), text if text.strip() else "{}"
    if len(cells) == 1 and not _CELL_LIKE.fullmatch(path := cells[0]):
        if path != "-" and not lexists(path):
            raise InputError(f"{path}: neither a file nor a cell like 021")
        return display_name(path), _read(path)
    return _ARGUMENTS, " ".join(" ".join(cell.split()) or '""' for cell in cells)


def day(number: int) -> Callable[[Callable[..., None]], click.Command]:
    """Make `solve(text, answer, ...)` the command `dayNN`, with its own name as an alias."""

    def register(solve: Callable[..., None]) -> click.Command:
        @contest.command(f"day{number}")
        @click.argument("file", default="-")
        @with_json
        @with_output
        @with_resources
        @functools.wraps(solve)
        def command(
            file: str, as_json: bool, output: str | None, resources: Resources, **options: Any
        ) -> None:
            answer = Answer(display_name(file))
            with _blaming(answer.name):
                solve(_read(file), answer, **options)
            _print(answer.fields, as_json, output)
            if not answer.complete:
                raise click.exceptions.Exit(1)

        alias = copy.copy(command)
        alias.hidden = True
        contest.add_command(alias, solve.__name__)
        return command

    return register


@day(13)
def origami(text: str, answer: Answer) -> None:
    """Or `origami`: the dots after one fold; the letters after all."""
    from cluehunt.contest.origami import fold, letters, parse, picture

    dots, folds = parse(text)
    answer.fields.update(part1=len(fold(dots, folds[:1])), part2=None, picture=None)
    with answer.within_limits("part2"):
        folded = fold(dots, folds)
        answer.fields["part2"] = letters(folded)
        with answer.within_limits("picture"):
            answer.fields["picture"] = picture(folded)


@day(14)
@click.option("--steps", type=click.IntRange(0), default=40, metavar="N", help="For part 2 (40).")
def polymer(text: str, answer: Answer, steps: int) -> None:
    """Or `polymer`: the commonest letter's count less the rarest's."""
    from cluehunt.contest.polymer import parse, spread

    start = parse(text)
    answer.fields.update(part1=spread(start, 10), part2=spread(start, steps))


@day(15)
@click.option("--tiles", type=click.IntRange(1), metavar="N", help="Copies a side in part 2 (5).")
@click.option("--show", is_flag=True, help="Also draw both routes.")
def chiton(text: str, answer: Answer, tiles: int | None, show: bool) -> None:
    """Or `chiton`: the least risk across the map; across its tiling."""
    from cluehunt.contest.chiton import cheapest_route, draw, parse

    rows = parse(text)

    def solve(part: int, copies: int) -> None:
        route = cheapest_route(rows, copies)
        answer.fields[f"part{part}"] = route.cost
        if show:
            answer.fields[f"route{part}"] = draw(rows, route, copies)

    solve(1, 1)
    if tiles:  # Too many of these is bad usage; a map too large for the usual five is not.
        solve(2, tiles)
    else:
        with answer.within_limits("part2"):
            solve(2, 5)


@day(16)
@click.option("--show", is_flag=True, help="Also write the expression out.")
def packets(text: str, answer: Answer, show: bool) -> None:
    """Or `packets`: the sum of the versions; the value."""
    from cluehunt.contest.packets import parse

    packet = parse(text)
    answer.fields["part1"] = packet.version_sum()
    with answer.within_limits("part2"):
        answer.fields["part2"] = packet.value()
    if show:
        answer.fields["expression"] = packet.expression()


@day(17)
def trickshot(text: str, answer: Answer) -> None:
    """Or `trickshot`: the greatest height; the velocities that hit."""
    from cluehunt.contest.trickshot import parse, shots

    answer.fields["part1"], answer.fields["part2"] = shots(parse(text))


@day(18)
def snailfish(text: str, answer: Answer) -> None:
    """Or `snailfish`: the magnitude of the sum; of the best pair."""
    from cluehunt.contest.snailfish import best_pair, parse, total

    numbers = parse(text)
    answer.fields["part1"] = total(numbers).magnitude
    with answer.within_limits("part2"):
        answer.fields["part2"] = best_pair(numbers)


def _read(path: str) -> str:
    data = bytearray()
    for index, (name, blocks) in enumerate(texts(path, longest_line=MOST_BYTES)):
        if index:
            raise InputError(f"{name}: a second file in the archive; unpack the one to solve")
        for _, block in blocks:
            data += block
            if len(data) > MOST_BYTES:
                raise InputError(f"{name}: the input is over the limit of {MOST_BYTES >> 20} MB")
    return data.decode(errors="replace")


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    from cluehunt.contest import ContestError

    try:
        yield
    except ContestError as error:
        raise InputError(_located(name, error)) from None


def _located(name: str, error: "ContestError") -> str:
    has_line = error.line is not None and name != _ARGUMENTS
    return f"{name}, {error}" if has_line else f"{name}: {error.cause}"


def _print(fields: dict[str, Value], as_json: bool, output: str | None) -> None:
    if as_json:
        members = (f'"{key}": {_json(value)}' for key, value in fields.items())
        text = "{" + ", ".join(members) + "}\n"
    else:
        text = "".join(_plain(key, value) for key, value in fields.items())
    with open_output(output) as file:
        file.write(text.encode())


def _json(value: Value) -> str:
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
    return f"{_label(key)}: {text}\n"


def _label(key: str) -> str:
    return key.replace("part", "part ")
