"""The `contest tupleline` command."""

import re
from os.path import lexists

import click

from cluehunt.cli.command import command
from cluehunt.cli.contest.printing import Value, print_fields, with_json
from cluehunt.cli.contest.reading import TYPED_CELLS, naming_source, read_text
from cluehunt.cli.file_options import InputFile
from cluehunt.cli.options import Resources, with_output, with_resources
from cluehunt.errors import InputError
from cluehunt.formats.streams import display_name

MOST_SHOWN = 1_000_000  # The most coordinates that --show prints for a line, over all its cells.
_CELL_LIKE = re.compile(r"""[0-9\s,"'(){}\[\]\u2018\u2019\u201c\u201d]*""")


@command()
@click.argument("size")
@click.argument("cells", type=InputFile(), nargs=-1, metavar="[CELL... | FILE]")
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

    The grid is SIZE cells long in each dimension, and the CELLs are those that you already own.
    Write them as 00 02 21, as '{"00","02","21"}', or as '(0,0)' '(0,12)' if SIZE is more than ten.
    They can also come from a FILE or from standard input.
    """
    from cluehunt.contest import best_line
    from cluehunt.contest.cells import read_cells, written

    side = _size(size)
    name, text = _cell_text(cells)
    with naming_source(name):
        chosen = read_cells(text, side)
        if show and side * len(chosen[0] if chosen else "0") > MOST_SHOWN:
            raise click.UsageError(f"--show has a limit of {MOST_SHOWN:,} coordinates.")
        line = best_line(side, chosen)
    fields: dict[str, Value] = {"answer": line.needed}
    if show:
        fields["line"] = [written(cell, side) for cell in line.cells()]
        fields["missing"] = [written(cell, side) for cell in line.missing()]
    print_fields(fields, as_json, output)


def _size(text: str) -> int:
    from cluehunt.contest.text import MOST_DIGITS, integer, quoted

    size = integer(text) if re.fullmatch(f"[0-9]{{1,{MOST_DIGITS}}}", text) else 0
    if size < 2:
        raise click.UsageError(f"SIZE must be a whole number of 2 or more, not {quoted(text)}.")
    return size


def _cell_text(cells: tuple[str, ...]) -> tuple[str, str]:
    """Returns the name of the cells' source, for messages, and the text that lists the cells."""
    if not cells:
        # Empty standard input means that no cell is chosen. An empty named file is an error.
        text = read_text("-")
        return display_name("-"), text if text.strip() else "{}"
    if len(cells) == 1 and not _CELL_LIKE.fullmatch(path := cells[0]):
        if path != "-" and not lexists(path):
            raise InputError(f"{path}: neither a file nor a cell like 021")
        return display_name(path), read_text(path)
    return TYPED_CELLS, " ".join(" ".join(cell.split()) or '""' for cell in cells)
