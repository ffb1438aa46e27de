"""Formats counts for messages."""


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Returns text such as "1 clue" or "2,650 puzzles". By default the plural adds an s."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"
