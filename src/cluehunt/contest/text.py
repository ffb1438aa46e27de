"""Splits a contest's input into lines, and converts integers of any size to and from text.

By default Python refuses to convert integers of more than 4,300 digits, because it takes quadratic
time. Here a long number is split into halves that are converted separately. That is faster, and
needs no change to a setting that holds for the whole process. A number in the input may have
100,000 digits.
"""

import decimal
import functools
from collections.abc import Iterator

from cluehunt.contest.errors import ContestError, LimitError

INTEGER = r"(-?[0-9]+)"
MOST_DIGITS = 100_000

# Python always converts numbers of up to this many digits or bits, because its limit cannot be set
# below 640 digits.
_SAFE_DIGITS, _SAFE_BITS = 600, 1900
_QUOTED = 40  # The most characters of the input that a message quotes.


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yields the line number, from 1, and the stripped text of each line that is not blank.

    Raises `ContestError` if there is no such line.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise ContestError("the input is empty")
    for number, line in enumerate(text.split("\n"), 1):
        if stripped := line.strip():
            yield number, stripped


def quoted(text: str) -> str:
    """Returns `text` in quotes for a message, shortened if it is long."""
    return repr(_shortened(text))


def brief(number: int) -> str:
    """Returns the digits of `number` for a message, shortened if there are many."""
    return _shortened(digits(number))


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED else f"{text[:_QUOTED]}..."


def integer(text: str, line: int | None = None) -> int:
    """Returns the value of `text`, which must match `INTEGER`.

    Raises `LimitError`, which names `line`, if it has more than `MOST_DIGITS` digits.
    """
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
    """Returns `str(number)`, even for a number that is too long for `str`."""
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
