"""Formats lengths of time and rates for people to read."""

_UNITS = (86400, "days"), (3600, "h"), (60, "min"), (1, "s")


def duration(seconds: float, decimals: int = 1) -> str:
    """Returns text such as "90.0 s" or "2.5 h", in the largest unit that gives at least 2."""
    size, unit = next((pair for pair in _UNITS if seconds >= 2 * pair[0]), _UNITS[-1])
    return f"{max(seconds, 0) / size:,.{decimals}f} {unit}"


def age(seconds: float) -> str:
    return f"{duration(seconds, 0)} ago"


def rate(finds: int, seconds: float) -> str:
    """Returns `finds` per unit of time, such as "8.1/min", or "" if `seconds` is less than 1.

    The unit is the longest of an hour, a minute and a second that fits into `seconds`, so that
    nothing is extrapolated.
    """
    for size, unit in _UNITS[1:]:
        if seconds >= size:
            per_unit = size * finds / seconds
            return f"{per_unit:,.0f}/{unit}" if per_unit >= 10 else f"{per_unit:.2g}/{unit}"
    return ""
