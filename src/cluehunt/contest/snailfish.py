"""Day 18, Snailfish: adds nested pairs such as `[[1,2],3]`, and reduces each sum.

The sum of a and b is the pair `[a,b]`, reduced by two rules. A pair inside four others explodes:
its two integers are added to the nearest integers on the left and on the right, and it becomes 0.
When nothing can explode, the leftmost integer of 10 or more splits into a pair of its halves. Part
1 is the magnitude of the sum of all lines, and part 2 the greatest magnitude of a sum of two.

Method: a number is stored as flat lists of its integers and their depths, so neighbours are
adjacent and nothing recurses. A sum's reduction begins with explosions inside each operand. They
depend on the other operand only through the values that cross between the two, so they are worked
out once for each number. After them at most 16 integers remain, and a split that would nest too
deeply is done together with its explosion.

Cost: linear in the lines for the sum, and quadratic for the best pair, since all pairs are tried.

Limits: 1,500 different numbers in part 2; 5 million splits in one reduction, which is enough for an
integer of a million; and for a whole list, 50 million splits plus 500 for each addition. A list is
refused as soon as it is on course to pass that last limit.

Where the contest is silent: larger integers and deeper nesting are accepted. Such lines are joined
as written, and only then reduced. A line is never paired with itself, but may be paired with an
equal line. One line alone has no part 2.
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
# A whole list may take `SPARE_SPLITS` splits, plus `SPLITS_EACH` for each of its additions.
SPARE_SPLITS, SPLITS_EACH = 50_000_000, 500

_DEEPEST = 4
_TOKEN = re.compile(r"[0-9]+|\S")
_WANTED = {"item": "an integer or '['", ",": "','", "]": "']'"}


class _Exploded(NamedTuple):
    """The integers and depths of a number after all its explosions.

    `to_left` and `to_right` are the amounts that explosions passed beyond the two ends of the
    number. `first_exploded` says whether its first integer was in a pair that exploded.
    """

    values: list[int]
    depths: list[int]
    to_left: int
    to_right: int
    first_exploded: bool


class Snailfish:
    """An immutable snailfish number, made from `text` such as `Snailfish("[[1,2],3]")`.

    The number is kept as written, without being reduced. `a + b` returns the reduced sum, and `str`
    gives the text back without spaces. Raises `ContestError` unless `text` is one pair whose sides
    are pairs or integers without a sign. An integer of more than 100,000 digits, or a sum that
    takes more than 5 million splits, raises `LimitError`.
    """

    def __init__(self, text: str) -> None:
        self._values, self._depths = _leaves(text)
        self._line: int | None = None

    @property
    def magnitude(self) -> int:
        """The magnitude: 3 times that of the left side, plus 2 times that of the right side.

        The magnitude of an integer is the integer itself.
        """
        return _magnitude(self._values, self._depths)

    def reduced(self) -> "Snailfish":
        """Returns a new number in which every explosion and split has been done.

        Raises `LimitError` if that takes more than 5 million splits, or fewer for very long
        integers.
        """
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
    """Returns a `Snailfish` for each line of `text` that is not blank.

    Raises `ContestError` if `text` is empty or a line is not a snailfish number, and `LimitError`
    for an integer of more than 100,000 digits.
    """
    numbers = []
    for place, line in numbered_lines(text):
        try:
            numbers.append(Snailfish(line))
        except ContestError as error:
            raise type(error)(error.cause, place) from None
        numbers[-1]._line = place
    return numbers


def total(numbers: Iterable[Snailfish]) -> Snailfish:
    """Returns the reduced sum of `numbers`, added from left to right. A lone number is reduced.

    Raises `ContestError` if there are no numbers, and `LimitError` if the reductions take too many
    splits.
    """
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
    """Returns the greatest magnitude of `a + b`, for any two entries of `numbers` in either order.

    An entry is never added to itself, but may be added to an equal entry. Returns None if there are
    fewer than two entries. Raises `LimitError` for more than 1,500 different numbers, or if the
    reductions take too many splits.
    """
    counts = Counter(numbers)
    if len(counts) > MOST_PAIRED:
        cause = f"{len(counts):,} different numbers are over the limit of {MOST_PAIRED:,} for pairs"
        raise LimitError(cause)
    adder = _BudgetedAdder(len(counts) ** 2)
    return max((_magnitude(*adder.add(a, b)) for a, b in _pairs(counts)), default=None)


def _pairs(counts: Counter[Snailfish]) -> Iterator[tuple[Snailfish, Snailfish]]:
    """Yields every ordered pair of the numbers, in rounds that each use every number equally often.

    The first rounds then show what the rest will cost, so a list that is too costly is refused
    early. Before them, each number that occurs more than once is paired with itself.
    """
    numbers = list(counts)
    yield from ((number, number) for number in numbers if counts[number] > 1)
    for shift in range(1, len(numbers)):
        yield from zip(numbers, numbers[shift:] + numbers[:shift], strict=True)


class _BudgetedAdder:
    """Adds numbers, and enforces the limit on splits for a whole list of `additions` sums.

    The budget starts at `MOST_SPLITS`. Each addition adds an equal share of the list's limit to it,
    and subtracts its own splits. A list whose additions cost more than their share thus fails
    early, and not after all the allowed work has been done.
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
    """Parses `text`, and returns its integers and the number of brackets that are open at each."""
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
    """Does every explosion, leftmost first, in one pass over the integers."""
    kept, levels = [0], [0]  # A dummy first entry collects what explodes off the left end.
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
    """Returns the integers and depths of `[a,b]`, after its explosions but before any split."""
    values, last = a.values + b.values, len(a.values) - 1
    values[last] += b.to_left
    # What `a` throws to the right lands on the first integer of `b`. If that one then explodes, it
    # throws the value back to the last integer of `a`.
    values[last if b.first_exploded else last + 1] += a.to_right
    return values, a.depths + b.depths


def _split(values: list[int], depths: list[int]) -> int:
    """Does all splits, with the explosions that they cause, in place. Returns how many splits.

    No pair may be waiting to explode at the start.
    """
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
