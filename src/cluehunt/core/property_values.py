"""The types of value that a property can have, and how each is printed, tested and given to pandas.

A property computes an array with a *code* for each puzzle. A code is a number or a string of fixed
length. Codes can be counted and compared a whole batch at a time, and only the distinct ones are
converted to text.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Batch
from cluehunt.core.patterns import KINDS, canonical_patterns, number_of_kind, one_pattern
from cluehunt.core.rating import with_nan
from cluehunt.errors import InputError

Codes: TypeAlias = NDArray[Any]

_RANGE = re.compile(r"(\d{1,18})|(\d{0,18}):(\d{0,18})", re.ASCII)
_NO_BOUND = 10**18
_PATTERN_MARKS = np.frombuffer(b".x", np.uint8)


class Test(NamedTuple):
    """A test of a property's codes.

    `passes` returns whether each code passes. All the codes above `most` get the same answer, so a
    costly count may stop once it is past `most`.
    """

    passes: Callable[[Codes], NDArray[np.bool_]]
    most: int = _NO_BOUND


class Values(ABC):
    """The type of a property's values, which gives its codes their meaning."""

    @abstractmethod
    def text(self, code: Any) -> str:
        """Returns the value that `code` stands for, as it is printed."""

    @abstractmethod
    def test(self, text: str) -> Test:
        """Parses `text`, the part after the `=` of a condition such as `clues=37:39`."""

    def distinct_texts(self, codes: Codes) -> tuple[list[str], NDArray[np.intp]]:
        """Returns the text of each distinct code, and for each code the index of its text."""
        distinct, which = np.unique(codes, return_inverse=True)
        return list(map(self.text, distinct.tolist())), which

    def column(self, codes: Codes) -> Any:
        """Returns the values as a column for pandas."""
        texts, which = self.distinct_texts(codes)
        return [texts[at] for at in which.tolist()]


@dataclass(frozen=True)
class Numbers(Values):
    """Whole numbers. A negative code is printed as its entry in `words`, and is NaN for pandas."""

    words: Mapping[int, str] = field(default_factory=dict)
    limit: int | None = None  # Counting stops at this code, so it is printed with a +, as in "16+".

    def text(self, code: int) -> str:
        return f"{code}+" if code == self.limit else self.words.get(code, str(code))

    def test(self, text: str) -> Test:
        """Parses a comma-separated list of numbers, `words`, and ranges such as 3:5, 3: or :5."""
        ranges = [self._range(part.strip()) for part in text.split(",")]
        bounds = (bound for pair in ranges for bound in pair if bound < _NO_BOUND)
        return Test(
            lambda codes: np.any([(low <= codes) & (codes <= high) for low, high in ranges], 0),
            max([0, *bounds]),
        )

    def column(self, codes: Codes) -> Any:
        return with_nan(codes)

    def _range(self, text: str) -> tuple[int, int]:
        """Returns the lowest and the highest code that one number, word or range accepts."""
        limit = self.limit or _NO_BOUND
        for code in (*self.words, limit):
            if text == self.text(code):
                return code, code
        if (match := _RANGE.fullmatch(text)) and text != ":":
            low, high = int(match[1] or match[2] or 0), int(match[1] or match[3] or _NO_BOUND)
            if low > limit or limit <= high < _NO_BOUND:
                raise InputError(f"it is counted only up to {self.text(limit)}")
            if low <= high:
                return low, high
        words = "".join(f", {word}" for word in self.words.values())
        raise InputError(f"{text!r} is not one of its values; write a number{words} or a range A:B")


@dataclass(frozen=True, kw_only=True)
class SortedCounts(Numbers):
    """A list of `length` counts from 0 to 9, held as the digits of one number, largest first."""

    length: int

    def text(self, code: int) -> str:
        return f"{code:0{self.length}}"

    def test(self, text: str) -> Test:
        for counts in re.findall(r"\d+", text):
            if len(counts) != self.length:
                raise InputError(f"{counts} has {len(counts)} counts; write all {self.length}")
        return super().test(text)

    def column(self, codes: Codes) -> Any:
        return Values.column(self, codes)


@dataclass(frozen=True)
class Names(Values):
    """Values that come from a fixed list of `names`. A code is an index into that list."""

    names: tuple[str, ...]

    def text(self, code: int) -> str:
        return self.names[code]

    def test(self, text: str) -> Test:
        wanted = [name.strip() for name in text.split(",")]
        for name in set(wanted) - set(self.names):
            raise InputError(f"it is never {name!r}; choose from: {', '.join(self.names)}")
        return Test(lambda codes: np.isin(codes, list(map(self.names.index, wanted))))


class Symmetries(Values):
    """Sets of symmetries, as bit masks. A puzzle passes a test if it has every kind named there."""

    def text(self, code: int) -> str:
        return ",".join(kind for bit, kind in enumerate(KINDS) if code >> bit & 1) or "none"

    def test(self, text: str) -> Test:
        if text == "none":
            return Test(lambda codes: codes == 0)
        bits = sum({1 << number_of_kind(kind.strip()) for kind in text.split(",")})
        return Test(lambda codes: codes & bits == bits)


class Patterns(Values):
    """Canonical patterns, with `x` for a clue. A test may name any morph of one, or a puzzle."""

    def text(self, code: bytes) -> str:
        return code.decode()

    def test(self, text: str) -> Test:
        [wanted] = pattern_codes(one_pattern(text), 1)
        return Test(lambda codes: codes == wanted)


def pattern_codes(batch: Batch, threads: int | None) -> Codes:
    return _PATTERN_MARKS[canonical_patterns(batch, threads)].view("S81").reshape(-1)
