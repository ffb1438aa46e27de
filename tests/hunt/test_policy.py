from collections import Counter
from random import Random

import pytest

import cluehunt
import reference
from cluehunt import InputError, campaign_status, export_campaign, run_hunt
from cluehunt.campaign.directory import reading
from cluehunt.campaign.store import Size
from cluehunt.core.batch import clue_counts, to_strings
from cluehunt.core.random_puzzles import random_minimal
from cluehunt.hunt.plan import Plan, Step
from cluehunt.hunt.policy import Scheduler
from cluehunt.objectives.size import HIGH, LOW
from helpers import SEEDS, SPARSE, lines


class NoHistory:
    def efforts(self):
        return []


def test_the_automatic_plan_follows_the_top_size():
    assert Plan().worst_kept({39, 40}) == 37
    assert Plan().worst_kept({30, 36}) == 34
    assert {step.clues for step in Plan().steps({30, 34, 35, 36})} == {34, 35, 36}
    assert Plan().steps({39, 40})[0].clues == 40
    assert Plan("36:1,twins").worst_kept({39}) == 36
    assert Plan(goal=LOW).worst_kept({18, 25}) == 20
    assert [str(step) for step in Plan(goal=LOW).steps({18, 20, 21})][-2:] == ["20:1+1", "20:2+1"]


def time_spent(finds_of):
    """Each step's share of 2,000 seconds in a world where `finds_of` gives each second's finds."""
    scheduler, stored = Scheduler(NoHistory(), HIGH, Random(1)), Counter({39: 1, 38: 1, 37: 1})
    spent = Counter()
    for _ in range(2000):
        step = scheduler.choose(list(finds_of), {n: Size(count) for n, count in stored.items()})
        found = finds_of[step](spent)
        scheduler.learn(step, 1, found)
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


def test_a_rich_start_does_not_hide_which_of_the_poor_steps_is_better():
    scheduler, sizes = Scheduler(NoHistory(), HIGH, Random(1)), {39: Size(1010)}
    better, worse = Step("near:3", 38), Step("near:4", 39)
    scheduler.learn(Step("twins", 39), 1, [39] * 1000)
    scheduler.learn(better, 900, [39] * 9)
    scheduler.learn(worse, 100, [])
    assert {scheduler.choose([worse, better], sizes) for _ in range(50)} == {better}


def test_a_step_that_never_paid_is_taken_up_once_it_does():
    steady, late = time_spent(
        {
            Step("near:3", 39): lambda _: [39],
            Step("near:2", 38): lambda spent: [39] * 9 * (spent.total() > 500),
        }
    )
    assert late > 0.6 > steady


def test_a_costly_step_waits_for_the_cheap_one_of_its_lane():
    nothing, much = (lambda _: []), (lambda _: [39])
    assert time_spent({Step("near:1", 38): nothing, Step("near:3", 38): much}) == [1, 0]
    assert time_spent({Step("near:1+1", 38): nothing, Step("near:2+1", 38): much})[1] > 0.9
    assert time_spent({Step("swaps", 38): nothing, Step("near:3", 38): much})[1] > 0.9


def test_finds_count_for_what_they_lead_to():
    scheduler = Scheduler(NoHistory(), HIGH, Random(1))
    sizes = {40: Size(1), 39: Size(100), 38: Size(990), 37: Size(9990)}
    assert scheduler.worths(sizes) == pytest.approx({40: 30, 39: 1, 38: 1e-3, 37: 1e-7})
    scheduler.learn(Step("near:2", 38), 1, [39] * 19 + [38] * 500 + [37] * 5000)
    scheduler.learn(Step("near:1", 37), 1, [39] + [38] * 49)
    assert scheduler.worths(sizes) == pytest.approx({40: 30, 39: 1, 38: 0.02, 37: 2e-4})


def test_what_was_learned_survives_a_resume(tmp_path):
    status = run_hunt(tmp_path, seeds=SEEDS[:12], until=39, random_seed=1).status
    with reading(tmp_path) as store:
        records = Scheduler(store, HIGH, Random()).records
    assert {str(step): (one.seconds, one.finds) for step, one in records.items()} == {
        name: (move.cpu_seconds, move.finds) for name, move in status.moves.items()
    }
    assert any(record.finds for record in records.values())


def test_a_hunt_with_swaps_is_closed_under_them(tmp_path):
    assert run_hunt(tmp_path, seeds=SEEDS[:3], moves="swaps", min_clues=39).ending == "closed"
    stored = export_campaign(tmp_path)
    assert len(stored) > 3
    assert not len(cluehunt.swaps(stored, min_clues=39))


def test_random_seeds_are_minimal_and_repeatable():
    puzzles = to_strings(random_minimal(5, 1))
    assert all(map(reference.is_minimal, puzzles))
    assert puzzles == to_strings(random_minimal(5, 1)) != to_strings(random_minimal(5, 2))


def test_a_low_hunt_goes_down_from_random_puzzles(run, tmp_path):
    result = run("hunt", tmp_path, "--goal", "low", "--random-seed", 1, "--until", 21)
    status = campaign_status(tmp_path)
    assert (result.status, status.goal, sum(status.seeds.values())) == (0, "low", 200)
    best = next(iter(status.counts))
    assert best <= 21
    assert result.out.splitlines()[-1].split("\t")[1] == str(best)
    assert all(map(reference.is_minimal, to_strings(export_campaign(tmp_path, clues=best))[:3]))


def test_a_low_hunt_says_what_it_is_closed_under(run, tmp_path):
    options = ["--goal", "low", "--seed", "-", "--moves", "22:1+2"]
    narrow = run("hunt", tmp_path, *options, "--max-clues", 21, stdin=lines(SPARSE))
    assert "Closed under 22:1+2, for 21 clues or fewer" in narrow.err
    # Work that kept fewer sizes is done again.
    run_hunt(tmp_path, moves="22:1+2", max_clues=23, until=23)
    near = cluehunt.near(SPARSE, minus=1, plus=2)
    assert set(clue_counts(near)) >= {22, 23}
    assert set(to_strings(export_campaign(tmp_path))) >= set(to_strings(near))


def test_a_campaign_keeps_its_goal(tmp_path):
    run_hunt(tmp_path, goal="low", seeds=SPARSE, seconds=0)
    assert run_hunt(tmp_path, seconds=0).status.max_clues == 24
    with pytest.raises(InputError, match="its goal is low"):
        run_hunt(tmp_path, goal="high", seconds=0)
    with pytest.raises(InputError, match="use `max_clues`"):
        run_hunt(tmp_path, min_clues=20, seconds=0)
