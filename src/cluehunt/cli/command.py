"""What every command shares: the layout of its help, and the checks of its options and files."""

import copy
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from cluehunt.arguments import NUMBERS, checked_value
from cluehunt.cli.examples import EXAMPLES
from cluehunt.cli.file_options import check_files
from cluehunt.cli.flags import with_flags
from cluehunt.cli.typed_puzzle import is_whole_puzzle
from cluehunt.system.messages import say
from cluehunt.system.progress import above_progress

# These options may be given twice, and the last value is used. They change no result, so a script
# may set one and let its user override it.
_OVERRIDABLE = {"threads", "memory", "tmp"}
_WIDEST_OPTION = 22  # In the help, an option wider than this has its description on the next line.


class Command(click.Command):
    """A click command with cluehunt's layout of the help, and its checks of options and files.

    Numeric options are checked by the same rules as the library's arguments of the same names.
    """

    def __init__(
        self, *arguments: Any, option_groups: Mapping[str, str] | None = None, **settings: Any
    ) -> None:
        """`option_groups` maps each heading of the help to its flags, separated by spaces."""
        super().__init__(*arguments, **settings)
        self._option_groups = option_groups or {}

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (one for one in self.get_params(ctx) if isinstance(one, click.Option))
        records = {one.opts[-1]: one.get_help_record(ctx) for one in options}
        groups = {
            heading: [records.pop(flag) for flag in flags.split()]
            for heading, flags in self._option_groups.items()
        }
        groups["Other options" if groups else "Options"] = list(records.values())
        for heading, group in groups.items():
            with formatter.section(heading):
                formatter.write_dl(list(filter(None, group)), col_max=_WIDEST_OPTION)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Writes the examples. They are not wrapped, so that they can be copied."""
        if examples := EXAMPLES.get(str(self.name)):
            with formatter.section("Examples" if len(examples) > 1 else "Example"):
                for comment, line in examples.items():
                    formatter.write(f"  # {comment}\n  cluehunt {line}\n")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click takes any word that starts with `-` for an option, even a puzzle that uses `-` for a
        # blank. A leading space prevents that.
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
        """Refuses an option that takes one value but is given several different values.

        click would silently keep the last value. To see them all, `args` are parsed again by a copy
        of the command whose options may repeat. An option in `_OVERRIDABLE` only gets a note.
        """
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
    """Returns a decorator like `click.command`, which makes a cluehunt `Command`."""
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
