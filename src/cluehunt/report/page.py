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
    """Write a campaign, which may be running, as one HTML page. It needs the extra `report`."""
    try:
        from cluehunt.report.rendering import render
    except ModuleNotFoundError as error:
        cure = 'in cluehunt\'s checkout, run: pip install ".[report]"'
        raise CluehuntError(f"the report needs {error.name}; {cure}") from None
    with open_output(os.fspath(path)) as file:
        # A directory's name need not be valid UTF-8.
        file.write(render(Path(directory), threads).encode(errors="replace"))
