"""Every command that writes meets a full disk, a closed pipe, a read-only directory and a signal.

The commands are found in the program itself, and their arguments follow from their parameters. So a
new command is covered at once, or fails here until `NEEDS` says what else it needs to run.
"""

import os
import random
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import click
import pytest

import cluehunt
from cluehunt import cli
from cluehunt.cli.command import Command
from cluehunt.cli.file_options import InputFile, OutputFile
from cluehunt.core.batch import to_strings
from helpers import COMMAND, DATA, SEEDS, as_ordinary_user, lines, table, wait_until
from posix_tools import file_size_limit, needs_linux

NEEDS = {
    "morph": "--random-seed 1",
    "near": "--minus 1",
    "minus": "1 list",
    "plus": "1 subsets",
    "swaps": "--min-clues 38",
    "scan": "grid --clues 17",
    "cluster": "--by minus:2",
    "diff": "list subsets",
    "hunt": "new --seed list --moves 39:1,twins",
    "climb": "new --seed list --floor 38",
    "merge": "new campaign",
    "trace": f"campaign {SEEDS[0]}",
    "contest tupleline": "3 00 02",
}
VARYING = {"bench"}  # Only its last line is the same in each run.


def commands(group=cli.cluehunt, words=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        elif not command.hidden:
            yield " ".join([*words, name]), command


COMMANDS = dict(commands())


def arguments_of(name):
    given = NEEDS.get(name, "").split()
    if given and not given[0].startswith("-"):
        return [*name.split(), *given]
    if name.startswith("contest day"):
        return [*name.split(), str(DATA / "contest" / name.split()[1] / "full_1.txt")]
    for one in COMMANDS[name].params:
        if isinstance(one, click.Argument):
            is_file = isinstance(one.type, InputFile)
            given += ["list"] * (2 if one.nargs < 0 else 1) if is_file else ["campaign"]
    return [*name.split(), *given]


@dataclass
class Job:
    """One command in a folder of its own. What it writes goes into `out`."""

    name: str
    folder: Path
    expected: dict = None
    seconds: float = 0

    @property
    def files(self):
        """The options that name files to write, each with its file. `-o` is the last."""
        options = [one for one in COMMANDS[self.name].params if isinstance(one.type, OutputFile)]
        options.sort(key=lambda one: one.name == "output")
        return [(one.opts[0], f"out/{one.name}") for one in options]

    def start(self, *, to_stdout=False, prefix=(), stdout=subprocess.DEVNULL, **options):
        named = self.files[:-1] if to_stdout else self.files
        words = ["out/new" if word == "new" else word for word in arguments_of(self.name)]
        command = [*prefix, *COMMAND, *words, *(word for pair in named for word in pair)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, text=True, **pipes, **options)

    def run(self, **options):
        with self.start(**options) as process:
            message = process.stderr.read()
        assert "Traceback" not in message
        assert "unexpected" not in message
        return process.returncode, message

    def written(self):
        """What each file says. Of a campaign or a ladder, that is its puzzles."""
        out = self.folder / "out"
        if (out / "new/campaign.sqlite").exists():
            return {"campaign": to_strings(cluehunt.export_campaign(out / "new"))}
        files = [path for path in out.rglob("*") if path.is_file() and ".climb" not in path.name]
        first = -1 if self.name in VARYING else 0
        return {path.name: path.read_bytes().splitlines()[first:] for path in files}

    def assert_nothing_is_passed_off_as_whole(self):
        if not self.files:  # It keeps a directory, and must be able to go on there.
            assert self.run()[0] == 0
            assert self.written() == self.expected
            return
        whole = {name: rows for name, rows in self.written().items() if ".partial" not in name}
        assert whole.items() <= self.expected.items()


@pytest.fixture(scope="module", params=COMMANDS)
def prepared(request, tmp_path_factory):
    job = Job(request.param, tmp_path_factory.mktemp("job"))
    (job.folder / "list").write_text(lines(*SEEDS[:3]))
    cluehunt.write(job.folder / "subsets", cluehunt.minus(SEEDS[:3], 1))
    cluehunt.run_hunt(job.folder / "campaign", seeds=SEEDS[:3], moves="twins")
    (job.folder / "grid").write_text(table(DATA / "expected/scan-17.tsv")[6][0])
    (job.folder / "out").mkdir()
    started = time.monotonic()
    status, message = job.run()
    job.seconds, job.expected = time.monotonic() - started, job.written()
    assert status == 0, message
    assert job.expected
    return job


@pytest.fixture
def job(prepared):
    shutil.rmtree(prepared.folder / "out")
    (prepared.folder / "out").mkdir()
    return prepared


def test_every_command_has_the_common_checks():
    assert all(isinstance(command, Command) for command in COMMANDS.values())


def full_disk(job):
    limit = file_size_limit(1)
    # Unbuffered, a write that the system cuts short raises nothing by itself.
    env = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with (job.folder / "printed").open("wb") as printed:
        for to_stdout in (False, True) if job.files else (False,):
            status, message = job.run(
                to_stdout=to_stdout, stdout=printed, preexec_fn=limit, env=env
            )
            is_empty = not any(job.expected.values())
            assert (status, bool(message)) == ((0, False) if is_empty else (1, True))
    job.assert_nothing_is_passed_off_as_whole()


def closed_pipe(job):
    reader, writer = os.pipe()
    os.close(reader)
    status, message = job.run(to_stdout=True, stdout=writer)
    os.close(writer)
    if status:
        assert "closed" in message
        job.assert_nothing_is_passed_off_as_whole()
    else:
        assert job.written() == {
            name: rows for name, rows in job.expected.items() if name != "output"
        }


def read_only_directory(job):
    prefix = as_ordinary_user()
    (job.folder / "out").chmod(0o555)
    status, message = job.run(prefix=prefix)
    assert (status, "cannot be written" in message, job.written()) == (2, True, {})


def signal_at_a_random_time(job):
    rng = random.Random(job.name)
    number = rng.choice([signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    started = time.monotonic()
    # A signal may land between the opening of a file and its `with`, in Python's own imports too.
    warnings = os.environ.get("PYTHONWARNINGS", "") + ",ignore::ResourceWarning"
    with job.start(env=os.environ | {"PYTHONWARNINGS": warnings}) as process:
        wait_until(lambda: process.poll() is not None or handles_hang_up(process))
        time.sleep(rng.random() * max(job.seconds - (time.monotonic() - started), 0))
        process.send_signal(number)
        assert "Traceback" not in process.stderr.read()
    # If a signal lands in code that Python compiled on the fly, Python ends itself with SIGINT.
    # A shell calls that 130 too.
    if process.returncode in (130, -signal.SIGINT):
        job.assert_nothing_is_passed_off_as_whole()
    else:  # The signal came when all was done, perhaps as Python was shutting down.
        assert (process.returncode in (0, -number), job.written()) == (True, job.expected)


def handles_hang_up(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("SigCgt:")[2].split()[0], 16) >> (signal.SIGHUP - 1) & 1


@pytest.mark.parametrize(
    "fault",
    [
        full_disk,
        closed_pipe,
        read_only_directory,
        pytest.param(signal_at_a_random_time, marks=needs_linux),
    ],
)
def test_output_is_whole_or_reported(job, fault):
    fault(job)
