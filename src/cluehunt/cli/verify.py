"""The `verify` command."""

from collections.abc import Callable, Iterator

import click

from cluehunt.campaign.directory import CUT_SHORT
from cluehunt.cli.command import command
from cluehunt.cli.line_output import print_verdict
from cluehunt.cli.options import (
    Resources,
    with_directory,
    with_output,
    with_random_seed,
    with_resources,
)
from cluehunt.results.verify import MOST_FAULTS, SAMPLE, Verification, verify_campaign
from cluehunt.system.progress import Progress


@command()
@with_directory
@click.option(
    "--all", "everything", is_flag=True, help=f"Check every puzzle, not {SAMPLE} of a lesser size."
)
@with_random_seed
@with_output
@with_resources
def verify(
    directory: str,
    everything: bool,
    random_seed: int | None,
    output: str | None,
    resources: Resources,
) -> None:
    """Check a campaign with code that shares nothing with the search.

    First the database is checked: its file, its counters, its marks of which moves have been run,
    and every puzzle's parent. Then all puzzles of the top sizes, and a sample of the rest, must be
    minimal and canonical, and have the campaign's symmetry or pattern. In a hard campaign, the
    depth of the best puzzles is checked too. If there is any fault, the exit status is 1.
    """
    with Progress() as progress:
        result = verify_campaign(
            directory,
            everything=everything,
            random_seed=random_seed,
            threads=resources.threads,
            tmp=resources.tmp,
            on_progress=_start_display(progress),
        )
    print_verdict(output, "".join(f"{line}\n" for line in _verdict(result)))
    if result.faults:
        raise click.exceptions.Exit(1)


def _verdict(result: Verification) -> Iterator[str]:
    if faults := len(result.faults):
        yield from result.faults
        count = f"{faults} or more" if faults == MOST_FAULTS else faults
        yield f"NOT SOUND. Faults: {count}." + ("" if result.checked else " No puzzle was tested.")
        return
    yield "The file, the counters, the marks of work done and every parent are in order."
    for clues, stored in result.stored.items():
        yield f"{clues}s: minimal and canonical: {_share(result.checked[clues], stored)}"
    if result.multis:
        share = _share(result.multis_checked, result.multis)
        yield f"The walk's other puzzles: irreducible, canonical, right solution count: {share}"
    if result.constraint:
        yield f"Each of those has a morph with {result.constraint}"
    if result.depths_checked:
        tested = f"{result.depths_checked} tested"
        yield f"The depth is right in each of the hardest expansions: {tested}."
    if result.rater:
        yield f"The scores were not checked: they are the word of {result.rater!r}."
    yield f"Sound as far as it goes, but {CUT_SHORT}." if result.is_cut_short else "Sound."


def _share(checked: int, stored: int) -> str:
    return f"all {stored:,}" if checked == stored else f"a sample of {checked:,} of {stored:,}"


def _start_display(progress: Progress) -> Callable[[int, int], None]:
    """Shows that the tables are being checked, and returns a progress callback for the puzzles."""
    progress.show_rows([stage := "checking the tables"], stage)
    has_bar = False

    def show(done: int, total: int) -> None:
        nonlocal has_bar
        if not has_bar:
            progress.start_bar(total=total, unit=" puzzles")
            has_bar = True
        progress.advance(done, f"tested {done:,} of {total:,} puzzles")

    return show
