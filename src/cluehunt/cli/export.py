"""The `export` command, and its formats."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from cluehunt.arguments import checked_value
from cluehunt.campaign.selection import Selection
from cluehunt.cli.command import command
from cluehunt.cli.options import with_directory
from cluehunt.cli.set_output import SetOutput, with_set_output
from cluehunt.core.batch import characters, pack
from cluehunt.core.hardness import score_fields
from cluehunt.formats.lines import clue_column, join_columns, words
from cluehunt.formats.output import open_output
from cluehunt.hunt.status import campaign_status
from cluehunt.results.export import export_batches, scores_of
from cluehunt.results.table import TableRow, column_names, table_pages

_TIME = "%Y-%m-%dT%H:%M:%SZ"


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
@click.option("--multi", is_flag=True, help="Print those with several solutions instead.")
@click.option("--scores", is_flag=True, help="Add the depth and rating, or the outside score.")
@click.option("--in-place", is_flag=True, help="After --same-pattern: on the seeds' own patterns.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["tsv", "csv", "jsonl", "forum"]),
    default="tsv",
    help="csv and jsonl add the parent, move, time, standing, tag and finder. forum is a post.",
)
@with_set_output
def export(
    directory: str,
    clues: list[int],
    new: bool,
    found: bool,
    since: str | None,
    multi: bool,
    scores: bool,
    in_place: bool,
    form: str,
    out: SetOutput,
) -> None:
    """Print a campaign's puzzles, sorted, in subcanon form."""
    if scores and multi:
        raise click.UsageError("A multi has no score; give --scores or --multi.")
    if out.bare and form in ("csv", "jsonl"):
        raise click.UsageError(f"--bare does not go with --format {form}.")
    start = None if since is None else checked_value("since", since)
    path, selection = Path(directory), Selection(clues or None, new, found, start, multi, in_place)
    if out.count or (form == "tsv" and not scores):
        return out.print(map(pack, export_batches(path, selection)))
    lines, pages = _lines(path, selection, scores, out.bare), table_pages(path, selection, scores)
    texts = {
        "tsv": lines,
        "csv": _csv(pages, column_names(scores)),
        "jsonl": _json_lines(pages),
        "forum": _post(path, selection, lines),
    }
    with open_output(out.output) as file:
        return file.writelines(texts[form])


def _lines(path: Path, selection: Selection, scores: bool, bare: bool) -> Iterator[bytes]:
    for page in export_batches(path, selection):
        columns = [characters(page), *([] if bare else [clue_column(page)])]
        if scores:
            columns.append(words(list(map(score_fields, scores_of(path, page)))))
        yield join_columns(columns)


def _csv(pages: Iterable[list[TableRow]], fields: tuple[str, ...]) -> Iterator[bytes]:
    def text(rows: Iterable[Iterable[Any]]) -> bytes:
        csv.writer(buffer := io.StringIO()).writerows(rows)
        return buffer.getvalue().encode()

    header = text([fields])
    for page in pages:
        shown = (
            _with_time(row) | {name: _as_text(row[name]) for name in ("tag", "finder")}
            for row in page
        )
        yield header + text(map(dict.values, shown))
        header = b""
    yield header


def _as_text(text: str | None) -> str | None:
    """An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date."""
    return text and (text if text[0].isalpha() else f"'{text}")


def _with_time(row: TableRow) -> TableRow:
    return row | {"time": f"{row['time']:{_TIME}}"}


def _json_lines(pages: Iterable[list[TableRow]]) -> Iterator[bytes]:
    for page in pages:
        yield "".join(f"{json.dumps(_with_time(row))}\n" for row in page).encode()


def _post(path: Path, selection: Selection, lines: Iterator[bytes]) -> Iterator[bytes]:
    """Writes a post in the forum's markup. It calls puzzles new only as far as the lists go."""
    status, body = campaign_status(path), b"".join(lines).replace(b"\t", b" ")
    kind = "irreducible puzzle" if selection.multi else "minimal puzzle"
    count = body.count(b"\n")
    sizes = f" with {' or '.join(map(str, selection.sizes))} clues" if selection.sizes else ""
    form = "on their seeds' patterns" if selection.in_place else "in subcanon form"
    title = (
        f"{count:,} {kind}{'' if count == 1 else 's'}{sizes}, from a hunt with cluehunt, {form}."
    )
    if selection.new:
        has_lists = bool(status.lists) or any(status.known.values())
        title += " None is among its seeds" + (" or in its known lists." if has_lists else ".")
    yield f"{title}\n\n[code]\n".encode() + body + b"[/code]\n"
