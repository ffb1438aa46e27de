"""Lines and integers, to and from text.

By default Python refuses to convert integers of more than 4,300 digits, because it takes quadratic
time. Here a long number is split into halves that are converted apart. That is faster, and needs no
change to a setting that holds for the whole process.
"""

import decimal
import functools
from collections.abc import Iterator

from cluehunt.contest.errors import ContestError, LimitError

INTEGER = r"(-?[0-9]+)"
MOST_DIGITS = 100_000

# Python converts numbers this short whatever its limit, which cannot be set below 640 digits.
_SAFE_DIGITS, _SAFE_BITS = 600, 1900
_QUOTED = 40


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The number and stripped text of each line that is not blank. Having none is an error."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise ContestError("the input is empty")
    for number, line in enumerate(text.split("\n"), 1):
        if stripped := line.strip():
            yield number, stripped


def quoted(text: str) -> str:
    """A piece of the input, fit for a message."""
    return repr(_shortened(text))


def brief(number: int) -> str:
    """A number, fit for a message."""
    return _shortened(digits(number))


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED else f"{text[:_QUOTED]}..."


def integer(text: str, line: int | None = None) -> int:
    """The value of text that matches `INTEGER`."""
    if len(text) <= _SAFE_DIGITS:
        return int(text)
    if text[0] == "-":
        return -integer(text[1:], line)
    if len(text) > MOST_DIGITS:
        raise LimitError(f"a number is longer than the limit of {MOST_DIGITS:,} digits", line)
    half = len(text) // 2
    scale: int = 10**half
    return integer(text[:-half]) * scale + integer(text[-half:])


def digits(number: int) -> str:
    """`str(number)`, at any size."""
    if number.bit_length() <= _SAFE_BITS:
        return str(number)

    @functools.cache
    def scale(bits: int) -> decimal.Decimal:
        return decimal.Decimal(2) ** bits

    def convert(part: int, bits: int) -> decimal.Decimal:
        if bits <= _SAFE_BITS:
            return decimal.Decimal(part)
        half = bits // 2
        high, low = part >> half, part & ((1 << half) - 1)
        return convert(high, bits - half) * scale(half) + convert(low, half)

    with decimal.localcontext(decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)):
        return str(convert(number, number.bit_length()))
