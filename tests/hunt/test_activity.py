"""What a status says about the finds over time, and the end of a hunt that has gone idle."""

import subprocess
import time
from contextlib import closing

import pytest

import cluehunt
from campaigns import SAMPLES, SMALL, change_times, exported, long_hunt, query, runs, set_runs
from cluehunt import campaign_status, merge_campaigns, run_hunt
from cluehunt.campaign.clock import Clock
from cluehunt.campaign.directory import read, writing
from cluehunt.campaign.runs import Run
from cluehunt.hunt import idleness
from cluehunt.system.locks import is_locked
from helpers import HARD, SEEDS, SPARSE, start, wait_until
from posix_tools import needs_posix
from stored_samples import unpacked


def times_of(directory, **which):
    return [one.timestamp() for one in cluehunt.export_finds(directory, **which)["time"]]


def test_a_hunt_counts_as_running_until_it_ends_or_is_killed(tmp_path):
    seen = []

    def look(status):
        seen.append((status.running, campaign_status(tmp_path).running))

    assert not run_hunt(tmp_path, seconds=0, on_progress=look).status.running
    assert set(seen) == {(True, True)}
    assert not campaign_status(tmp_path).running
    with start("hunt", tmp_path, stdout=subprocess.DEVNULL) as hunt:
        wait_until(lambda: runs(tmp_path))
        first, second = campaign_status(tmp_path), campaign_status(tmp_path)
        hunt.kill()
    assert first.running
    assert first.seconds < second.seconds
    after = campaign_status(tmp_path)
    assert not after.running
    assert after.seconds == campaign_status(tmp_path).seconds


@needs_posix
def test_a_look_at_the_lock_does_not_keep_a_hunt_out(campaign, monkeypatch):
    import fcntl

    monkeypatch.setattr("cluehunt.system.locks._PATIENCE_SECONDS", 60)
    assert not is_locked(campaign / "campaign.lock")
    with (campaign / "campaign.lock").open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        monkeypatch.setattr(time, "sleep", lambda _: lock.close())
        assert run_hunt(campaign, **SMALL).ending == "closed"
        assert lock.closed


def test_the_clocks_skip_the_pauses_and_follow_the_cores(campaign):
    set_runs(campaign, (1000, 2000, 2000), (9000, 9600, 9600), (9900, 9900, 0))
    query(campaign, "UPDATE efforts SET cpu_seconds = 0")
    query(campaign, "INSERT INTO efforts VALUES ('walk', 0, 1, 12000)")
    clock = read(campaign, lambda store: Clock(store, None))
    assert (clock.hunted, clock.work, clock.untimed_work, clock.pace) == (1600, 12000, 400, 16)
    assert [clock.unix_time_at_hunted(seconds) for seconds in (500, 1300)] == [1500, 9300]
    assert [clock.unix_time_at_work(work) for work in (1400, 4000)] == [1500, 9100]


def test_the_clocks_follow_a_change_of_pace_within_a_run(tmp_path, monkeypatch):
    class Time:
        now = 1000

        def time(self):
            return self.now

    monkeypatch.setattr("cluehunt.campaign.runs.time", system := Time())
    run_hunt(tmp_path, seconds=0)
    with writing(tmp_path, lambda *_: None) as store, closing(Run(store)) as run:
        for cores in [1] * 5000 + [16] * 1000:
            system.now += 1
            run.add_work(cores)
    clock = read(tmp_path, lambda store: Clock(store, None))
    assert (clock.hunted, clock.work, clock.pace) == (6000, 21000, 16)
    assert [clock.unix_time_at_work(work) for work in (2500, 13000)] == [3500, 6500]
    assert query(tmp_path, "SELECT count(*) FROM run_progress")[0][0] < 1000


def test_recent_finds_are_those_of_the_last_quarter_of_the_time_hunted(campaign):
    set_runs(campaign, (1000, 1900, 900), (5000, 5100, 100))
    change_times(campaign, "CASE id % 4 WHEN 0 THEN 1749 WHEN 1 THEN 1750 ELSE 5100 END")
    status = campaign_status(campaign)
    assert (status.seconds, status.recent_seconds) == (1000, 250)
    for one in status.top:
        new, found = (times_of(campaign, clues=one.key, **{how: True}) for how in ("new", "found"))
        recent_new, recent = (sum(when >= 1750 for when in times) for times in (new, found))
        assert (one.new, one.recent_new) == (len(new), recent_new)
        assert one.recent_listed == recent - recent_new
        assert status.last_find[one.key] == max(new)
    assert [one.key for one in status.top] == [39, 38]
    assert 0 < status.top[1].recent_listed < status.top[1].recent_new < status.top[1].new


