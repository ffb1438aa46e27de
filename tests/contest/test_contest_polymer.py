from collections import Counter
from itertools import pairwise

import pytest

from cluehunt.contest import ContestError, LimitError
from cluehunt.contest.polymer import Polymer, letter_counts, parse, spread


def test_against_growing_the_string(rng):
    for _ in range(200):
        density = rng.random()
        rules = {
            a + b: rng.choice("ABCD") for a in "ABCD" for b in "ABCD" if rng.random() < density
        }
        string = "".join(rng.choices("ABC", k=rng.randint(1, 6)))
        polymer = Polymer(string, rules)
        for steps in range(7):
            counts = Counter(string)
            assert letter_counts(polymer, steps) == dict(counts)
            assert spread(polymer, steps) == max(counts.values()) - min(counts.values())
            string = string[0] + "".join(rules.get(a + b, "") + b for a, b in pairwise(string))


def test_many_steps_are_exact():
    assert spread(parse("AB\nAB -> A\nAA -> A"), 20_000) == 2**20_000 - 1


def test_a_repeated_rule_is_harmless_and_order_is_free():
    assert parse("AB -> A\nAB\nAB->A") == Polymer("AB", {"AB": "A"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AB\nAB -> A\nAB -> B", "line 3: two different rules for AB"),
        ("AB\nBA", "line 2: .* second template"),
        ("ab", "line 1: 'ab' is neither"),
        ("AB\nAB -> CC", "line 2: .* is neither"),
        ("AB -> C", "line 1: .* without a template"),
    ],
)
def test_bad_input(text, message):
    with pytest.raises(ContestError, match=message):
        parse(text)


def test_limits():
    ten = "ABCDEFGHIJ"
    pairs = [a + b for a in ten for b in ten]
    with pytest.raises(LimitError, match="50,000 steps"):
        spread(Polymer("".join(pairs), dict.fromkeys(pairs, "A")), 50_001)
    with pytest.raises(LimitError, match="100,000 steps"):
        spread(parse("A"), 10**12)
    with pytest.raises(ContestError, match="0 or more"):
        spread(parse("A"), -1)
