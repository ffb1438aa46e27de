import pytest

from cluehunt.hunt.strategies.walk.journal import WalkState
from cluehunt.hunt.strategies.walk.promise import Promises
from cluehunt.hunt.strategies.walk.rule import WalkRule

RULE = WalkRule(
    least_steps=100, window=50, hunt_window=1000, give_up_share=0.5, revival_share=1, rare_find=30
)


def walk_with(promise, steps=100):
    return WalkState(False, 37, steps, promise)


def test_a_stretch_counts_as_its_steps_would_one_by_one():
    expected = 0.25
    for _ in range(20):
        expected += ((30 + 1 + 1) / 20 - expected) / 50
    promise = Promises(RULE, 39, []).learn(walk_with(0.25), [39, 38, 37, 38], 20)
    assert promise == pytest.approx(expected)


def test_a_young_walk_s_promise_is_the_mean_of_all_its_steps():
    assert Promises(RULE, 39, []).learn(walk_with(0.5, 10), [38], 10) == pytest.approx(0.3)


def test_only_a_grown_walk_that_is_well_below_the_average_has_run_dry():
    promises = Promises(RULE, 39, [walk_with(0.1), walk_with(0.3)])
    walks = walk_with(0.09), walk_with(0.11), walk_with(0, steps=99)
    assert list(map(promises.has_run_dry, walks)) == [True, False, False]


def test_a_walk_is_worth_reviving_once_the_hunt_has_sunk_to_its_promise():
    promises, resting = Promises(RULE, 39, [walk_with(0.2)]), walk_with(0.09)
    assert not promises.is_worth_reviving(resting)
    for _ in range(30):
        promises.learn(resting, [38] * 5, 100)
    assert promises.average == pytest.approx(0.05, abs=0.005)
    assert promises.is_worth_reviving(resting)
