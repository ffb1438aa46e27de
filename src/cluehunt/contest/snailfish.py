"""Day 18, Snailfish: add nested pairs, reducing each sum by explosions and splits.

Idea: a number is its integers in reading order, each with its depth, so neighbours are adjacent and
nothing recurses. A sum's reduction begins with explosions inside each operand. They depend on the
other operand only through the values that cross between the two, so they are worked out once for
each number. After them at most 16 integers remain, and a split that would nest too deeply is done
together with its explosion.

Cost: linear in the lines for the sum; quadratic for the best pair, which tries them all.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cluehunt.contest.errors import Budget, ContestError, LimitError
from cluehunt.contest.text import digits, integer, numbered_lines, quoted

__all__ = ["Snailfish", "best_pair", "parse", "total"]

MOST_PAIRED = 1_500
MOST_SPLITS = 5_000_000
# A whole list may take this many splits, and this many more for each of its additions.
SPARE_SPLITS, SPLITS_EACH = 50_000_000, 500

_DEEPEST = 4
_TOKEN = re.compile(r"[0-9]+|\S")
_WANTED = {"item": "an integer or '['", ",": "','", "]": "']'"}


class _Exploded(NamedTuple):
    """A number after all its explosions, with the values that they threw off its two ends."""

    values: list[int]
    depths: list[int]
    to_left: int
    to_right: int
    first_exploded: bool


class Snailfish:
    """An immutable snailfish number, as written: `Snailfish("[[1,2],3]")`."""

    def __init__(self, text: str) -> None:
        self._values, self._depths = _leaves(text)
        self._line: int | None = None

    @property
    def magnitude(self) -> int:
        return _magnitude(self._values, self._depths)

    def reduced(self) -> "Snailfish":
        values, depths, *_ = _explode(self._values, self._depths)
        _split(values, depths)
        return _number(values, depths)

    def __add__(self, other: "Snailfish") -> "Snailfish":
        if not isinstance(other, Snailfish):
            return NotImplemented
        values, depths = _join(self._operand, other._operand)
        _split(values, depths)
        return _number(values, depths)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Snailfish):
            return NotImplemented
        return (self._values, self._depths) == (other._values, other._depths)

    def __hash__(self) -> int:
        return hash((self._values, self._depths))

    def __str__(self) -> str:
        pieces = []
        on_right: list[bool] = []  # For each open pair, whether its left side is done.
        for value, depth in zip(self._values, self._depths, strict=True):
            pieces.append("[" * (depth - len(on_right)) + digits(value))
            on_right += [False] * (depth - len(on_right))
            while on_right and on_right[-1]:
                pieces.append("]")
                on_right.pop()
            if on_right:
                pieces.append(",")
                on_right[-1] = True
        return "".join(pieces)

    def __repr__(self) -> str:
        return f"Snailfish('{self}')"

    @cached_property
    def _operand(self) -> _Exploded:
        """This number as one side of a sum: one level deeper, and with its explosions done."""
        return _explode(self._values, [depth + 1 for depth in self._depths])


def parse(text: str) -> list[Snailfish]:
    numbers = []
    for place, line in numbered_lines(text):
        try:
            numbers.append(Snailfish(line))
        except ContestError as error:
            raise type(error)(error.cause, place) from None
        numbers[-1]._line = place
    return numbers


def total(numbers: Iterable[Snailfish]) -> Snailfish:
    """The sum, from left to right. A lone number is reduced."""
    numbers = list(numbers)
    if not numbers:
        raise ContestError("there are no numbers to add")
    result = number = numbers[0]
    adder = _BudgetedAdder(len(numbers))
    try:
        for number in numbers[1:]:
            result = _number(*adder.add(result, number))
        return result.reduced()
    except LimitError as error:
        raise LimitError(error.cause, number._line) from None


def best_pair(numbers: Iterable[Snailfish]) -> int | None:
    """The greatest magnitude of a sum of two numbers at different places; None if there is none."""
    counts = Counter(numbers)
    if len(counts) > MOST_PAIRED:
        cause = f"{len(counts):,} different numbers are over the limit of {MOST_PAIRED:,} for pairs"
        raise LimitError(cause)
    adder = _BudgetedAdder(len(counts) ** 2)
    return max((_magnitude(*adder.add(a, b)) for a, b in _pairs(counts)), default=None)


def _pairs(counts: Counter[Snailfish]) -> Iterator[tuple[Snailfish, Snailfish]]:
    """Every ordered pair of numbers, in rounds that each use every number equally often.

    The first rounds then show what the rest will cost, so a list that is too costly is refused
    early.
    """
    numbers = list(counts)
    yield from ((number, number) for number in numbers if counts[number] > 1)
    for shift in range(1, len(numbers)):
        yield from zip(numbers, numbers[shift:] + numbers[:shift], strict=True)


class _BudgetedAdder:
    """Adds numbers within the limit on splits for a whole list.

    Each addition earns its share of the limit and pays for its own splits. A list whose additions
    cost more than their share thus fails early, and not after all the allowed work has been done.
    """

    def __init__(self, additions: int) -> None:
        self.share = SPLITS_EACH + SPARE_SPLITS // max(additions, 1)
        self.budget = Budget(
            MOST_SPLITS,
            f"the additions are on course to pass their limit of {SPARE_SPLITS:,} splits "
            f"plus {SPLITS_EACH} each; the integers are too large",
        )

    def add(self, a: Snailfish, b: Snailfish) -> tuple[list[int], list[int]]:
        values, depths = _join(a._operand, b._operand)
        self.budget.spend(_split(values, depths) - self.share)
        return values, depths


def _number(values: list[int], depths: list[int]) -> Snailfish:
    number = Snailfish.__new__(Snailfish)
    number._values, number._depths, number._line = tuple(values), tuple(depths), None
    return number


def _leaves(text: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The integers of a number, and the brackets open at each."""
    if not text.lstrip().startswith("["):
        raise ContestError(f"{quoted(text)} is not a snailfish number, which is a pair like [1,2]")
    values, depths = [], []
    wanted, depth = ["item"], 0
    for match in _TOKEN.finditer(text):
        token, want = match[0], wanted.pop() if wanted else "end"
        if want == "item" and token == "[":
            wanted += "]", "item", ",", "item"
            depth += 1
        elif want == "item" and "0" <= token[0] <= "9":
            values.append(integer(token))
            depths.append(depth)
        elif token == want:
            depth -= token == "]"
        else:
            raise ContestError(
                f"not a snailfish number: {quoted(token)} in column {match.start() + 1:,} "
                f"should be {_WANTED.get(want, 'the end of the line')}"
            )
    if wanted:
        raise ContestError(f"not a snailfish number: it ends with {depth:,} '[' still open")
    return tuple(values), tuple(depths)


