"""Writes a campaign's page to a file.

Jinja2 and Matplotlib come with the extra `report`, so the modules that need them are imported only
when a page is written. Without the extra, the error says how to install it.
"""

import os
from pathlib import Path

from cluehunt.campaign.schema import DATABASE
from cluehunt.errors import CluehuntError, InputError
from cluehunt.formats.output import open_output


def write_report(
    directory: str | os.PathLike[str], path: str | os.PathLike[str], *, threads: int | None = None
) -> None:
    """Write a campaign, which may be running, as one HTML page. It needs the extra `report`."""
    if Path(path).resolve() == (Path(directory) / DATABASE).resolve():
        raise InputError(f"{path}: that is the campaign itself; name another file")
    try:
        from cluehunt.report.rendering import render
    except ModuleNotFoundError as error:
        cure = 'in cluehunt\'s checkout, run: pip install ".[report]"'
        raise CluehuntError(f"the report needs {error.name}; {cure}") from None
    with open_output(os.fspath(path)) as file:
        # A directory's name need not be valid UTF-8.
        file.write(render(Path(directory), threads).encode(errors="replace"))
