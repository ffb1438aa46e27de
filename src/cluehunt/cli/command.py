"""What is checked for every command before it runs: its options' values, and the files it names."""

import copy
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from cluehunt.arguments import NUMBERS, checked_value
from cluehunt.cli.file_options import check_files
from cluehunt.cli.flags import with_flags
from cluehunt.cli.typed_puzzle import is_whole_puzzle
from cluehunt.system.messages import say
from cluehunt.system.progress import above_progress

# These change no result, so a script may give one and let its user override it.
_OVERRIDABLE = {"threads", "memory", "tmp"}


class Command(click.Command):
    """A command of cluehunt. Its numbers pass the same rules as the library's arguments."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click takes a word that starts with `-` for an option, even a puzzle with `-` for a blank.
        args = [f" {word}" if word[:1] == "-" and is_whole_puzzle(word) else word for word in args]
        given = args.copy()
        rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            self._check_repeats(ctx, given)
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        for name, value in ctx.params.items():
            if name in NUMBERS and value is not None:
                ctx.params[name] = checked_value(name, value)
        check_files(ctx)
        with _printing_log():
            return super().invoke(ctx)

    def _check_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """click keeps an option's last value, and drops the others without a word."""
        collecting = copy.copy(self)
        collecting.params = [copy.copy(parameter) for parameter in self.params]
        single = [
            option
            for option in collecting.params
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        ]
        for option in single:
            option.multiple = True
        values, _, _ = collecting.make_parser(ctx).parse_args(args)
        for option in single:
            if len(set(given := values.get(str(option.name), ()))) > 1:
                repeat = f"{option.opts[-1]} is given more than once ({', '.join(given)})"
                if option.name not in _OVERRIDABLE:
                    raise click.UsageError(f"{repeat}, and takes one value.", ctx)
                say(f"cluehunt: {repeat}; the last holds")


def command(name: str | None = None, **settings: Any) -> Callable[[Callable[..., None]], Command]:
    """As `click.command`."""
    return click.command(name, cls=Command, **settings)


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
