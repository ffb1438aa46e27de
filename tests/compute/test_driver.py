"""The driver, on an executor whose batches end only when the test says so."""

from concurrent.futures import Future

import numpy as np
import pytest

from cluehunt import CluehuntError
from cluehunt.compute.driver import Driver, Task
from cluehunt.compute.move import BatchResult


class ByHand:
    slots, batch_seconds = 2, 1

    def __init__(self, isolates=False):
        self.isolates, self.futures, self.alones = isolates, [], []

    def submit(self, move, batch, alone):
        self.futures.append(Future())
        self.alones.append(alone)
        return self.futures[-1]

    def end(self, number, unfinished=()):
        self.futures[number].set_result(BatchResult(np.array(unfinished, int), 0))


def drive(executor, tasks, should_stop=lambda: False):
    """Task n has the ids 2n and 2n + 1."""
    waiting = (
        Task(None, np.zeros((2, 81)), ids, None) for ids in np.arange(2 * tasks).reshape(-1, 2)
    )
    return Driver(executor, lambda: next(waiting, None)).run(should_stop)


def test_no_more_than_the_slots_are_in_flight_and_every_task_is_reported():
    executor = ByHand()
    reports = drive(executor, 3)
    assert (next(reports), len(executor.futures)) == (None, 2)
    executor.end(1)
    assert next(reports).finished.tolist() == [2, 3]
    assert (next(reports), len(executor.futures)) == (None, 3)
    executor.end(0)
    executor.end(2)
    assert sorted(report.finished.tolist() for report in reports) == [[0, 1], [4, 5]]


@pytest.mark.parametrize(("isolates", "expected"), [(True, [True]), (False, [])])
def test_a_retry_waits_for_quiet_only_where_the_executor_cannot_make_it(isolates, expected):
    executor = ByHand(isolates)
    reports = drive(executor, 9)
    next(reports)
    executor.end(0, unfinished=[1])
    next(reports)
    next(reports)
    assert executor.alones == [False, False, *expected]


def test_a_puzzle_is_refused_only_after_it_has_run_alone():
    executor = ByHand()
    reports = drive(executor, 1)
    next(reports)
    executor.end(0, unfinished=[1])
    first = next(reports)
    next(reports)
    executor.end(1, unfinished=[0])
    [second] = reports
    assert (first.finished.tolist(), first.refused.tolist()) == ([0], [])
    assert (second.finished.tolist(), second.refused.tolist()) == ([], [1])


def test_nothing_starts_once_it_should_stop():
    executor = ByHand()
    assert list(drive(executor, 3, lambda: True)) == executor.futures == []


def test_a_batch_that_raises_ends_the_run_with_its_cause():
    executor = ByHand()
    reports = drive(executor, 1)
    next(reports)
    executor.futures[0].set_exception(RuntimeError("no luck"))
    with pytest.raises(CluehuntError, match=r"a batch failed.*no luck"):
        next(reports)
