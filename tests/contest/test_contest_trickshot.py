import pytest

from cluehunt.contest import ContestError, LimitError
from cluehunt.contest.trickshot import InfiniteHitsError, Target, parse, shots


def slow_shots(left, right, bottom, top, reach):
    """Fly every velocity up to `reach`, step by step."""
    peaks = []
    for start_vy in range(-reach, reach + 1):
        y, vy, heights = 0, start_vy, []
        while vy >= 0 or y >= bottom:
            y, vy = y + vy, vy - 1
            heights.append(y)
        for vx in range(-reach, reach + 1) if any(bottom <= y <= top for y in heights) else ():
            x = 0
            for y in heights:
                x, vx = x + vx, vx - (vx > 0) + (vx < 0)
                if left <= x <= right and bottom <= y <= top:
                    peaks.append(max(0, *heights))
                    break
    return max(peaks), len(peaks)


def test_against_flying_every_shot(rng):
    infinite = 0
    for _ in range(400):
        left, bottom = rng.randint(-20, 14), rng.randint(-14, 10)
        right, top = left + rng.choice([0, 1, 2, 6]), bottom + rng.choice([0, 1, 3, 9])
        expected = slow_shots(left, right, bottom, top, 45)
        if expected[0] == 45 * 46 // 2:  # Even the fastest shot hits.
            infinite += 1
            with pytest.raises(InfiniteHitsError):
                shots(Target((left, right), (bottom, top)))
        else:
            assert shots(Target((left, right), (bottom, top))) == expected
    assert infinite > 10


@pytest.mark.parametrize(
    ("x", "y", "answer"),
    [
        ("20..30", "-10..-5", (45, 112)),
        ("30..20", "-5..-10", (45, 112)),
        ("-30..-20", "-10..-5", (45, 112)),
        ("20..30", "5..10", (55, 103)),
        ("34..35", "-8..-6", (3, 9)),
        ("0..0", "-3..-3", (3, 4)),
        ("5..5", "-5..-5", (0, 2)),
        ("4..5", "-1..1", (1, 8)),
    ],
)
def test_known_targets(x, y, answer):
    assert shots(parse(f"target area: x={x}, y={y}")) == answer


def test_infinity_is_exact_at_any_distance():
    rest = 10**40 * (10**40 + 1) // 2
    with pytest.raises(InfiniteHitsError):
        shots(Target((-rest, -rest), (0, 0)))
    with pytest.raises(LimitError, match="1,000,000"):
        shots(Target((rest - 1, rest - 1), (0, 0)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ntarget area: x=1..2", "line 2: .* is not like"),
        ("target area: x=1.5..2, y=1..2", "line 1: .* is not like"),
        ("target area: x=1..2, y=1..2\n" * 2, "line 2: .* second target"),
    ],
)
def test_bad_input(text, message):
    with pytest.raises(ContestError, match=message):
        parse(text)