def _explode(values: Sequence[int], depths: Sequence[int]) -> _Exploded:
    """Every explosion, leftmost first, in one pass."""
    kept, levels = [0], [0]  # A dummy catches what leaves on the left.
    carry = 0
    for value, depth in zip(values, depths, strict=True):
        value, carry = value + carry, 0
        # A pair that is too deep explodes as soon as its right side is read. So if the integer
        # before is as deep as this one, the two are such a pair.
        while depth > _DEEPEST and depth == levels[-1]:
            left = kept.pop()
            levels.pop()
            kept[-1] += left
            value, carry, depth = 0, carry + value, depth - 1
        kept.append(value)
        levels.append(depth)
    return _Exploded(kept[1:], levels[1:], kept[0], carry, depths[0] > _DEEPEST)


def _join(a: _Exploded, b: _Exploded) -> tuple[list[int], list[int]]:
    """The integers and depths of the pair `[a,b]`, after its explosions but before any split."""
    values, last = a.values + b.values, len(a.values) - 1
    values[last] += b.to_left
    # What `a` throws to the right lands on the first integer of `b`. If that one then explodes, it
    # throws the value back to the last integer of `a`.
    values[last if b.first_exploded else last + 1] += a.to_right
    return values, a.depths + b.depths


def _split(values: list[int], depths: list[int]) -> int:
    """Finish a reduction in place, and return how many splits it took."""
    most = MOST_SPLITS // (1 + max(values).bit_length() // 256)
    index, last = 0, len(values) - 1
    for splits in range(most + 1):
        while (value := values[index]) < 10:
            if index == last:
                return splits
            index += 1
        half = value >> 1
        if depths[index] < _DEEPEST:
            values[index] = value - half
            depths[index] += 1
            values.insert(index, half)
            depths.insert(index, depths[index])
            last += 1
            continue
        values[index] = 0
        if index < last:
            values[index + 1] += value - half
        if index:
            index -= 1
            values[index] += half
    raise LimitError(f"a reduction passed its limit of {most:,} splits; the integers are too large")


def _magnitude(values: Sequence[int], depths: Sequence[int]) -> int:
    lefts: list[int] = []
    levels = [-1]
    for value, depth in zip(values, depths, strict=True):
        while depth == levels[-1]:
            levels.pop()
            value, depth = 3 * lefts.pop() + 2 * value, depth - 1
        lefts.append(value)
        levels.append(depth)
    return lefts[0]
