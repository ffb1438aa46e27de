"""Where a hunt's time goes, in small worlds whose yields are known."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from cluehunt import run_hunt
from cluehunt.campaign.directory import read
from cluehunt.campaign.store import Counts
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.recorder import Recorded
from cluehunt.hunt.strategies.exhaustive import ExhaustiveMoves
from cluehunt.hunt.strategy import Strategy, Urgency
from cluehunt.hunt.time_policy import TimePolicy
from cluehunt.hunt.yields import Yields
from cluehunt.moves.table import Job
from cluehunt.objectives.size import High
from helpers import SEEDS

WALK = Job("walk")


class Endless(Strategy):
    name = "walk"

    def next_task(self):
        raise AssertionError("these worlds run no task")


def world(jobs=(), stored=None, moves=None):
    """The context of a hunt in which every job always has puzzles waiting."""
    queues = SimpleNamespace(
        store=SimpleNamespace(efforts=list, yields=dict, sql=None),
        plan=Plan(High(), moves, strategies=("walk",)),
        objective=High(),
        top_score=39,
        by_size={n: Counts(count) for n, count in (stored or {39: 1, 38: 1, 37: 1}).items()},
        jobs=[job for job in jobs if job != WALK],
    )
    picker = SimpleNamespace(best=lambda job: (0,), has_focus=lambda jobs: False)
    return SimpleNamespace(queues=queues, picker=picker, yields=Yields(queues, Random(1)))


def time_spent(finds_of, walk_share=0, moves=None):
    """Each job's share of 2,000 seconds in a world where `finds_of` gives each second's finds."""
    context, spent = world(finds_of, moves=moves), Counter()
    strategies, by_size = [ExhaustiveMoves(context, None)], context.queues.by_size
    if WALK in finds_of:
        strategies.append(Endless(context, None))
        strategies[-1].least_share = walk_share
    policy = TimePolicy(strategies, context.queues.plan, context.yields)
    for _ in range(2000):
        job = next(policy.in_order()).next_job()
        found = finds_of[job](spent)
        context.yields.learn(job, 1, found)
        policy.on_commit(Recorded(job, 1, [], []))
        for clues in found:
            by_size[clues] = Counts(by_size[clues].stored + 1)
        spent[job] += 1
    return [spent[job] / 2000 for job in finds_of]


def test_time_goes_to_the_best_yield_but_every_job_is_tried():
    rich, poor, barren = time_spent(
        {
            Job("near:3", 39): lambda _: [39] * 5,
            Job("near:2", 38): lambda _: [39],
            Job("twins", 37): lambda _: [],
        }
    )
    assert [rich, poor, barren] == pytest.approx([0.96, 0.02, 0.02], abs=0.002)


def test_the_walk_has_its_share_whatever_it_yields_and_can_earn_more():
    nothing, much, wide = (lambda _: []), (lambda _: [39]), Job("near:3", 39)
    assert time_spent({WALK: nothing, wide: much}, 0.9) == pytest.approx([0.9, 0.1], abs=0.002)
    assert time_spent({WALK: much, wide: nothing}, 0.9) == pytest.approx([0.995, 0.005], abs=0.002)


def test_given_moves_go_in_their_order_whatever_the_shares_and_yields():
    finds_of = {WALK: lambda _: [39], Job("twins", 39): lambda _: []}
    assert time_spent(finds_of, 0.9, moves="twins,walk") == [0, 1]
    assert time_spent(finds_of, 0, moves="38:twins,walk,twins") == [1, 0]


def test_urgent_work_goes_before_a_strategy_that_is_owed_time():
    context = world([Job("twins", 39)])
    owed, focused, blocking = strategies = [Endless(context, None) for _ in range(3)]
    owed.least_share = 1
    focused.urgency, blocking.urgency = lambda: Urgency.FOCUSED, lambda: Urgency.BLOCKING
    policy = TimePolicy(strategies, context.queues.plan, context.yields)
    assert list(policy.in_order()) == [blocking, focused, owed]


def test_a_rich_start_does_not_hide_which_of_the_poor_jobs_is_better():
    yields, better, worse = world(stored={39: 1010}).yields, Job("near:3", 38), Job("near:4", 39)
    yields.learn(Job("twins", 39), 1, [39] * 1000)
    yields.learn(better, 900, [39] * 9)
    yields.learn(worse, 100, [])
    assert {yields.ranked([worse, better])[0] for _ in range(50)} == {better}


def test_a_job_that_never_paid_is_taken_up_once_it_does():
    steady, late = time_spent(
        {
            Job("near:3", 39): lambda _: [39],
            Job("near:2", 38): lambda spent: [39] * 9 * (spent.total() > 500),
        }
    )
    assert late > 0.6 > steady


def test_a_costly_job_waits_for_a_cheap_one_that_finds_the_same():
    nothing, much = (lambda _: []), (lambda _: [39])
    assert time_spent({Job("near:1", 38): nothing, Job("near:3", 38): much}) == [1, 0]
    assert time_spent({Job("twins", 38): nothing, Job("near:3", 38): much}) == [1, 0]
    assert time_spent({Job("near:1+1", 18): nothing, Job("near:2+2", 18): much}) == [1, 0]
    assert time_spent({Job("near:1", 39): nothing, Job("near:3", 38): much})[1] > 0.9
    assert time_spent({Job("near:1+1", 38): nothing, Job("near:2+1", 38): much})[1] > 0.9
    assert time_spent({Job("swaps", 38): nothing, Job("near:3", 38): much})[1] > 0.9


def test_finds_count_for_what_they_lead_to():
    yields = world(stored={40: 1, 39: 100, 38: 990, 37: 9990}).yields
    assert yields.worths() == pytest.approx({40: 30, 39: 1, 38: 1e-3, 37: 1e-7})
    yields.learn(Job("near:2", 38), 1, [39] * 19 + [38] * 500 + [37] * 5000)
    yields.learn(Job("near:1", 37), 1, [39] + [38] * 49)
    assert yields.worths() == pytest.approx({40: 30, 39: 1, 38: 0.02, 37: 2e-4})


def test_what_was_learned_survives_a_resume(tmp_path):
    status = run_hunt(tmp_path, seeds=SEEDS[:12], until=39, random_seed=1).status
    yields = read(tmp_path, lambda store: Yields(Queues(store, Plan(High())), Random(1)))
    assert {str(job): (time, yields.finds[job]) for job, time in yields.seconds.items()} == {
        name: (move.cpu_seconds, move.finds) for name, move in status.moves.items()
    }
    assert any(yields.finds.values())
