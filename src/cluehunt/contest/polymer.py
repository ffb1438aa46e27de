"""Day 14, Extended Polymerization: inserts a letter between neighbouring letters, again and again.

The input is a starting string, the template, and rules such as `CH -> B`. Part 1 is the count of
the commonest letter less that of the rarest after 10 steps, and part 2 is the same after 40.

Method: the string can double at each step, so only a count of each pair of neighbours is kept.
Under `AB -> C`, every AB becomes one AC and one CB. Every letter but the last begins one pair,
which gives the counts of the letters.

Cost: one pass over the template, and then a few additions for each pair at each step, of numbers
that grow by up to a bit a step.

Limits: 100,000 steps, and fewer when many different pairs can occur: 50,000 steps with 100 pairs,
and 19,230 with all 676.

Where the contest is silent: a pair without a rule stays as it is. Two different rules for one pair
are an error. Only a letter that occurs can be the rarest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from math import isqrt
from operator import add
from typing import NamedTuple

from cluehunt.contest.errors import ContestError, LimitError, whole_number
from cluehunt.contest.text import numbered_lines, quoted

__all__ = ["Polymer", "letter_counts", "parse", "spread"]

MOST_STEPS = 100_000
MOST_WORK = 250_000_000_000  # The limit on the number of pairs times the square of the steps.

_TEMPLATE = re.compile("[A-Z]+")
_RULE = re.compile(r"([A-Z]{2})\s*->\s*([A-Z])")


class Polymer(NamedTuple):
    """The starting string `template`, and the insertion `rules`.

    The rules `{"AB": "C"}` put a C between each A and a B that directly follows it.
    """

    template: str
    rules: Mapping[str, str]


def parse(text: str) -> Polymer:
    """Returns the `Polymer` in `text`: one template such as `NNCB`, and rules such as `CH -> B`.

    Raises `ContestError` for any other line, for no template or a second one, and for two different
    rules for one pair.
    """
    template = ""
    rules: dict[str, str] = {}
    for number, line in numbered_lines(text):
        if match := _RULE.fullmatch(line):
            pair, letter = match.groups()
            if rules.setdefault(pair, letter) != letter:
                cause = f"two different rules for {pair}: one gives {rules[pair]}, this {letter}"
                raise ContestError(cause, number)
        elif not _TEMPLATE.fullmatch(line):
            cause = f"{quoted(line)} is neither a template of capitals nor a rule like 'AB -> C'"
            raise ContestError(cause, number)
        elif template:
            raise ContestError(f"{quoted(line)} is a second template; give one", number)
        else:
            template = line
    if not template:
        raise ContestError("the input ends without a template like NNCB", number)
    return Polymer(template, rules)


def spread(polymer: Polymer, steps: int) -> int:
    """Returns the count of the commonest letter less that of the rarest, after `steps` steps.

    Only the letters that then occur in `polymer` count. Raises `ContestError` and `LimitError` as
    `letter_counts` does.
    """
    counts = letter_counts(polymer, steps).values()
    return max(counts) - min(counts)


def letter_counts(polymer: Polymer, steps: int) -> dict[str, int]:
    """Returns a dict of how often each letter occurs in `polymer` after `steps` steps.

    Letters that do not occur are left out. Raises `ContestError` if the template is empty, or if
    `steps` is not a whole number of 0 or more. Raises `LimitError` if `steps` is over the limit,
    which falls from 100,000 to 19,230 as more different pairs can occur.
    """
    template, rules = polymer
    if not template:
        raise ContestError("the template is empty")
    if (steps := whole_number(steps, "the number of steps")) < 0:
        raise ContestError("the number of steps must be 0 or more")
    counts = Counter(map(add, template, template[1:]))
    offspring = _offspring(counts, rules)
    most = min(MOST_STEPS, isqrt(MOST_WORK // max(len(offspring), 1)))
    if steps > most:
        raise LimitError(f"with these rules the limit is {most:,} steps")
    pairs: Mapping[str, int] = counts
    for _ in range(steps):
        pairs = _step(pairs, offspring)
    letters = Counter(template[-1])
    for pair, count in pairs.items():
        letters[pair[0]] += count
    return dict(letters)


def _offspring(start: Iterable[str], rules: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Maps each pair that can arise from the pairs in `start` to the pairs it becomes in a step."""
    offspring: dict[str, tuple[str, ...]] = {}
    waiting = list(start)
    while waiting:
        if (pair := waiting.pop()) not in offspring:
            letter = rules.get(pair)
            offspring[pair] = (pair[0] + letter, letter + pair[1]) if letter else (pair,)
            waiting += offspring[pair]
    return offspring


def _step(pairs: Mapping[str, int], offspring: Mapping[str, tuple[str, ...]]) -> dict[str, int]:
    after: dict[str, int] = {}
    for pair, count in pairs.items():
        for child in offspring[pair]:
            # Not `get(child, 0) + count`, which would copy a long number.
            after[child] = after[child] + count if child in after else count
    return after
