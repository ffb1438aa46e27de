"""Hunts that stop after a number of steps of the walk, so that no test depends on speed."""

from contextlib import suppress

import numpy as np
import pytest

from campaigns import exported, query
from cluehunt import campaign_status, run_hunt, trace_puzzle
from cluehunt.hunt import runner


class Enough(Exception):
    """Stops a hunt between two batches."""


def hunt_until(is_enough, directory, **options):
    def check(status):
        if is_enough(status):
            raise Enough

    with pytest.MonkeyPatch.context() as patch, suppress(Enough):
        patch.setattr(runner, "_PROGRESS_SECONDS", 0)
        options = {"threads": 1, "random_seed": 1, "seconds": 120} | options
        ending = run_hunt(directory, on_progress=check, **options).ending
        pytest.fail(f"the hunt ended too soon: {ending}")
    return campaign_status(directory)


def steps(status):
    return status.moves["walk"].runs if "walk" in status.moves else 0


def walk(directory, least_steps, **options):
    return hunt_until(lambda now: steps(now) >= least_steps, directory, moves="walk", **options)


def stored_fingerprints(directory):
    rows = query(directory, "SELECT value FROM strategy_state WHERE name = 'fingerprints'")
    return np.frombuffer(b"".join(row for (row,) in rows), np.uint64).tolist()


def chains(directory):
    return [trace_puzzle(directory, puzzle) for puzzle in exported(directory, new=True)]
