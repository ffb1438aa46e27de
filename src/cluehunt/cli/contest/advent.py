"""The commands `contest day13` to `contest day18`, for Advent of Code 2021."""

import copy
import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import click

from cluehunt.cli.command import command
from cluehunt.cli.contest.printing import (
    Value,
    label_of,
    print_fields,
    with_json,
)
from cluehunt.cli.contest.reading import error_text, naming_source, typed_or_read
from cluehunt.cli.file_options import InputFile
from cluehunt.cli.options import Resources, with_output, with_resources
from cluehunt.system.messages import say

COMMANDS: list[click.Command] = []  # `day` adds each command, and its alias.


@dataclass
class Answer:
    """A day's results. `fields` has both parts and any extras, under their keys in the JSON."""

    name: str  # The name of the input, for messages.
    fields: dict[str, Value] = field(default_factory=dict)
    complete: bool = True  # False if part 2 was left out, which gives the exit status 1.

    @contextmanager
    def within_limits(self, key: str) -> Iterator[None]:
        """Wraps the code that computes the field `key`, and catches a solver's `LimitError`.

        After such an error the field is None, a message says why, and the other fields are kept.
        """
        from cluehunt.contest import LimitError

        try:
            yield
        except LimitError as error:
            self.fields[key] = None
            self.complete &= key != "part2"
            say(f"cluehunt: {error_text(self.name, error)}; {label_of(key)} is left out")


def day(number: int) -> Callable[[Callable[..., None]], click.Command]:
    """Returns a decorator that turns `solve(text, answer, ...)` into the command `dayNN`.

    The function's own name, such as `origami`, becomes a hidden alias of the command.
    """

    def register(solve: Callable[..., None]) -> click.Command:
        @command(f"day{number}")
        @click.argument("file", type=InputFile(), default="-", metavar="[FILE | LINE]")
        @click.argument("more", nargs=-1, metavar="[LINE]...")
        @with_json
        @with_output
        @with_resources
        @functools.wraps(solve)
        def run_day(
            file: str,
            more: tuple[str, ...],
            as_json: bool,
            output: str | None,
            resources: Resources,
            **options: Any,
        ) -> None:
            name, text = typed_or_read((file, *more))
            answer = Answer(name)
            with naming_source(name):
                solve(text, answer, **options)
            print_fields(answer.fields, as_json, output)
            if not answer.complete:
                raise click.exceptions.Exit(1)

        alias = copy.copy(run_day)
        alias.name, alias.hidden = solve.__name__, True
        COMMANDS.extend([run_day, alias])
        return run_day

    return register


@day(13)
def origami(text: str, answer: Answer) -> None:
    """Fold a sheet of dots (alias: origami).

    Part 1 is the number of dots after the first fold. Part 2 is the letters that the dots show
    after all the folds.
    """
    from cluehunt.contest.origami import fold, letters, parse, picture

    dots, folds = parse(text)
    answer.fields.update(part1=len(fold(dots, folds[:1])), part2=None, picture=None)
    with answer.within_limits("part2"):
        folded = fold(dots, folds)
        answer.fields["part2"] = letters(folded)
        with answer.within_limits("picture"):
            answer.fields["picture"] = picture(folded)


@day(14)
@click.option(
    "--steps",
    type=click.IntRange(0),
    default=40,
    metavar="N",
    help="The steps in part 2. Default: 40.",
)
def polymer(text: str, answer: Answer, steps: int) -> None:
    """Grow a polymer by pair insertion (alias: polymer).

    Both parts are the count of the commonest letter less that of the rarest: part 1 after 10 steps,
    and part 2 after --steps.
    """
    from cluehunt.contest.polymer import parse, spread

    start = parse(text)
    answer.fields.update(part1=spread(start, 10), part2=spread(start, steps))


@day(15)
@click.option(
    "--tiles",
    type=click.IntRange(1),
    metavar="N",
    help="Copies of the map along each side in part 2. Default: 5.",
)
@click.option("--show", is_flag=True, help="Also draw both routes.")
def chiton(text: str, answer: Answer, tiles: int | None, show: bool) -> None:
    """Find the route of least risk across a map (alias: chiton).

    Part 1 is the least total risk across the map, and part 2 across the larger map that is tiled
    from copies of it.
    """
    from cluehunt.contest.chiton import cheapest_route, draw, parse

    rows = parse(text)

    def solve(part: int, copies: int) -> None:
        route = cheapest_route(rows, copies)
        answer.fields[f"part{part}"] = route.cost
        if show:
            answer.fields[f"route{part}"] = draw(rows, route, copies)

    solve(1, 1)
    # If the user asks for too many tiles, that is an error. If the usual five are too many for
    # this map, part 1 is still printed.
    if tiles:
        solve(2, tiles)
    else:
        with answer.within_limits("part2"):
            solve(2, 5)


@day(16)
@click.option("--show", is_flag=True, help="Also write the expression out.")
def packets(text: str, answer: Answer, show: bool) -> None:
    """Decode nested packets from hexadecimal (alias: packets).

    Part 1 is the sum of the packets' versions, and part 2 is the value of the outermost packet.
    """
    from cluehunt.contest.packets import parse

    packet = parse(text)
    answer.fields["part1"] = packet.version_sum()
    with answer.within_limits("part2"):
        answer.fields["part2"] = packet.value()
    if show:
        answer.fields["expression"] = packet.expression()


@day(17)
def trickshot(text: str, answer: Answer) -> None:
    """Find the shots that hit a target area (alias: trickshot).

    Part 1 is the greatest height of a shot that hits, and part 2 is the number of launch velocities
    that hit.
    """
    from cluehunt.contest.trickshot import parse, shots

    answer.fields["part1"], answer.fields["part2"] = shots(parse(text))


@day(18)
def snailfish(text: str, answer: Answer) -> None:
    """Add up snailfish numbers (alias: snailfish).

    Part 1 is the magnitude of the sum of all the lines, and part 2 is the greatest magnitude of a
    sum of two lines.
    """
    from cluehunt.contest.snailfish import best_pair, parse, total

    numbers = parse(text)
    answer.fields["part1"] = total(numbers).magnitude
    with answer.within_limits("part2"):
        answer.fields["part2"] = best_pair(numbers)
