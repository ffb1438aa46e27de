"""A command imports only what it runs, because imports are most of a short command's time."""

import subprocess
import sys

import pytest

from helpers import SEEDS

CAMPAIGNS = {"cluehunt.hunt", "cluehunt.campaign", "sqlite3"}
OTHERS = {"tqdm", "dask", "distributed", "cluehunt.ladder", "cluehunt.report", "cluehunt.contest"}


def modules_loaded_by(*arguments):
    program = """if True:
        import sys
        from cluehunt import cli
        status = cli.run(sys.argv[1:])
        print(*sys.modules, file=sys.stderr)
        sys.exit(status)"""
    command = [sys.executable, "-c", program, *map(str, arguments)]
    result = subprocess.run(command, input=SEEDS[0], capture_output=True, text=True, check=True)
    assert result.stdout
    return set(result.stderr.split())


@pytest.mark.parametrize("command", ["check", "canon", "show", "union", "stats"])
def test_a_command_on_lines_loads_no_search_and_no_campaign(command):
    loaded = modules_loaded_by(command)
    assert "cluehunt.formats.reader" in loaded
    assert not loaded & {*CAMPAIGNS, *OTHERS, "cluehunt.moves", "cluehunt.compute"}


def test_a_search_on_threads_loads_no_dask_and_no_campaign():
    loaded = modules_loaded_by("near", "--minus", 1)
    assert "cluehunt.moves" in loaded
    assert not loaded & (CAMPAIGNS | OTHERS)


def test_verify_loads_no_report_and_off_a_terminal_no_tqdm(closed):
    loaded = modules_loaded_by("verify", closed)
    assert "sqlite3" in loaded
    assert not loaded & OTHERS
