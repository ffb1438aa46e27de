"""Puts numbers into the words of a message."""


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 clue" or "2,650 puzzles". Give `plural` if it is not the noun with an s."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"
