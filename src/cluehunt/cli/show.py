"""The `show` command."""

from collections.abc import Callable, Iterator

import click

from cluehunt.cli.command import command
from cluehunt.cli.file_options import OutputFile, unless
from cluehunt.cli.options import Inputs, Resources, output_option, with_inputs, with_resources
from cluehunt.core.batch import to_strings
from cluehunt.errors import InputError
from cluehunt.formats.drawing import as_svg, as_text
from cluehunt.formats.output import write_parts
from cluehunt.formats.pencil_marks import with_candidates
from cluehunt.formats.tag_text import tag_text
from cluehunt.system.messages import say

MOST_IN_PICTURE = 10_000


@command()
@with_inputs
@click.option("--svg", is_flag=True, help="One SVG picture of them all, with tags as captions.")
@click.option(
    "--candidates", is_flag=True, help="The pencil marks after singles, and any tridagon."
)
@output_option(OutputFile(keeps_puzzles=unless("svg"), streams=True))
@with_resources
def show(
    inputs: Inputs, svg: bool, candidates: bool, output: str | None, resources: Resources
) -> None:
    """Draw each puzzle."""
    if svg and candidates:
        raise click.UsageError("Give --svg or --candidates, not both.")
    draw = with_candidates if candidates else as_text
    write_parts(output, _picture(inputs) if svg else _grids(inputs, draw), say)


def _tagged(inputs: Inputs) -> Iterator[tuple[str, bytes]]:
    for chunk in inputs.chunks():
        tags = chunk.tags or [b""] * len(chunk.puzzles)
        yield from zip(to_strings(chunk.puzzles), tags, strict=True)


def _grids(inputs: Inputs, draw: Callable[[str], str]) -> Iterator[bytes]:
    for index, (puzzle, tag) in enumerate(_tagged(inputs)):
        gap, title = b"\n" if index else b"", tag and b"# %b\n" % tag
        yield gap + title + f"{draw(puzzle)}\n".encode()


def _picture(inputs: Inputs) -> Iterator[bytes]:
    puzzles, captions = [], []
    for puzzle, tag in _tagged(inputs):
        puzzles.append(puzzle)
        captions.append(tag_text(tag))
        if len(puzzles) > MOST_IN_PICTURE:
            raise InputError(f"a picture holds at most {MOST_IN_PICTURE:,} puzzles; give fewer")
    yield f"{as_svg(puzzles, captions)}\n".encode()
