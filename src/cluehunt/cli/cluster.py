"""Commands that study a list."""

import dataclasses
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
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
    with_skip_bad,
)
from cluehunt.clusters import clustering, distances, statistics
from cluehunt.clusters.clustering import Clustering
from cluehunt.clusters.link_files import TSV_HEADER, graphml_lines, tsv_lines
from cluehunt.clusters.links import checked_kind
from cluehunt.core.batch import BLANKS, Batch, as_batch, characters, to_strings
from cluehunt.errors import InputError, PuzzleError
from cluehunt.formats.drawing import as_texts_in_a_row
from cluehunt.formats.lines import join_columns, words
from cluehunt.formats.output import open_output
from cluehunt.formats.reader import located

_PAIRS_AT_A_TIME = 128
_LEAST_TYPED_CELLS = 40


# A puzzle that is typed with `-` for blanks must not be taken for options.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("a")
@click.argument("b")
@click.option("--show", is_flag=True, help="Draw A, B morphed onto it, and what they share.")
@with_skip_bad
@with_output
@with_resources
def distance(
    a: str, b: str, show: bool, skip_bad: bool, output: str | None, resources: Resources
) -> None:
    """Print a, b, n and m, where b is at best at {-n,+m} from a.

    A and B are each a puzzle, or a file; every pair is compared.
    """
    first = _puzzles("A", a, skip_bad)
    second = first if a == b else _puzzles("B", b, skip_bad)
    total = len(first) * len(second)
    with open_output(output) as file:
        for start in range(0, total, _PAIRS_AT_A_TIME):
            rows, columns = divmod(
                np.arange(start, min(start + _PAIRS_AT_A_TIME, total)), len(second)
            )
            found = distances.distance(first[rows], second[columns], threads=resources.threads)
            for one in zip(
                to_strings(first[rows]), to_strings(second[columns]), found, strict=True
            ):
                file.write(_distance_text(*one, show).encode())
            file.flush()


def _puzzles(name: str, argument: str, skip_bad: bool) -> Batch:
    cells = sum(letter in f"{BLANKS}123456789" for letter in argument)
    is_typed = cells >= max(_LEAST_TYPED_CELLS, len(argument) - 9) and not os.access(
        argument, os.F_OK
    )
    try:
        return as_batch(argument) if is_typed else Inputs((argument,), skip_bad).listing().puzzles
    except PuzzleError as error:
        raise InputError(f"puzzle {name}: {error.cause}") from None


def _distance_text(a: str, b: str, found: distances.Distance, show: bool) -> str:
    line = f"{a}\t{b}\t{found.minus}\t{found.plus}\n"
    if not show:
        return line
    morphed = to_strings(found.transform.apply(b))[0]
    shared = "".join(x if x == y else "." for x, y in zip(a, morphed, strict=True))
    grids = as_texts_in_a_row({"A": a, "B, morphed": morphed, "shared": shared})
    return f"{line}{grids}\ntransform of B: {found.transform}\n\n"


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
        with located(listing), _progress() as on_progress:
            found = clustering.cluster(
                listing.puzzles,
                kinds,
                links=links is not None,
                bridges=bridges,
                max_size=max_size,
                threads=resources.threads,
                memory=resources.memory,
                on_progress=on_progress,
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


@contextmanager
def _progress() -> Iterator[Callable[[str, float], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    def show(stage: str, share: float) -> None:
        if stage != bar.desc:
            bar.desc = stage
            bar.reset()
        bar.update(share - bar.n)

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=1, bar_format=layout, leave=False) as bar:
        yield show


@click.command()
@with_inputs
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@with_output
@with_resources
def stats(inputs: Inputs, as_json: bool, output: str | None, resources: Resources) -> None:
    """Count a list's puzzles by clues, its patterns and its solution grids, up to morphs."""
    with open_output(output) as file:
        found = statistics.stats(inputs.listing().puzzles, threads=resources.threads)
        text = json.dumps(dataclasses.asdict(found), indent=2) if as_json else _stats_text(found)
        file.write(f"{text}\n".encode())


def _stats_text(found: statistics.Stats) -> str:
    rows = {
        "puzzles read": found.puzzles,
        "distinct puzzles": found.distinct,
        **{f"  with {clues} clues": count for clues, count in found.counts.items()},
        "  with one solution": found.unique,
        "solution grids": found.grids,
        "patterns": found.patterns,
        **{
            f"  with {size:,} puzzle{'s' * (size > 1)}": count
            for size, count in found.puzzles_per_pattern.items()
        },
    }
    return "\n".join(f"{name:<24}{count:>12,}" for name, count in rows.items())
