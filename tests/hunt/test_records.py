import errno
import os
import subprocess
import sys

import numpy as np
import pytest

import cluehunt
import reference
from campaigns import exported
from cluehunt import CluehuntError, run_hunt, verify_campaign
from cluehunt.moves.near import Near
from helpers import FORTIES, forms
from posix_tools import KILLED_ITSELF

SEED, FIND = forms(FORTIES[:1])[0], forms(FORTIES[1:])[0]
HUNT = {"seeds": [SEED], "moves": "40:1"}


def recorded(directory):
    lines = (directory / "records.txt").read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def test_a_40_is_announced_and_written_down(run, tmp_path):
    result = run("hunt", tmp_path, "--moves", "40:1", "--seed", "-", stdin=SEED)
    assert result.out.startswith(f"{FIND}\t40\t")
    assert "A MINIMAL PUZZLE WITH 40 CLUES" in result.err
    assert cluehunt.Puzzle(FIND).show() in result.err
    assert str(tmp_path / "records.txt") in result.err
    assert recorded(tmp_path) == [f"{FIND}\t40"]
    assert f"by 40:1 from {SEED}" in (tmp_path / "records.txt").read_text()
    assert run("convert", tmp_path / "records.txt").out == f"{FIND}\t40\n"
    assert "1 puzzle with 40 clues</b>" in run("report", tmp_path).out


def test_it_is_on_disk_before_it_is_stored(tmp_path):
    code = f"""
import os, sys, cluehunt.campaign.store
cluehunt.campaign.store.Store.add_finds = lambda *_: os.kill(os.getpid(), 9)
cluehunt.run_hunt(sys.argv[1], **{HUNT})"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == KILLED_ITSELF
    assert (recorded(tmp_path), exported(tmp_path)) == ([f"{FIND}\t40"], [SEED])
    run_hunt(tmp_path, **HUNT)
    assert (recorded(tmp_path), exported(tmp_path, new=True)) == ([f"{FIND}\t40"], [FIND])


def test_what_the_file_held_stays(tmp_path):
    run_hunt(tmp_path, **HUNT, seconds=0)
    (tmp_path / "records.txt").write_text("my note")
    run_hunt(tmp_path, **HUNT)
    assert recorded(tmp_path) == ["my note", f"{FIND}\t40"]


def test_if_it_cannot_be_written_the_error_shows_it(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CluehuntError, match="No space left") as error:
        run_hunt(tmp_path, **HUNT)
    assert FIND in str(error.value)
    assert cluehunt.campaign_status(tmp_path).queues == {"40:1": 1}


def test_a_false_41_stops_the_hunt_and_is_not_stored(run, tmp_path, monkeypatch):
    false = reference.put(FIND, 0, next(reference.solutions(FIND))[0])
    nothing, first = np.empty(0, int), np.zeros(1, int)
    monkeypatch.setattr(
        Near,
        "__call__",
        lambda _, __, context: context.outcome(cluehunt.as_batch(false), first, nothing),
    )
    result = run("hunt", tmp_path, "--moves", "40:1", "--seed", "-", stdin=SEED)
    assert (result.status, result.out) == (1, "")
    assert f"{false} fails the check: it is not minimal" in result.err
    assert (recorded(tmp_path), exported(tmp_path)) == ([], [SEED])
    assert false in (tmp_path / "records.txt").read_text()
    assert verify_campaign(tmp_path).faults == []
