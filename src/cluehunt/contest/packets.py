"""Day 16, Packet Decoder: decodes a tree of packets from hexadecimal, and evaluates it.

Part 1 is the sum of the packets' versions, and part 2 the value of the outermost packet.

Method: one pass over the bits, with an explicit stack of the operators that still wait for
children. Nothing here recurses, so any depth works. The four-bit groups of a literal are joined as
text, and converted to a number once.

Cost: linear in the bits, plus the arithmetic when values grow long.

Limits: 4 million hexadecimal digits; and a billion operations on 64-bit words, which is about one
product of two 600,000-digit numbers.

Where the contest is silent: lower case, line breaks and any amount of zero padding at the end are
accepted. It is an error if the data stops inside a packet, if an operator's children overrun its
stated length or are wrong in number, or if the padding has a 1.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import accumulate

from cluehunt.contest.errors import Budget, ContestError, LimitError
from cluehunt.contest.text import digits, numbered_lines

__all__ = ["Literal", "Operation", "Operator", "Packet", "parse"]

MOST_HEX_DIGITS = 4_000_000
MOST_WORD_OPERATIONS = 1_000_000_000

_NOT_HEX = re.compile("[^0-9A-Fa-f]")
_LITERAL = 4  # The type number of a literal packet. `Operation` has all the others.


class Operation(IntEnum):
    """What an `Operator` does with its children. Each value is the type number in the packet.

    `GREATER`, `LESS` and `EQUAL` compare the first child with the second, and give 1 or 0.
    """

    SUM = 0
    PRODUCT = 1
    MIN = 2
    MAX = 3
    GREATER = 5
    LESS = 6
    EQUAL = 7


_COMPARISONS = {Operation.GREATER: " > ", Operation.LESS: " < ", Operation.EQUAL: " == "}
_INFIX = {Operation.SUM: " + ", Operation.PRODUCT: " * ", **_COMPARISONS}


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Packet:
    """The base of `Literal` and `Operator`. `version` is the number in a packet's first 3 bits.

    Packets are immutable. Two are equal if their whole trees are, versions included.
    """

    version: int

    def walk(self) -> Iterator["Packet"]:
        """Yields this packet and all the packets inside it, each parent before its children."""
        stack = [self]
        while stack:
            yield (packet := stack.pop())
            if isinstance(packet, Operator):
                stack += reversed(packet.children)

    def version_sum(self) -> int:
        """Returns the sum of the versions of this packet and all inside it, which is part 1."""
        return sum(packet.version for packet in self.walk())

    def value(self) -> int:
        """Returns the number to which the packet evaluates, which is part 2.

        Raises `LimitError` if the arithmetic takes more than a billion operations on 64-bit words.
        """
        cause = f"the arithmetic passed its limit of {MOST_WORD_OPERATIONS:,} word operations"
        budget = Budget(MOST_WORD_OPERATIONS, cause)
        values: list[int] = []
        for packet in reversed(list(self.walk())):
            if isinstance(packet, Operator):
                operands = [values.pop() for _ in packet.children]
                values.append(_apply(packet.operation, operands, budget))
            elif isinstance(packet, Literal):
                values.append(packet.number)
        return values[0]

    def expression(self) -> str:
        """Returns the packet as a formula, such as `(1 + 3) == max(2, 4)`."""
        pieces: list[str] = []
        stack: list[Packet | str] = [self]
        while stack:
            item = stack.pop()
            if isinstance(item, Operator):
                stack += reversed(_spelled(item))
            else:
                pieces.append(digits(item.number) if isinstance(item, Literal) else str(item))
        return "".join(pieces)

    # The methods that `dataclass` generates would recurse, and overflow the stack on a deep tree.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Packet) and _flat(self) == _flat(other)

    def __hash__(self) -> int:
        return hash(_flat(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} version {self.version}: {self.expression()}>"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Literal(Packet):
    """A packet whose value is its `number`."""

    number: int


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Operator(Packet):
    """A packet whose value is its `operation` applied to the values of its `children`.

    Raises `ContestError` if there are no children, or if a comparison does not have exactly two.
    """

    operation: Operation
    children: tuple[Packet, ...]

    def __post_init__(self) -> None:
        if self.operation in _COMPARISONS and (count := len(self.children)) != 2:
            raise ContestError(f"a comparison needs exactly two children, not {count:,}")
        if not self.children:
            raise ContestError("an operator needs at least one child")


def _flat(root: Packet) -> tuple[tuple[int, ...], ...]:
    """Returns the tree as a flat tuple, which can be compared and hashed without recursion."""
    return tuple(
        (packet.version, packet.operation, len(packet.children))
        if isinstance(packet, Operator)
        else (packet.version, packet.value())
        for packet in root.walk()
    )


def _apply(operation: Operation, values: list[int], budget: Budget) -> int:
    if operation == Operation.PRODUCT:
        return _product(values, budget)
    budget.spend(sum(map(int.bit_length, values)) // 64)
    match operation:
        case Operation.SUM:
            return sum(sorted(values))  # Smallest first, so a long number is copied only once.
        case Operation.MIN:
            return min(values)
        case Operation.MAX:
            return max(values)
        case Operation.GREATER:
            return int(values[0] > values[1])
        case Operation.LESS:
            return int(values[0] < values[1])
    return int(values[0] == values[1])


def _product(factors: list[int], budget: Budget) -> int:
    """Multiplies `factors` as a balanced tree, which is faster for long numbers than a chain.

    The list serves as a queue: two factors are read from the front, and their product is appended.
    """
    if 0 in factors:
        return 0
    for index in range(0, 2 * len(factors) - 2, 2):
        a, b = factors[index : index + 2]
        budget.spend((a.bit_length() // 64 + 1) * (b.bit_length() // 64 + 1))
        factors.append(a * b)
    return factors[-1]


def _is_infix(packet: Packet) -> bool:
    return isinstance(packet, Operator) and packet.operation in _INFIX and len(packet.children) > 1


def _spelled(operator: Operator) -> list[Packet | str]:
    """Returns one level of an expression: the children of `operator`, and the text round them."""
    infix = _is_infix(operator)
    parts: list[Packet | str] = []
    for child in operator.children:
        parts.append(_INFIX[operator.operation] if infix else ", ")
        parts += ("(", child, ")") if infix and _is_infix(child) else (child,)
    return parts[1:] if infix else [f"{operator.operation.name.lower()}(", *parts[1:], ")"]


def parse(text: str) -> Packet:
    """Decodes the hexadecimal digits in `text`, and returns the outermost `Packet`.

    The digits may be in either case and on several lines, and any number of zero bits may follow
    the packet. Raises `ContestError` for any other character, for data that ends inside a packet,
    for children that overrun their operator's length or are wrong in number, and for a 1 bit after
    the packet. Raises `LimitError` for more than 4 million digits.
    """
    lines = list(numbered_lines(text))
    for number, line in lines:
        if match := _NOT_HEX.search(line):
            cause = f"{match[0]!r} in column {match.start() + 1:,} is not a hexadecimal digit"
            raise ContestError(cause, number)
    data = "".join(line for _, line in lines)
    if len(data) > MOST_HEX_DIGITS:
        raise LimitError(f"the data is over the limit of {MOST_HEX_DIGITS:,} hexadecimal digits")
    decoder = _Decoder(f"{int(data, 16):0{4 * len(data)}b}")
    try:
        return decoder.outermost()
    except ContestError as error:
        starts = [0, *accumulate(len(line) for _, line in lines)]
        index = bisect_right(starts, decoder.error_bit // 4) - 1
        column = decoder.error_bit // 4 - starts[index] + 1
        raise ContestError(f"{error.cause} (at digit {column:,})", lines[index][0]) from None


@dataclass(slots=True)
class _OpenOperator:
    """An operator, beginning at bit `start`, whose children are still being read.

    Its header gives either the bit `end` at which the children stop, or their `count`.
    """

    start: int
    version: int
    operation: Operation
    end: int | None
    count: int | None
    children: list[Packet] = field(default_factory=list)


class _Decoder:
    """Reads one transmission, given as a string of 0s and 1s, into a tree of packets."""

    def __init__(self, bits: str) -> None:
        self.bits = bits
        self.position = 0
        self.error_bit = 0  # The position of the bit to name if an error is raised.

    def outermost(self) -> Packet:
        done: list[Packet] = []
        stack: list[_OpenOperator] = []
        while not done:
            if stack and self._is_full(stack[-1]):
                full = stack.pop()
                item: Packet | _OpenOperator = Operator(
                    full.version, full.operation, tuple(full.children)
                )
            else:
                item = self._next()
            if isinstance(item, _OpenOperator):
                stack.append(item)
            else:
                (stack[-1].children if stack else done).append(item)
        self.error_bit = self.bits.find("1", self.position)
        if self.error_bit >= 0:
            raise ContestError("a 1 bit follows the outermost packet; only zeros may")
        return done[0]

    def _is_full(self, operator: _OpenOperator) -> bool:
        self.error_bit = operator.start
        if operator.end is not None and self.position > operator.end:
            raise ContestError("an operator's children run past the length that it states")
        return self.position == operator.end or len(operator.children) == operator.count

    def _next(self) -> Literal | _OpenOperator:
        """Reads a whole literal, or the header of an operator."""
        start = self.position
        version, kind = divmod(int(self._take(6), 2), 8)
        if kind == _LITERAL:
            groups = [self._take(5)]
            while groups[-1][0] == "1":
                groups.append(self._take(5))
            return Literal(version, int("".join([group[1:] for group in groups]), 2))
        if self._take(1) == "1":
            return _OpenOperator(start, version, Operation(kind), None, int(self._take(11), 2))
        length = int(self._take(15), 2)
        return _OpenOperator(start, version, Operation(kind), self.position + length, None)

    def _take(self, count: int) -> str:
        self.position += count
        if self.position > len(self.bits):
            self.error_bit = len(self.bits) - 1
            raise ContestError("the data ends inside a packet")
        return self.bits[self.position - count : self.position]
