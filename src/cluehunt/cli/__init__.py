"""The command line. Each command parses its options, calls the library and prints."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from cluehunt import __version__
from cluehunt.cli.flags import with_flags
from cluehunt.errors import CluehuntError, InputError
from cluehunt.system.messages import discard, say
from cluehunt.system.shell import with_wildcards_expanded
from cluehunt.system.signals import stopping_on_signals, was_stopped
from cluehunt.system.streams import use_plain_text

# The exit statuses.
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

# The commands, in the groups and the order of `--help`.
_GROUPS = {
    "Hunting": "hunt status report export trace verify merge lists climb",
    "Searching round puzzles": "near minus plus minimize twins swaps fill scan",
    "Each puzzle": "check solve describe depth rate symmetry unavoidable show",
    "Rewriting": "convert canon morph expand",
    "Whole lists": "select union intersect diff stats cluster distance",
    "Other": "generate bench contest",
}
# The modules that define several commands, each with its commands. Any other command is in the
# module of its own name.
_SHARED_MODULES = {
    "set_commands": _GROUPS["Searching round puzzles"],
    "verdicts": "check solve expand",
    "rate": "depth rate",
    "forms": "convert canon unavoidable",
    "patterns": "morph symmetry",
    "describe": "describe select",
    "set_operations": "union intersect diff",
}


def _command_named(name: str) -> click.Command:
    module = next((one for one, names in _SHARED_MODULES.items() if name in names.split()), name)
    command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
    return command


class _LazyGroup(click.Group):
    """Imports only the module of the command that runs, so that each command starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _GROUPS.values() for name in names.split()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command_named(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Lists the commands in their groups, with no summary cut short, and then the options."""
        width = max(map(len, self.list_commands(ctx)))
        for heading, names in _GROUPS.items():
            summaries = {one: _command_named(one).get_short_help_str(200) for one in names.split()}
            with formatter.section(heading):
                formatter.write_dl([(one.ljust(width), text) for one, text in summaries.items()])
        click.Command.format_options(self, ctx, formatter)


@click.group(
    cls=_LazyGroup,
    epilog="`cluehunt COMMAND --help` gives a command's options, and examples.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="cluehunt")
def cluehunt() -> None:
    """Hunt extreme Sudoku puzzles. Start with: cluehunt hunt DIR --time 1m"""


def main() -> NoReturn:
    """Run the command in `sys.argv`, and exit with its status."""
    # NumPy would start one thread for each core to do linear algebra, which we never use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    use_plain_text()
    try:
        with stopping_on_signals():
            status = run(with_wildcards_expanded(sys.argv[1:]))
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        cure = "`python -X dev -m cluehunt ...` shows where"
        status = _fail(FAILED, f"unexpected {type(error).__name__}: {error}\n{cure}")
    _settle_output()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Runs one command and returns its exit status. An expected error becomes a short message."""
    try:
        _invoke(arguments)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        return _fail(BAD_INPUT, error.format_message(), prefix="")
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "cluehunt"
        return _fail(BAD_INPUT, f"{error.format_message()}\nSee `{command} --help`.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except CluehuntError as error:
        return _fail(BAD_INPUT if isinstance(error, InputError) else FAILED, with_flags(str(error)))
    except MemoryError:
        return _fail(FAILED, "out of memory; lower --memory, or give less input at a time")
    except OSError as error:
        # A reader that closes standard output, as `head` does, wants no more, so that is not a
        # failure. A command for which it is a failure, such as `hunt`, raises its own error.
        name = error.filename or "standard output"
        if not isinstance(error, BrokenPipeError) or name != "standard output":
            return _fail(FAILED, f"{name}: {error.strerror or error}")
        return INTERRUPTED if was_stopped() else 0
    return 0


def _invoke(arguments: list[str]) -> None:
    if "_CLUEHUNT_COMPLETE" in os.environ:  # A shell asks for completions; click answers and exits.
        cluehunt.main(arguments, "cluehunt")
    # click's `main` is bypassed, because it would catch Ctrl-C and closed pipes, and exit with
    # different statuses from ours.
    with cluehunt.make_context("cluehunt", arguments) as context:
        cluehunt.invoke(context)


def _fail(status: int, message: str, prefix: str = "cluehunt: ") -> int:
    """Prints `message` and returns `status`, or `INTERRUPTED` if a signal has stopped us."""
    say(prefix + message)
    # A signal that comes during an import or inside a library may surface as some other error.
    return INTERRUPTED if was_stopped() else status


def _settle_output() -> None:
    """Flushes standard output and error, and silences a stream that cannot be flushed.

    Every command flushes its own output, so a failure here has already been dealt with.
    """
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            discard(stream)
