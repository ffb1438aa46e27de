"""The `export` command, and its formats."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from cluehunt.arguments import checked_value
from cluehunt.campaign.directory import read
from cluehunt.campaign.selection import Selection
from cluehunt.campaign.tags import has_text_beyond_ascii
from cluehunt.cli.command import command
from cluehunt.cli.options import Resources, with_directory, with_resources
from cluehunt.cli.set_output import SetOutput, with_set_output
from cluehunt.core.batch import pack
from cluehunt.formats.output import open_output
from cluehunt.results.export import export_batches, set_lines
from cluehunt.results.post import forum_posts
from cluehunt.results.scores import EXPORTED_FIELDS, require_fields
from cluehunt.results.table import TableRow, column_names, table_pages

_TIME = "%Y-%m-%dT%H:%M:%SZ"
# The columns whose text comes from users. In CSV, `_as_text` protects them.
_TEXTS = "tag", "finder", "rater"
# Matches a piece of a field that could become a spreadsheet cell of its own. A spreadsheet may
# split a line at a semicolon, a tab or a line break, even inside quotes.
_CELL = re.compile(r"[^;\t\r\n]+")
# A spreadsheet leaves text alone if it starts with a letter, except for a truth value or a date
# such as Jan 5. These are the first letters of the months in the main European languages.
_MONTHS = "jan|ene|gen|f[eé][bv]|m[aä]r|maa|a[pvb]r|ma[yig]|mei|ju[nil]|giu|lug|a[uog][gûo]|se[pt]"
_MONTHS += "|o[ckt]t|out|nov|d[eéi][cz]"
_MAY_NOT_STAY_TEXT = re.compile(rf"({_MONTHS})\w*\W*\d|(true|false)\s*$", re.IGNORECASE)


@command()
@with_directory
@click.option(
    "--clues", type=int, multiple=True, metavar="N", help="Only puzzles with N clues. May repeat."
)
@click.option("--new", is_flag=True, help="Only finds that no seed or known list holds.")
@click.option("--found", is_flag=True, help="Only finds, whether or not a list holds them.")
@click.option(
    "--since", metavar="TIME", help="Only finds since a date or time (UTC), or an age such as 2d."
)
@click.option(
    "--multi", is_flag=True, help="Print the multis instead, each with its number of solutions."
)
@click.option("--scores", is_flag=True, help="Add the depth and rating, or the outside score.")
@click.option(
    "--by",
    type=click.Choice(EXPORTED_FIELDS),
    multiple=True,
    help="Add this score instead, such as ed. May repeat.",
)
@click.option("--top", type=int, metavar="N", help="Only the N best puzzles, the best first.")
@click.option(
    "--in-place", is_flag=True, help="Print morphs that show the hunt's pattern or symmetry."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["tsv", "csv", "jsonl", "forum"]),
    default="tsv",
    help="csv and jsonl add the parent, move, time, standing, tag and finder. forum gives posts.",
)
@with_set_output
@with_resources
def export(
    directory: str,
    clues: list[int],
    new: bool,
    found: bool,
    since: str | None,
    multi: bool,
    scores: bool,
    by: tuple[str, ...],
    top: int | None,
    in_place: bool,
    form: str,
    out: SetOutput,
    resources: Resources,
) -> None:
    """Print a campaign's puzzles, sorted, in subcanon form.

    If the campaign has an outside rater, each puzzle is printed as the morph that was rated. That
    morph shows the campaign's pattern or symmetry, if it has one.
    """
    scores, by = scores or bool(by), tuple(dict.fromkeys(by))
    if scores and multi:
        raise click.UsageError("A multi has no score; give --scores or --multi.")
    if out.bare and form in ("csv", "jsonl"):
        raise click.UsageError(f"--bare does not go with --format {form}.")
    start = None if since is None else checked_value("since", since)
    selection = Selection(clues or None, new, found, start, multi, in_place, top)
    require_fields(path := Path(directory), by)
    # Forum posts keep a copy of the puzzles, so the sort leaves half of the memory for them.
    sort_area = resources.area.share(2) if form == "forum" else resources.area
    batches = export_batches(path, selection, sort_area)
    if out.count or (form == "tsv" and not scores and (out.bare or not multi)):
        return out.print(map(pack, batches))
    names = column_names(path, with_scores=scores, multi=multi, by=by)
    texts = {
        "tsv": (
            set_lines(path, page, bare=out.bare, scores=scores, multi=multi, by=by)
            for page in batches
        ),
        "csv": _csv(path, table_pages(path, batches, names, by), names),
        "jsonl": _json_lines(table_pages(path, batches, names, by)),
        "forum": forum_posts(
            path, batches, selection, resources.area, bare=out.bare, scores=scores, by=by
        ),
    }
    with open_output(out.output) as file:
        return file.writelines(texts[form])


def _csv(path: Path, pages: Iterable[list[TableRow]], names: tuple[str, ...]) -> Iterator[bytes]:
    def text(rows: Iterable[Iterable[Any]]) -> bytes:
        csv.writer(buffer := io.StringIO()).writerows(rows)
        return buffer.getvalue().encode()

    # Excel reads UTF-8 only after a byte-order mark. Some other readers stumble over that mark, so
    # a table that is all ASCII goes without it.
    header = (codecs.BOM_UTF8 if read(path, has_text_beyond_ascii) else b"") + text([names])
    for page in pages:
        shown = (
            _with_time(row) | {name: _as_text(row[name]) for name in _TEXTS if name in row}
            for row in page
        )
        yield header + text(map(dict.values, shown))
        header = b""
    yield header


def _as_text(text: str | None) -> str | None:
    """Puts an apostrophe before text that a spreadsheet may take for a formula, number or date."""

    def guarded(cell: re.Match[str]) -> str:
        is_plain = cell[0][0].isalpha() and not _MAY_NOT_STAY_TEXT.match(cell[0])
        return cell[0] if is_plain else f"'{cell[0]}"

    return text and _CELL.sub(guarded, text)


def _with_time(row: TableRow) -> TableRow:
    return row | {"time": f"{row['time']:{_TIME}}"}


def _json_lines(pages: Iterable[list[TableRow]]) -> Iterator[bytes]:
    for page in pages:
        yield "".join(f"{json.dumps(_with_time(row))}\n" for row in page).encode()
