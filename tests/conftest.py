import io
import os
import random
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import known_raters
from campaigns import SMALL, copied, exported
from cluehunt import _kernel, cli, run_hunt
from helpers import FORTIES
from posix_tools import IS_WINDOWS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=list(_kernel.variants))
def variant(request, monkeypatch):
    """Runs a test in each variant of the kernel that this CPU has."""
    monkeypatch.setenv("CLUEHUNT_SIMD", request.param)
    return request.param


@pytest.fixture
def rng():
    return random.Random(2650)


@dataclass
class Run:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()


@pytest.fixture
def run(capsysbinary, monkeypatch):
    """Runs the command line in this process."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        status = cli.run([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Run(status, out, err.decode())

    return run


@dataclass
class Raters:
    folder: Path
    log: Path

    def given(self):
        """Every puzzle that one of them has been given."""
        return self.log.read_text().split()


@pytest.fixture
def raters(tmp_path_factory, monkeypatch):
    """Puts the stand-ins of `known_raters.py` on the PATH, in a folder with a space in its name."""
    if IS_WINDOWS:
        pytest.skip("the stand-ins are started by shell scripts")
    (folder := tmp_path_factory.mktemp("raters") / "my tools").mkdir()
    known_raters.install(folder)
    (log := folder / "log").touch()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("RATER_LOG", str(log))
    return Raters(folder, log)


@pytest.fixture(scope="session")
def closed(tmp_path_factory):
    """A closed campaign of 39s and 38s, three of them known. Tests only read it."""
    directory = tmp_path_factory.mktemp("closed")
    run_hunt(directory, **SMALL)
    run_hunt(directory, **SMALL, known=[*exported(directory, clues=38)[:3], FORTIES[0]])
    return directory


@pytest.fixture
def campaign(closed, tmp_path):
    """A copy of it to change."""
    return copied(closed, tmp_path / "campaign")
