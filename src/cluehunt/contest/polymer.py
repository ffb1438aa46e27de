"""Day 14, Extended Polymerization: insert a letter between neighbours, again and again.

Idea: the string doubles at each step, but all that matters is how often each pair occurs. Under
`AB -> C`, every AB becomes one AC and one CB. Every letter but the last begins one pair.

Cost: template + pairs * steps additions, of numbers that grow by up to a bit a step.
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
MOST_WORK = 250_000_000_000  # Pairs times steps squared.

_TEMPLATE = re.compile("[A-Z]+")
_RULE = re.compile(r"([A-Z]{2})\s*->\s*([A-Z])")


class Polymer(NamedTuple):
    """The starting string, and the rules: `{"AB": "C"}` puts a C between each A and B."""

    template: str
    rules: Mapping[str, str]


def parse(text: str) -> Polymer:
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
    """The count of the commonest letter less that of the rarest, after `steps` steps."""
    counts = letter_counts(polymer, steps).values()
    return max(counts) - min(counts)


def letter_counts(polymer: Polymer, steps: int) -> dict[str, int]:
    """How often each letter that is present occurs after `steps` steps."""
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
    """What each pair that can ever occur becomes in one step."""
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
