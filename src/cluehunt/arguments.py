"""Checks the arguments of the public functions and the options of the commands.

An argument's name means the same in every function and command, so `RULES` has one rule for each
name. A rule converts a value whose meaning is clear, such as `np.int64(38)`, `39.0` or "500M", to a
plain Python value, and raises `InputError` for any other value. The internal code then trusts what
it is given. Puzzles are checked separately, by `core.batch.as_batch`.
"""

import functools
import inspect
import math
import operator
import os
import re
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from numbers import Real
from typing import Any, ParamSpec, TypeAlias, TypeVar

from cluehunt.errors import InputError
from cluehunt.system.shell import split_words

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
# A rule takes a value and the label that names it in error messages. It returns the converted
# value, or raises `InputError`.
Rule: TypeAlias = Callable[[Any, str], Any]

_MOST_BYTES = 1 << 60
_LONGEST_NAME = 255
_ENDLESS = 2**64 - 1  # Replaces an infinite count. Counting this far would take millennia.
_NUMBER = r"(\d{1,20}(?:\.\d+)?)"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Decorates a public function, so that each argument is checked by the rule for its name.

    An argument whose name is not in `RULES` is passed on unchanged. For the other arguments, None
    selects the parameter's default, if it has one. Boolean flags are the exception: there, None
    means False.
    """
    code = function.__code__
    names = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
    defaults |= function.__kwdefaults__ or {}

    def plain(name: str, value: Any) -> Any:
        if name not in RULES:
            return value
        if value is None and name in defaults and RULES[name] is not _flag:
            return defaults[name]
        return checked_value(name, value)

    @functools.wraps(function)
    def public(*values: Any, **named: Any) -> Result:
        values = (*map(plain, names, values), *values[len(names) :])
        return function(*values, **{name: plain(name, value) for name, value in named.items()})

    # `help` shows the signature without annotations. Those of `run_hunt` would fill a screen.
    vars(public)["__signature__"] = _without_types(inspect.signature(function))
    return public


def _without_types(signature: inspect.Signature) -> inspect.Signature:
    parameters = [one.replace(annotation=one.empty) for one in signature.parameters.values()]
    return signature.replace(parameters=parameters, return_annotation=signature.empty)


def checked_value(name: str, value: Any) -> Any:
    """Applies the rule for the argument `name` to `value`, and returns the converted value."""
    return RULES[name](value, _LABELS.get(name, f"`{name}`"))


def whole_number(least: float = -math.inf, most: float = math.inf) -> Rule:
    """Returns a rule that accepts a whole number from `least` to `most`, inclusive.

    If there is no upper bound, the rule also accepts infinity, and converts it to `_ENDLESS`.
    """

    def rule(value: Any, label: str) -> int:
        number = _ENDLESS if _as_float(value) == most == math.inf else _as_whole(value)
        if number is None:
            raise InputError(f"{label} must be a whole number, not {value!r}")
        if not least <= number <= most:
            bounds = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
            raise InputError(f"{label} must be {bounds}, not {number}")
        return number

    return rule


def checked_paths(values: Iterable[Any]) -> list[str]:
    """Returns a flat list of file names from `values`, each a path or a list of paths."""
    lists = (one if _is_list(one) else [one] for one in values)
    return [checked_value("path", one) for paths in lists for one in paths]


def _as_whole(value: Any) -> int | None:
    with suppress(TypeError):
        return operator.index(value)
    number = _as_float(value)
    return int(number) if number.is_integer() else None


def _as_float(value: Any) -> float:
    """Converts a number or a numeric string to a float. Returns NaN for anything else."""
    with suppress(TypeError, ValueError, OverflowError):
        return math.nan if getattr(value, "shape", ()) else float(value)
    return math.nan


def _is_list(value: Any) -> bool:
    """Returns whether `value` is iterable, but not a string, a path or a NumPy scalar."""
    is_one = isinstance(value, str | bytes | os.PathLike) or getattr(value, "shape", None) == ()
    return isinstance(value, Iterable) and not is_one


def _size(value: Any, label: str) -> int:
    """Converts a number, or text such as 500M or 1.5GiB, to bytes. Units are powers of 1024."""
    size = _as_float(value)
    if match := re.fullmatch(rf"{_NUMBER} ?(?:([KMGT])I?)?B?", str(value).upper(), re.ASCII):
        size = float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")
    if not size >= 1:
        raise InputError(f"{label}: {value!r} is not a size; write one like 500M or 8G")
    return int(min(size, _MOST_BYTES))


def _time(value: Any, label: str) -> float:
    """Converts a number, a `timedelta`, or text such as 10m or 1h30m, to seconds."""
    seconds = value.total_seconds() if isinstance(value, timedelta) else _as_float(value)
    text, part = str(value).lower().replace(" ", ""), rf"{_NUMBER}(sec|min|hr|[smhdw])"
    if re.fullmatch(f"(?:{part})+", text, re.ASCII):
        seconds = sum(float(number) * _SECONDS[unit[0]] for number, unit in re.findall(part, text))
    if not seconds >= 0:
        raise InputError(f"{label}: {value!r} is not a time; write one like 90s, 10m, 1h30m or 2d")
    return seconds


def _sizes(value: Any, label: str) -> list[int]:
    """Converts one clue count, or several, to a list of clue counts."""
    return [whole_number(0, 81)(one, label) for one in (value if _is_list(value) else [value])]


def _flag(value: Any, label: str) -> bool:
    # A non-empty string is refused, because `bool` would take even "no" for True.
    if not (value and isinstance(value, str | os.PathLike)):
        return bool(value)
    raise InputError(f"{label} must be True or False, not {value!r}")


def _text(value: Any, label: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{label} must be a string, not {value!r}")
    return str(value)  # SQLite would not store a NumPy string as text.


def _name(value: Any, label: str) -> str:
    """Accepts a short string that can be printed as one field of a line."""
    name = _text(value, label)
    if not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        cure = f"give from 1 to {_LONGEST_NAME} printable characters"
        raise InputError(f"{label}: {name[:_LONGEST_NAME]!r} is not a name; {cure}")
    return name


def _texts(value: Any, label: str) -> str:
    """Accepts one string or several, and returns them joined by commas."""
    return ",".join(_text(one, label) for one in (value if _is_list(value) else [value]))


def _path(value: Any, label: str) -> str:
    if not isinstance(value, str | bytes | os.PathLike) or "\0" in os.fsdecode(value):
        raise InputError(f"{label} must be a path, not {value!r}")
    return os.fsdecode(value)


def _rater(value: Any, label: str) -> Any:
    return value if callable(value) else _command(value, label)


def _command(value: Any, label: str) -> tuple[str, ...]:
    """Converts a command to a tuple of words. It may be given as a list or as one string.

    A string is split as a shell would split it, unless it is the path of an existing file. So the
    path of a program stays one word even if it has spaces in it.
    """
    try:
        is_line = isinstance(value, str) and not os.path.isfile(value)  # noqa: PTH113
        words = split_words(value) if is_line else value
    except ValueError as error:
        raise InputError(f"{label}: {value!r} is not a command: {str(error).lower()}") from None
    if words := tuple(_path(word, label) for word in (words if _is_list(words) else [words])):
        return words
    raise InputError(f"{label} is empty; name a program")


def _by_moves(value: Any, label: str) -> dict[str, Any]:
    """Accepts a mapping from moves to puzzles, and joins any key that lists several moves."""
    if not isinstance(value, Mapping):
        raise InputError(f"{label} must map moves to puzzles, and {type(value).__name__} does not")
    return {_texts(moves, label): puzzles for moves, puzzles in value.items()}


def _tuning(value: Any, label: str) -> dict[str, dict[str, float]]:
    """Accepts numbers for the settings of strategies, as `{strategy: {setting: number}}`."""
    with suppress(AttributeError):
        tuning = {name: dict(settings.items()) for name, settings in value.items()}
        if all(isinstance(one, Real) for new in tuning.values() for one in new.values()):
            return tuning
    raise InputError(f"{label}: {value!r} cannot be applied; write it as {{strategy: {{name: 1}}}}")


def _shard(value: Any, label: str) -> tuple[int, int]:
    """Converts text such as "1/2", or a pair of numbers, to (shard number, number of shards)."""
    parts = [_as_whole(part) for part in (value if _is_list(value) else str(value).split("/"))]
    if len(parts) != 2 or not parts[0] or not parts[1] or not 1 <= parts[0] <= parts[1] <= 10**6:
        raise InputError(f"{label}: {value!r} is not a share; write K/N, from 1/N to N/N")
    return parts[0], parts[1]


def _moment(value: Any, label: str) -> float:
    """Converts a date, a date with a time, or an age such as "2d", to a Unix time.

    A date or time that names no zone is taken as UTC. An age must have a unit.
    """
    moment = value
    if isinstance(value, str | date) and not isinstance(value, datetime):
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(value).strip())
    if isinstance(moment, datetime):
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if isinstance(value, timedelta) or math.isnan(_as_float(value)):
        with suppress(InputError):
            return time.time() - _time(value, label)
    raise InputError(f"{label}: {value!r} is not a time; write 2026-01-31, 2026-01-31T18:00 or 2d")


def _function(value: Any, label: str) -> Any:
    if not callable(value):
        raise InputError(f"{label} must be a function, not {value!r}")
    return value


def _placements(value: Any, label: str) -> list[tuple[int, int]]:
    cell, digit = whole_number(0, 80), whole_number(1, 9)
    try:
        return [(cell(at, label), digit(one, label)) for at, one in value]
    except (TypeError, ValueError):
        cause = "give pairs of a cell from 0 to 80 and a digit from 1 to 9"
        raise InputError(f"cannot forbid {value!r}: {cause}") from None


def _named(rules: dict[str, Rule]) -> dict[str, Rule]:
    """Gives each name an entry of its own, where a key of `rules` lists several names."""
    return {name: rule for names, rule in rules.items() for name in names.split()}


# The rules for numeric arguments. `cli.command` also applies them to the options of the same names.
NUMBERS = _named(
    {
        "floor max_clues min_clues minus n until within": whole_number(0, 81),
        "depth m plus": whole_number(0),
        "digits": whole_number(0, 9),
        "limit nearest passes top": whole_number(1),
        "max_size": whole_number(4, 30),  # The time grows exponentially with the size.
        "max_solutions": whole_number(1, 10**9),
        "random_seed": whole_number(),
        "threads": whole_number(1, 4096),
        "clues": _sizes,
        "disk memory": _size,
        "idle rater_timeout seconds": _time,
    }
)
RULES = NUMBERS | _named(
    {
        "allow_clashes automorphic changes compress everything found from_scratch": _flag,
        "links minimal": _flag,
        "count": whole_number(0),
        "in_place multi new redundant_too same_pattern skip_bad trust twins": _flag,
        "bridges form goal rank_by remove symmetry": _text,
        "name": _name,
        "by moves": _texts,
        "directory path tmp": _path,
        "forbid": _placements,
        "rater": _rater,
        "searched": _by_moves,
        "shard": _shard,
        "since": _moment,
        "tuning": _tuning,
        "on_find on_progress": _function,
    }
)
# What error messages call these arguments. Any other argument is called by its name, in backticks.
_LABELS = {"n": "the clues to delete", "m": "the clues to add"}
