"""The errors of the contest solvers, and the budget that turns too much work into an error."""

from contextlib import suppress
from typing import Any


class ContestError(ValueError):
    """The input cannot be used.

    `cause` is a message that says why. `line` is the number of the line at fault, counted from 1,
    or None if no single line is.
    """

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        return self.cause if self.line is None else f"line {self.line}: {self.cause}"


class LimitError(ContestError):
    """The input is valid, but it is larger, or would take more work, than a stated limit allows."""


def whole_number(value: Any, name: str) -> int:
    """Returns `value` as a Python `int`, which cannot overflow as NumPy's integers can.

    Raises `ContestError` if it is not a whole number. The message calls the value `name`.
    """
    with suppress(TypeError, ValueError, OverflowError):
        if int(value) == value:
            return int(value)
    raise ContestError(f"{name} must be a whole number, not {value!r}")


class Budget:
    """Raises `LimitError`, with the message `cause`, once a solver has spent more than `steps`.

    It is for work whose amount cannot be told from the input beforehand. It counts steps and not
    seconds, so an input is accepted or refused alike on every machine.
    """

    def __init__(self, steps: int, cause: str) -> None:
        self.left = steps
        self._cause = cause

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise LimitError(self._cause)