def test_a_known_list_that_comes_later_changes_the_past_too(tmp_path):
    long_hunt(tmp_path)
    before = campaign_status(tmp_path)
    after = run_hunt(tmp_path, seconds=0, known=exported(tmp_path, new=True)).status
    assert (after.best_find, after.last_find) == (None, {})
    assert (after.top[1].recent_new, after.top[1].recent_listed) == (0, before.top[1].recent_new)
    assert (after.forecast[38], bool(before.forecast[38])) == (None, True)


def test_others_finds_are_counted_but_do_not_raise_the_rate(tmp_path):
    long_hunt(ours := tmp_path / "ours")
    long_hunt(theirs := tmp_path / "theirs", SEEDS[60:90])
    change_times(theirs, str(last := int(time.time()) - 1))
    run_hunt(ours, seconds=0, name="renamed")
    before = campaign_status(ours)
    merge_campaigns(ours, theirs)
    after = campaign_status(ours)
    assert after.top[1].new > before.top[1].new
    assert after.top[1].recent_new == before.top[1].recent_new > 0
    assert after.last_find[38] == last


def test_the_forecast_goes_by_the_pace_of_the_latest_run(tmp_path):
    long_hunt(tmp_path)
    [(end,)] = query(tmp_path, "SELECT max(ended) FROM runs")
    hours = []
    for cores in (1, 16):
        set_runs(tmp_path, (end - 3600, end - 300, 6600), (end - 300, end, 300 * cores))
        hours.append(campaign_status(tmp_path).forecast[38].hour.likely)
    assert hours[1] > 2 * hours[0] > 0


def test_a_closed_campaign_is_forecast_no_finds(tmp_path, run):
    long_hunt(tmp_path)
    status = run_hunt(tmp_path, moves="39:2", min_clues=38).status
    assert status.forecast[38].day == (0, 0, 0)
    assert "nothing left to run on" in run("status", tmp_path).out


def test_a_hard_campaign_follows_the_scores_that_it_has_found(tmp_path):
    status = run_hunt(tmp_path, goal="hard", seeds=[HARD[9], SPARSE], moves="twins").status
    table = cluehunt.export_finds(tmp_path, new=True)
    assert status.top[0].key == status.best_find.score == "depth 3, bxbb 2"
    assert status.top[0].new == table["depth"].count(3)
    assert status.best_find.puzzle in table["puzzle"]
    assert list(status.forecast) == list(status.last_find) == [one.key for one in status.top]


@pytest.mark.parametrize("sample", ["1/high", "1/low", "3/walking", "3/hard", "3/outside-rated"])
def test_an_old_campaign_shows_its_last_finds_but_no_rates(sample, tmp_path, run):
    status = campaign_status(directory := unpacked(SAMPLES / sample, tmp_path / "old"))
    assert (status.running, status.seconds, any(status.forecast.values())) == (False, None, False)
    assert status.best_find.puzzle in exported(directory, new=True)
    assert set(status.last_find.values()) <= set(times_of(directory, new=True))
    assert list(status.last_find) == [one.key for one in status.top if one.new] != []
    text = run("status", directory).out
    assert text.startswith("No hunt is running. CPU time so far: ")
    assert "once a hunt has run here" in text


def test_a_hunt_ends_when_it_is_idle(tmp_path, run):
    result = run("hunt", tmp_path, "--seed", "-", "--moves", "22:6", "--idle", 0.2, stdin=SPARSE)
    assert result.status == 0
    assert "The hunt is idle" in result.err
    assert "Resume: " in result.err


@pytest.mark.parametrize("are_39s_known", [False, True])
def test_only_a_new_find_of_a_top_size_keeps_a_hunt_going(
    closed, tmp_path, monkeypatch, are_39s_known
):
    """The timer's clock leaps by most of the idle time whenever a 39 has been found."""

    class Time:
        now = 0

        def monotonic(self):
            return self.now

    def leap(_):
        clock.now += 60

    monkeypatch.setattr(idleness, "time", clock := Time())
    known = exported(closed, clues=39) if are_39s_known else None
    result = run_hunt(tmp_path, **SMALL, known=known, idle=100, on_find=leap, threads=1)
    assert result.ending == ("idle" if are_39s_known else "closed")
    assert clock.now > 100
