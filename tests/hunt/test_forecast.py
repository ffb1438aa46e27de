"""The forecast, on the curves of real hunts and on curves whose future is known."""

import math
from itertools import pairwise

import pytest

from cluehunt.hunt.forecast import Trend, interval_edges
from curves import best_with_forecast, replays


def trend_of(curve, work=10_000, pace=2, untimed=0):
    """`curve` gives the finds so far for any amount of work."""
    edges = interval_edges(untimed, work)
    finds = [int(curve(stop)) - int(curve(start)) for start, stop in pairwise(edges)]
    return Trend.fit(edges, finds, int(curve(work)), pace)


def square_root(work):
    return 50 * math.sqrt(work)


def test_the_first_quarter_of_a_real_hunt_foretells_the_rest():
    hunts = [best_with_forecast(tiers) for tiers in replays().values()]
    assert len(hunts) >= 10
    assert sum(one.holds for one in hunts) >= 0.8 * len(hunts)
    assert all(one.width <= 4 for one in hunts)


@pytest.mark.parametrize("untimed", [0, 9_000])
@pytest.mark.parametrize("pace", [1, 16])
@pytest.mark.parametrize("exponent", [0.45, 0.55, 0.65])
def test_a_curve_near_a_square_root_is_carried_on(pace, untimed, exponent):
    forecast = trend_of(lambda work: 50 * work**exponent, pace=pace, untimed=untimed).forecast()
    for finds, seconds in ((forecast.hour, 3600), (forecast.day, 86400)):
        truth = 50 * ((10_000 + pace * seconds) ** exponent - 10_000**exponent)
        assert exponent != 0.55 or finds.likely == pytest.approx(truth, rel=0.05)
        assert finds.least < truth < finds.most
    assert forecast.day.most / forecast.day.least > forecast.hour.most / forecast.hour.least


def test_a_hunt_that_has_run_dry_is_promised_next_to_nothing():
    hour = trend_of(lambda work: square_root(min(work, 4000))).forecast().hour
    assert hour.least == hour.likely == 0 < hour.most < 10


def test_a_dry_spell_after_a_handful_of_finds_is_not_taken_for_the_end():
    # The usual curve makes 3.2 more finds due while the work doubles, and 2.2 of them count.
    trend = trend_of(lambda work: 7 if work > 2000 else 0, work=7200)
    assert trend.forecast().hour == (0, 2, 11)


def test_bursts_widen_the_range_of_a_short_stretch():
    steady = trend_of(square_root).finds_in(100)
    bursty = trend_of(lambda work: square_root(work // 2500 * 2500)).finds_in(100)
    assert bursty.likely == steady.likely
    assert 0 == bursty.least < steady.least < steady.most < bursty.most


@pytest.mark.parametrize("curve", [lambda _: 0, lambda _: 4, lambda work: max(work - 6000, 0)])
def test_it_is_too_early_with_few_finds_or_while_they_take_off(curve):
    assert trend_of(curve) is None
