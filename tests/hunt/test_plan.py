"""Which jobs a hunt has, and which sizes it keeps."""

import pytest

from cluehunt.hunt.plan import Plan
from cluehunt.hunt.strategies.table import with_strategies
from cluehunt.objectives.size import High, Low


def kept(plan, sizes):
    objective = plan.objective
    return objective.sizes_reaching(plan.least_score(set(map(objective.score_of_size, sizes))))


def jobs(plan, sizes):
    scores = set(map(plan.objective.score_of_size, sizes))
    return list(map(str, with_strategies(plan).jobs(sizes, scores)))


@pytest.mark.parametrize(
    ("plan", "sizes", "expected"),
    [
        (Plan(High()), {39, 40}, range(37, 82)),
        (Plan(High()), {30, 36}, range(34, 82)),
        (Plan(High(), min_clues=20), {39}, range(20, 82)),
        (Plan(High(), "36:1,twins"), {39}, range(36, 82)),
        (Plan(High(), "twins"), {30, 39}, range(30, 82)),
        (Plan(High(), "40:1"), {30, 40}, range(37, 82)),
        (Plan(Low()), {18, 25}, range(21)),
        (Plan(Low(), "17:1+1"), {17}, range(20)),
        (Plan(Low(), max_clues=30), {17}, range(31)),
    ],
)
def test_the_sizes_that_are_kept(plan, sizes, expected):
    assert kept(plan, sizes) == expected


def test_the_automatic_jobs_follow_the_top_size():
    sizes = {job.partition(":")[0] for job in jobs(Plan(High()), {30, 34, 35, 36})}
    assert sizes == {"34", "35", "36"}
    assert jobs(Plan(High()), {39, 40})[:3] == ["40:twins", "40:2", "40:swaps"]
    assert "38:1" not in jobs(Plan(High()), {38, 39})  # The walk takes its place.
    assert jobs(Plan(Low()), {18, 20, 21})[-2:] == ["20:1+1", "20:2+1"]


def test_no_automatic_job_aims_at_a_size_that_is_not_kept():
    assert jobs(Plan(Low(), max_clues=18), {18}) == ["18:1+1", "18:2+1", "18:2+2"]
    assert jobs(Plan(High(), min_clues=25), {25}) == ["25:1+1", "25:1+2", "25:2+2"]


def test_a_users_jobs_keep_their_order_and_come_once():
    plan = Plan(High(), "38:twins,39:2,twins")
    assert jobs(plan, {38, 39}) == ["38:twins", "39:2", "39:twins"]
