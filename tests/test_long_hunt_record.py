"""The script that records a long hunt must not record time that the hunt did not run."""

import json
import subprocess
import sys
from pathlib import Path

from posix_tools import needs_linux

SCRIPT = Path(__file__).parents[1] / "benchmarks" / "long_hunt.py"

pytestmark = needs_linux


def record_a_run(folder, options):
    command = [sys.executable, SCRIPT, "campaign", "record.jsonl", *options.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_hunt_that_is_killed_is_recorded(tmp_path):
    run = record_a_run(tmp_path, "--minutes 0 --signal KILL -- --threads 1")
    assert run.returncode == 0, run.stderr
    record = json.loads((tmp_path / "record.jsonl").read_text())
    assert record["exit_status"] == -9
    assert record["cpu_seconds"] > 0


def test_a_hunt_that_ends_by_itself_is_not_recorded(tmp_path):
    run = record_a_run(tmp_path, "--minutes 0.5 -- --threads 1 --time 1s")
    assert run.returncode == 1
    assert "The hunt ended with status 0 before" in run.stderr
    assert not (tmp_path / "record.jsonl").exists()
