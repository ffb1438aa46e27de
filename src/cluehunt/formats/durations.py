"""Lengths of time, as people read them."""


def duration(seconds: float) -> str:
    units = ((2 * 86400, 86400, "days"), (7200, 3600, "h"), (120, 60, "min"), (0, 1, "s"))
    return next(f"{seconds / size:,.1f} {unit}" for least, size, unit in units if seconds >= least)
