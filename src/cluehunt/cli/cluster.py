"""The `cluster` command."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import click
import numpy as np

from cluehunt.cli.command import command
from cluehunt.cli.file_options import OutputFile, unless
from cluehunt.cli.options import (
    Inputs,
    Resources,
    output_option,
    with_as_given,
    with_inputs,
    with_max_size,
    with_resources,
)
from cluehunt.clusters import clustering
from cluehunt.clusters.clustering import Clustering
from cluehunt.clusters.link_files import graphml_lines, tsv_header, tsv_lines
from cluehunt.clusters.links import checked_kind, needs_unique
from cluehunt.core.batch import characters
from cluehunt.core.solving import require_unique
from cluehunt.formats.compression import without_suffix
from cluehunt.formats.findings import Tags
from cluehunt.formats.lines import join_columns, words
from cluehunt.formats.output import is_terminal, open_output
from cluehunt.formats.reader import Chunk, Listing, located
from cluehunt.formats.skipping import accepted_parts
from cluehunt.system.messages import say
from cluehunt.system.progress import Progress
from cluehunt.system.resources import memory_limit

_LINES_AT_A_TIME = 1 << 14
_BAR_LAYOUT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@command()
@with_inputs
@click.option(
    "--by",
    "kinds",
    multiple=True,
    required=True,
    metavar="KIND",
    help="minus:N, floor:N, twins, swaps, pattern or solution. May repeat.",
)
@click.option("--summary", is_flag=True, help="Print each size, and how many clusters have it.")
@click.option(
    "--links", type=OutputFile(), metavar="FILE", help="Write the links here, as TSV or .graphml."
)
@click.option("--bridges", metavar="KIND", help="Print the links of this kind between clusters.")
@click.option("--set-sizes", is_flag=True, help="Add to each link the size of its unavoidable set.")
@with_as_given
@with_max_size
@output_option(OutputFile(keeps_puzzles=unless("summary", "bridges")))
@with_resources
def cluster(
    inputs: Inputs,
    kinds: tuple[str, ...],
    summary: bool,
    links: str | None,
    bridges: str | None,
    set_sizes: bool,
    as_given: bool,
    max_size: int,
    output: str | None,
    resources: Resources,
) -> None:
    """Print each puzzle, its cluster's number and its cluster's size, largest clusters first.

    A cluster is a group of puzzles that are connected by links of the kinds given with --by.
    minus:N links two puzzles of the same size that differ in at most N clues, up to morphs. floor:N
    links two puzzles of any sizes that share N clues. swaps links two puzzles only if the swap
    keeps the clue count, changes more than two clues, and does not lead to a twin.

    --links and --bridges write a line for each link: the two puzzles, the kind of link, the two
    clusters, and the evidence, such as the clues that the puzzles share.
    """
    if summary and bridges:
        raise click.UsageError("Give --summary or --bridges, not both.")
    if as_given and (summary or bridges):
        raise click.UsageError("--as-given does not go with --summary or --bridges.")
    if set_sizes and not (links or bridges):
        raise click.UsageError("--set-sizes goes with --links or --bridges.")
    for kind in (*kinds, *filter(None, [bridges])):
        checked_kind(kind)
    lines: list[bytes] | None = [] if as_given else None
    chunks = inputs.chunks(tags=Tags.LINES if as_given else Tags.NONE)
    if inputs.skip_bad and (strict := next(filter(needs_unique, (*kinds, bridges or "")), None)):
        chunks = _unique_only(chunks, strict, resources.threads)
    listing = Listing(_while_they_fit(chunks, memory_limit(resources.memory), lines))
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
    # The links are written first, so that their file is complete even if the output is a pipe that
    # its reader closes early.
    if links is not None:
        _write_links(links, found, set_sizes)
    with open_output(output) as file:
        if found.bridges is not None:
            file.writelines(map(str.encode, tsv_lines(found, [found.bridges], set_sizes)))
        elif summary:
            file.writelines(_summary_text(found, is_terminal(output)))
        else:
            file.writelines(_members_text(found) if lines is None else _given_text(found, lines))


def _unique_only(chunks: Iterator[Chunk], kind: str, threads: int | None) -> Iterator[Chunk]:
    """Yields only the unique puzzles, which links of `kind` need, and reports each one skipped."""
    require = partial(require_unique, purpose=f"a puzzle linked by {kind}", threads=threads)
    for chunk in chunks:
        yield from accepted_parts(chunk, require, say)


def _while_they_fit(
    chunks: Iterator[Chunk], memory: int, lines: list[bytes] | None
) -> Iterator[Chunk]:
    """Passes `chunks` on, and raises `InputError` once they are too many to cluster in `memory`.

    If `lines` is a list, the input line of each puzzle is appended to it.
    """
    count = 0
    for chunk in chunks:
        count += len(chunk.puzzles)
        clustering.memory_left(count, memory)
        if lines is not None:
            lines += chunk.tags or ()
        yield chunk


def _write_links(path: str, found: Clustering, set_sizes: bool) -> None:
    links = [*found.links, *([] if found.bridges is None else [found.bridges])]
    as_table = chain([tsv_header(set_sizes)], tsv_lines(found, links, set_sizes))
    as_graph = without_suffix(path).lower().endswith(".graphml")
    with open_output(path) as file:
        file.writelines(map(str.encode, graphml_lines(found, links) if as_graph else as_table))


def _summary_text(found: Clustering, is_for_people: bool) -> Iterator[bytes]:
    if is_for_people:
        yield b"puzzles in it    clusters\n"
    layout = b"%13d%12d\n" if is_for_people else b"%d\t%d\n"
    yield from (layout % row for row in found.summary().items())


def _members_text(found: Clustering) -> Iterator[bytes]:
    order = np.argsort(found.numbers, kind="stable")
    for part in np.array_split(order, len(order) // _LINES_AT_A_TIME + 1):
        numbers = [words(column[part].tolist()) for column in (found.numbers, found.sizes)]
        yield join_columns([characters(found.puzzles[part]), *numbers])


def _given_text(found: Clustering, lines: list[bytes]) -> Iterator[bytes]:
    """Yields each input line with its cluster's number and size, in the order of the clusters."""
    numbers, sizes = found.numbers[found.positions], found.sizes[found.positions]
    for at in np.argsort(numbers, kind="stable").tolist():
        yield b"%b\t%d\t%d\n" % (lines[at], numbers[at], sizes[at])


def _start_display(progress: Progress) -> Callable[[str, float], None]:
    """Draws an empty bar, and returns a progress callback that starts a new bar for each stage."""
    progress.start_bar(total=1, layout=_BAR_LAYOUT)
    current = ""

    def show(stage: str, share: float) -> None:
        nonlocal current
        if stage != current:
            progress.start_bar(stage, total=1, layout=_BAR_LAYOUT)
            current = stage
        progress.advance(share)

    return show
