"""The options that send a command's work to a Dask scheduler, and the news of its workers."""

import functools
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from cluehunt.cli.flags import flag_of, with_flags
from cluehunt.cli.messages import say
from cluehunt.cli.options import Command
from cluehunt.compute.dask.scheduler import DaskScheduler
from cluehunt.errors import InputError
from cluehunt.system.progress import above_progress

_TLS_FILES = {
    "tls_ca_file": "The authority that signed the scheduler's certificate.",
    "tls_cert": "This machine's certificate.",
    "tls_key": "Its key, if that is in another file.",
}


_OPTIONS = [
    click.option(
        "--scheduler", metavar="ADDRESS", help="Run on Dask workers, such as tls://HOST:8786."
    ),
    *(click.option(flag_of(name), metavar="FILE", help=text) for name, text in _TLS_FILES.items()),
    click.option("--insecure", is_flag=True, help="Allow plain TCP to other machines."),
]


def with_scheduler(command: Command) -> Command:
    """Adds the options, and passes them as `scheduler`: a `DaskScheduler`, or None."""

    @functools.wraps(command)
    def bundled(scheduler: str | None, **values: Any) -> None:
        access = {name: values.pop(name) for name in (*_TLS_FILES, "insecure")}
        if scheduler is None and (stray := next(filter(access.get, access), None)):
            raise InputError(f"{flag_of(stray)} needs --scheduler ADDRESS")
        with _printing_log():
            command(
                **values,
                scheduler=None if scheduler is None else DaskScheduler(scheduler, **access),
            )

    decorated: Command = bundled
    for add in reversed(_OPTIONS):
        decorated = add(decorated)
    return decorated


def scheduler_words(scheduler: DaskScheduler | None) -> list[str]:
    """The options that name this scheduler, to print in the command that resumes a run."""
    if scheduler is None:
        return []
    words = ["--scheduler", scheduler.address]
    for name in _TLS_FILES:
        words += [flag_of(name), path] if (path := getattr(scheduler, name)) else []
    return [*words, "--insecure"] if scheduler.insecure else words


class _LogPrinter(logging.Handler):
    """Prints what the library logs, such as the loss of a worker, above the progress bars."""

    def emit(self, record: logging.LogRecord) -> None:
        with above_progress():
            say(f"cluehunt: {with_flags(record.getMessage())}")


@contextmanager
def _printing_log() -> Iterator[None]:
    log, handler = logging.getLogger("cluehunt"), _LogPrinter()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
