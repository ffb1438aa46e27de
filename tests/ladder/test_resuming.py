"""A resumed climb never counts earlier work as more than it was."""

import pytest

import cluehunt
from cluehunt.ladder.state import RUN_FILE
from helpers import SEEDS, snapshot


def interrupt(directory, step, **options):
    def stop(name, done, _):
        if step in name and "counting" not in name and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cluehunt.climb(directory, seeds=SEEDS[:1], on_progress=stop, **options)


@pytest.mark.parametrize("step", ["{-1}", "{+1}"])
@pytest.mark.parametrize("by_fe7ba32", [False, True])
def test_a_lower_floor_waits_until_the_pass_is_finished(run, tmp_path, step, by_fe7ba32):
    interrupt(tmp_path, step, floor=38)
    if by_fe7ba32:
        (tmp_path / RUN_FILE).unlink()
    before, result = snapshot(tmp_path), run("climb", tmp_path, "--floor", 37)
    assert (result.status, snapshot(tmp_path)) == (2, before)
    assert "a run with --floor 38 was stopped there" in result.err
    assert run("climb", tmp_path, "--passes", 1).status == 0
    result = run("climb", tmp_path, "--floor", 37, "--passes", 1)
    assert (result.status, "taken down only to floor 38" in result.err) == (0, True)


def test_so_do_twins(run, tmp_path):
    interrupt(tmp_path, "{+1}", floor=38, twins=False)
    assert "--floor 38 and --no-twins was stopped" in run("climb", tmp_path).err
    assert run("climb", tmp_path, "--no-twins").status == 0


def test_options_that_ask_for_less_are_taken(run, tmp_path):
    interrupt(tmp_path, "{+1}", floor=38)
    assert run("climb", tmp_path, "--floor", 39, "--no-twins").status == 0
