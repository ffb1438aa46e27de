"""The options that send a command's work to a Dask scheduler."""

import functools
from typing import Any

import click

from cluehunt.cli.file_options import InputFile
from cluehunt.cli.flags import flag_of
from cluehunt.cli.options import Callback
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.errors import InputError

_TLS_FILES = {
    "tls_ca_file": "The authority that signed the scheduler's certificate.",
    "tls_cert": "This machine's certificate.",
    "tls_key": "Its key, if that is in another file.",
}


_OPTIONS = [
    click.option(
        "--scheduler", metavar="ADDRESS", help="Run on Dask workers, such as tls://HOST:8786."
    ),
    *(
        click.option(flag_of(name), type=InputFile(), metavar="FILE", help=text)
        for name, text in _TLS_FILES.items()
    ),
    click.option("--insecure", is_flag=True, help="Allow plain TCP to other machines."),
]


def with_scheduler(command: Callback) -> Callback:
    """Adds the scheduler's options to `command`, which gets them as one argument.

    That argument is `scheduler`: a `DaskScheduler`, or None without --scheduler.
    """

    @functools.wraps(command)
    def bundled(scheduler: str | None, **values: Any) -> None:
        access = {name: values.pop(name) for name in (*_TLS_FILES, "insecure")}
        if scheduler is None and (stray := next(filter(access.get, access), None)):
            raise InputError(f"{flag_of(stray)} needs --scheduler ADDRESS")
        chosen = None if scheduler is None else DaskScheduler(scheduler, **access)
        command(**values, scheduler=chosen)

    decorated: Callback = bundled
    for add in reversed(_OPTIONS):
        decorated = add(decorated)
    return decorated


def scheduler_words(scheduler: DaskScheduler | None) -> list[str]:
    """Returns the options that select `scheduler`, for the command that resumes a run."""
    if scheduler is None:
        return []
    words = ["--scheduler", scheduler.address]
    for name in _TLS_FILES:
        words += [flag_of(name), path] if (path := getattr(scheduler, name)) else []
    return [*words, "--insecure"] if scheduler.insecure else words
