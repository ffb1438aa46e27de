"""The `cluster` command."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import IO

import click
import numpy as np

from cluehunt.cli.options import (
    Inputs,
    Resources,
    with_inputs,
    with_max_size,
    with_output,
    with_resources,
)
from cluehunt.clusters import clustering
from cluehunt.clusters.clustering import Clustering
from cluehunt.clusters.link_files import TSV_HEADER, graphml_lines, tsv_lines
from cluehunt.clusters.links import checked_kind
from cluehunt.core.batch import characters
from cluehunt.formats.lines import join_columns, words
from cluehunt.formats.output import open_output
from cluehunt.formats.reader import located
from cluehunt.system.progress import Progress

_BAR_LAYOUT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@click.command()
@with_inputs
@click.option(
    "--by",
    "kinds",
    multiple=True,
    required=True,
    metavar="KIND",
    help="minus:N, twins, swaps, pattern or solution. May repeat.",
)
@click.option("--summary", is_flag=True, help="Print each size, and how many clusters have it.")
@click.option("--links", metavar="FILE", help="Write the links here, as TSV or .graphml.")
@click.option("--bridges", metavar="KIND", help="Print the links of this kind between clusters.")
@with_max_size
@with_output
@with_resources
def cluster(
    inputs: Inputs,
    kinds: tuple[str, ...],
    summary: bool,
    links: str | None,
    bridges: str | None,
    max_size: int,
    output: str | None,
    resources: Resources,
) -> None:
    """Print each puzzle, its cluster's number and its cluster's size, largest clusters first.

    A link, or a bridge, is a line: two puzzles, the kind, their clusters, and the evidence. A swaps
    link keeps the clue count, changes more than two clues, and does not lead to a twin.
    """
    if summary and bridges:
        raise click.UsageError("Give --summary or --bridges, not both.")
    for kind in (*kinds, *filter(None, [bridges])):
        checked_kind(kind)
    # The files are opened first, so that a bad name does not come to light after hours.
    with ExitStack() as files:
        file = files.enter_context(open_output(output))
        link_file = None if links is None else files.enter_context(open_output(links))
        listing = inputs.listing()
        with located(listing), Progress() as progress:
            found = clustering.cluster(
                listing.puzzles,
                kinds,
                links=links is not None,
                bridges=bridges,
                max_size=max_size,
                threads=resources.threads,
                memory=resources.memory,
                on_progress=_start_display(progress),
            )
        if link_file:
            _write_links(link_file, found, ".graphml" in (links or "").lower()[-12:])
        for text in _cluster_text(found, summary):
            file.write(text)


def _write_links(file: IO[bytes], found: Clustering, as_graph: bool) -> None:
    links = found.links + ([] if found.bridges is None else [found.bridges])
    file.write(b"" if as_graph else TSV_HEADER.encode())
    for line in (graphml_lines if as_graph else tsv_lines)(found, links):
        file.write(line.encode())


def _cluster_text(found: Clustering, summary: bool) -> Iterator[bytes]:
    if found.bridges is not None:
        yield from map(str.encode, tsv_lines(found, [found.bridges]))
    elif summary:
        yield from (b"%d\t%d\n" % row for row in found.summary().items())
    else:
        order = np.argsort(found.numbers, kind="stable")
        numbers = [words(column[order].tolist()) for column in (found.numbers, found.sizes)]
        yield join_columns([characters(found.puzzles[order]), *numbers])


def _start_display(progress: Progress) -> Callable[[str, float], None]:
    """Draw an empty bar, and return what then gives each stage of the work a bar of its own."""
    progress.start_bar(total=1, layout=_BAR_LAYOUT)
    current = ""

    def show(stage: str, share: float) -> None:
        nonlocal current
        if stage != current:
            progress.start_bar(stage, total=1, layout=_BAR_LAYOUT)
            current = stage
        progress.advance(share)

    return show
