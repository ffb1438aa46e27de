"""The log of a shared filter and its copies, in one process. test_dask.py has real workers."""

import pickle

import numpy as np
import pytest

from cluehunt import CluehuntError
from cluehunt.compute.dask import filters
from cluehunt.compute.dask.filters import RemoteFilter, learn
from helpers import wait_until


def random_fingerprints(rng, count):
    return np.array([rng.getrandbits(64) for _ in range(count)], np.uint64)


def test_each_worker_gets_every_fingerprint_once_and_in_order(rng, monkeypatch):
    monkeypatch.setattr(filters, "MOST_IN_A_PART", 7)
    log, added = RemoteFilter(1 << 20), []
    positions, received = dict.fromkeys("abc"), {worker: [] for worker in "abc"}
    for turn in range(400):
        if turn < 100:
            log.add(new := random_fingerprints(rng, rng.randrange(9)))
            added += new.tolist()
        is_first = positions[worker := rng.choice("abc")] is None
        part, positions[worker] = log.part_from(positions[worker])
        assert (part.is_first, len(part.fingerprints) <= 7) == (is_first, True)
        received[worker] += part.fingerprints.tolist()
    assert list(received.values()) == [added] * 3


def test_a_full_log_drops_its_oldest_arrays(rng):
    log, arrays = RemoteFilter(8 * 25), [random_fingerprints(rng, 10) for _ in range(9)]
    for array in arrays:
        log.add(array)
    for position in (None, 15):
        part, end = log.part_from(position)
        assert (part.fingerprints.tolist(), end) == (np.concatenate(arrays[-3:]).tolist(), 90)


def test_a_task_carries_no_log_and_finds_the_copy_until_that_has_been_idle(rng, monkeypatch):
    monkeypatch.setattr(filters, "_IDLE_SECONDS", 2)
    log, added = RemoteFilter(1 << 20), random_fingerprints(rng, 1000)
    log.add(added)
    assert len(sent := pickle.dumps(log)) < 200
    part, position = log.part_from(None)
    learn([part], 1 << 20)
    assert pickle.loads(sent).table().has(added).all()
    wait_until(lambda: log.token not in filters._copies)
    with pytest.raises(CluehuntError, match="has dropped its copy"):
        learn([log.part_from(position)[0]], 1 << 20)
