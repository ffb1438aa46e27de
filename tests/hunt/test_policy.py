"""Where a hunt's time goes, in small worlds whose yields are known."""

from collections import Counter
from random import Random

import pytest

from cluehunt import run_hunt
from cluehunt.campaign.directory import read
from cluehunt.campaign.scores import score_book
from cluehunt.campaign.store import Counts
from cluehunt.hunt.policy import YieldPolicy, histories_of
from cluehunt.moves.table import WALK, Step
from cluehunt.objectives.size import High
from helpers import SEEDS


def time_spent(finds_of, walk_share=0):
    """Each step's share of 2,000 seconds in a world where `finds_of` gives each second's finds."""
    policy, stored = YieldPolicy(High(), {}, Random(1), walk_share), Counter({39: 1, 38: 1, 37: 1})
    spent = Counter()
    for _ in range(2000):
        step = policy.choose(list(finds_of), {n: Counts(count) for n, count in stored.items()}, 39)
        found = finds_of[step](spent)
        policy.learn(step, 1, found)
        stored.update(found)
        spent[step] += 1
    return [spent[step] / 2000 for step in finds_of]


def test_time_goes_to_the_best_yield_but_every_step_is_tried():
    rich, poor, barren = time_spent(
        {
            Step("near:3", 39): lambda _: [39] * 5,
            Step("near:2", 38): lambda _: [39],
            Step("twins", 37): lambda _: [],
        }
    )
    assert [rich, poor, barren] == pytest.approx([0.96, 0.02, 0.02], abs=0.002)


def test_the_walk_has_its_share_whatever_it_yields_and_can_earn_more():
    nothing, much, wide = (lambda _: []), (lambda _: [39]), Step("near:3", 39)
    assert time_spent({WALK: nothing, wide: much}, 0.9) == pytest.approx([0.9, 0.1], abs=0.002)
    assert time_spent({WALK: much, wide: nothing}, 0.9) == pytest.approx([0.995, 0.005], abs=0.002)


def test_a_rich_start_does_not_hide_which_of_the_poor_steps_is_better():
    policy, sizes = YieldPolicy(High(), {}, Random(1)), {39: Counts(1010)}
    better, worse = Step("near:3", 38), Step("near:4", 39)
    policy.learn(Step("twins", 39), 1, [39] * 1000)
    policy.learn(better, 900, [39] * 9)
    policy.learn(worse, 100, [])
    assert {policy.choose([worse, better], sizes, 39) for _ in range(50)} == {better}


def test_a_step_that_never_paid_is_taken_up_once_it_does():
    steady, late = time_spent(
        {
            Step("near:3", 39): lambda _: [39],
            Step("near:2", 38): lambda spent: [39] * 9 * (spent.total() > 500),
        }
    )
    assert late > 0.6 > steady


def test_a_costly_step_waits_for_a_cheap_one_that_finds_the_same():
    nothing, much = (lambda _: []), (lambda _: [39])
    assert time_spent({Step("near:1", 38): nothing, Step("near:3", 38): much}) == [1, 0]
    assert time_spent({Step("twins", 38): nothing, Step("near:3", 38): much}) == [1, 0]
    assert time_spent({Step("near:1+1", 18): nothing, Step("near:2+2", 18): much}) == [1, 0]
    assert time_spent({Step("near:1", 39): nothing, Step("near:3", 38): much})[1] > 0.9
    assert time_spent({Step("near:1+1", 38): nothing, Step("near:2+1", 38): much})[1] > 0.9
    assert time_spent({Step("swaps", 38): nothing, Step("near:3", 38): much})[1] > 0.9


def test_finds_count_for_what_they_lead_to():
    policy = YieldPolicy(High(), {}, Random(1))
    sizes = {40: Counts(1), 39: Counts(100), 38: Counts(990), 37: Counts(9990)}
    assert policy.worths(sizes, 39) == pytest.approx({40: 30, 39: 1, 38: 1e-3, 37: 1e-7})
    policy.learn(Step("near:2", 38), 1, [39] * 19 + [38] * 500 + [37] * 5000)
    policy.learn(Step("near:1", 37), 1, [39] + [38] * 49)
    assert policy.worths(sizes, 39) == pytest.approx({40: 30, 39: 1, 38: 0.02, 37: 2e-4})


def test_what_was_learned_survives_a_resume(tmp_path):
    status = run_hunt(tmp_path, seeds=SEEDS[:12], until=39, random_seed=1).status
    histories = read(tmp_path, lambda store: histories_of(score_book(store)))
    assert {str(step): (one.seconds, one.finds) for step, one in histories.items()} == {
        name: (move.cpu_seconds, move.finds) for name, move in status.moves.items()
    }
    assert any(history.finds for history in histories.values())
