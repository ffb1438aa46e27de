"""Writes a campaign's page to a file.

Jinja2 and Matplotlib come with the extra `report`, so the modules that need them are imported only
when a page is written. Without the extra, the error says how to install it.
"""

import os
from pathlib import Path

from cluehunt.arguments import checked
from cluehunt.errors import CluehuntError
from cluehunt.formats.output import open_output


@checked
def write_report(
    directory: str | os.PathLike[str], path: str | os.PathLike[str], *, threads: int | None = None
) -> None:
    """Writes the campaign in `directory` to the file `path`, as one self-contained HTML page.

    A hunt may be running in the campaign. The page has no script and makes no request. `threads` is
    the number of threads for finding clusters and nearest puzzles, by default one for each core.

    Each part of the page is bounded, however large the campaign is:

    - The best finds: 6, chosen from a sample of the best 3,000 so that their lineages share as
      little as possible. A seed is not a find. Each lineage shows its start and its last 500 moves.
    - The nearest listed puzzle: for the first 3 of those finds that are new, if the campaign's
      lists hold at most 100,000 puzzles.
    - New finds over time: a curve of up to 500 points for each size or score in the overview of
      `cluehunt status`. The forecast reaches as far ahead as the campaign has hunted, up to a day.
      A hard campaign also shows its best score over time.
    - The puzzles to copy: up to 200 new ones, from the best 3,000 of the top sizes or scores.
    - The clusters: those best 3,000 puzzles, linked by `twins` and `minus:2`. Of each kind, up to
      10,000 links are drawn, besides each puzzle's first link.
    - The counts: for every number of clues, and in a hard campaign for the best 50 scores.
    - The yield of each move: for the best 4 sizes, or in a hard campaign the 4 commonest sizes. A
      rate is given in the largest unit of time that the move has run for.

    Raises `CampaignError` if `directory` is not a campaign that can be read, and `InputError` if
    `path` cannot be written. Raises `CluehuntError` if the extra `report` (Jinja2 and Matplotlib)
    is not installed.
    """
    try:
        from cluehunt.report.rendering import render
    except ModuleNotFoundError as error:
        cure = 'in cluehunt\'s checkout, run: pip install ".[report]"'
        raise CluehuntError(f"the report needs {error.name}; {cure}") from None
    with open_output(os.fspath(path)) as file:
        # A directory's name need not be valid UTF-8.
        file.write(render(Path(directory), threads).encode(errors="replace"))
