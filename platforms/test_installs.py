"""What a user of each system gets from dist/. `make test-platforms` runs this, after `make wheels`.

The wheels are driven from outside, as commands, so that a kill is real under an emulator too.
"""

import os
import re
import shutil
import signal
import struct
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from zipfile import ZipFile

import pytest

import cluehunt
from campaigns import exported, runs
from cluehunt.system.variant import variant_name
from environments import Environment, fresh
from helpers import SEEDS, lines, snapshot, wait_until
from systems import (
    DIST,
    LINUX,
    LINUX_ARM,
    MACOS_ARM,
    MACOS_INTEL,
    ROOT,
    SYSTEMS,
    TOOLS,
    WINDOWS,
    run,
)
from wheels import build_untagged

MACH_O_LIBRARY = 6
TOUR = WINDOWS, LINUX_ARM, LINUX
MOVES = "39:2,38:2,twins"
HUNT = "hunt", "campaign", "--seed", "seeds", "--moves", MOVES, "--min-clues", "38"


@pytest.fixture(scope="session")
def environments():
    made = {}
    return lambda *key: made.get(key) or made.setdefault(key, fresh(*key, with_tests=False))


@pytest.fixture(scope="session")
def fingerprint():
    return cluehunt.bench().fingerprint


@pytest.fixture(scope="session")
def closure(tmp_path_factory):
    directory = tmp_path_factory.mktemp("closure")
    cluehunt.run_hunt(directory, seeds=SEEDS, moves=MOVES, min_clues=38)
    return lines(*exported(directory)).encode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seeds").write_text(lines(*SEEDS))


@contextmanager
def started(environment, *arguments):
    command = [*environment.python, "-W", "error", "-m", "cluehunt", *arguments]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | environment.variables, **pipes) as process:
        yield process


def printed(environment, *arguments):
    with started(environment, *arguments) as process:
        output, message = process.communicate()
    assert process.returncode == 0, message
    assert b"\r" not in output + message
    return output


def bench(environment):
    """The variant that it chose, and its fingerprint."""
    text = printed(environment, "bench").decode()
    return tuple(re.findall(r"^(?:instruction set|fingerprint) +(\w+)$", text, re.M))


def stop_a_hunt(environment, directory, number):
    before = runs(directory)
    with started(environment, *HUNT, "--threads", "1") as hunt:
        wait_until(lambda: hunt.poll() is not None or runs(directory) > before + 10)
        hunt.send_signal(number)
        hunt.communicate()
    assert any(cluehunt.campaign_status(directory).queues.values())
    return hunt.returncode


each_wheel = pytest.mark.parametrize(
    ("system", "version"),
    [
        pytest.param(system, version, id=f"{name}-{version}")
        for name, system in SYSTEMS.items()
        for version in ("3.11", "3.12")
    ],
)


@each_wheel
def test_a_wheel_picks_the_best_variant_and_has_the_fingerprint(
    environments, fingerprint, system, version
):
    best = "neon" if system is LINUX_ARM else variant_name()
    assert bench(environments(system, version)) == (best, fingerprint)


@each_wheel
def test_a_hunt_is_killed_resumed_and_verified(environments, closure, tmp_path, system, version):
    environment = environments(system, version)
    assert stop_a_hunt(environment, tmp_path / "campaign", signal.SIGKILL) == -signal.SIGKILL
    # Wine turns this signal into the console's Ctrl-C.
    assert stop_a_hunt(environment, tmp_path / "campaign", signal.SIGINT) == 130
    printed(environment, *HUNT)
    printed(environment, "verify", "campaign")
    assert printed(environment, "export", "campaign", "--bare") == closure


def test_a_campaign_moves_between_systems_unchanged(environments, closure, tmp_path):
    """Each system is killed in it, and the others then read it, log and all."""
    directory, everywhere = tmp_path / "campaign", [environments(one, "3.12") for one in TOUR]
    for environment in everywhere:
        stop_a_hunt(environment, directory, signal.SIGKILL)
        assert len({printed(one, "export", "campaign", "--bare") for one in everywhere}) == 1
    printed(everywhere[0], *HUNT)
    before = snapshot(directory)
    for environment in everywhere:
        printed(environment, "verify", "campaign")
        assert printed(environment, "export", "campaign", "--bare") == closure
    assert snapshot(directory) == before


@pytest.mark.parametrize(("cpu", "best"), [("Nehalem", "portable"), ("Haswell", "avx2")])
def test_an_older_cpu_gets_its_own_variant(environments, fingerprint, cpu, best):
    native = environments(LINUX, "3.12")
    python = shutil.which("qemu-x86_64"), "-cpu", cpu, *native.python
    # NumPy's OpenBLAS uses the instructions of the CPU that this variable names. If the user has
    # set it to a newer CPU than the emulated one, importing NumPy crashes.
    emulated = replace(native, python=python, variables={"OPENBLAS_CORETYPE": cpu})
    assert bench(emulated) == (best, fingerprint)


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_pip_installs_it_with_no_compiler_on_the_path(fingerprint, tmp_path, source):
    (tmp_path / "path").mkdir()
    for program in ("git", "uname"):
        (tmp_path / "path" / program).symlink_to(shutil.which(program))
    only = {"PATH": str(tmp_path / "path")}
    run(LINUX.python_folder("3.12") / "bin" / "python", "-m", "venv", "venv")
    (wheel,), (sdist,) = DIST.glob("*abi3-manylinux*x86_64.whl"), DIST.glob("*.tar.gz")
    wanted = {"wheel": wheel, "sdist": sdist, "git": f"git+{ROOT.as_uri()}"}[source]
    run("venv/bin/pip", "install", "--quiet", wanted, env=only)
    run("venv/bin/cluehunt", "hunt", "campaign", "--until", 39, env=only)
    assert exported(tmp_path / "campaign", clues=39, new=True)
    installed = Environment(LINUX, ("venv/bin/python",), tmp_path, only)
    assert bench(installed) == (variant_name(), fingerprint)


def test_the_wheels_keep_to_the_stable_abi():
    run(TOOLS / "abi3audit", "--strict", *DIST.glob("*-abi3-*.whl"))


@pytest.mark.parametrize(("system", "cpu"), [(MACOS_ARM, 0x0100000C), (MACOS_INTEL, 0x01000007)])
def test_zig_links_the_kernel_for_macos(tmp_path, system, cpu):
    """Nothing here can load it, so we read the Mach-O header: its magic number, CPU and type."""
    (sdist,) = DIST.glob("*.tar.gz")
    build_untagged(sdist, system, "3.12", tmp_path)
    with ZipFile(*tmp_path.glob("*.whl")) as wheel:
        kernel = wheel.read("cluehunt/_kernel.abi3.so")
    assert struct.unpack_from("<II4xI", kernel) == (0xFEEDFACF, cpu, MACH_O_LIBRARY)
