"""The names of campaigns and of lists, which come from the user's own directories and files."""

from pathlib import Path


def printable(name: str) -> str:
    """Returns `name` with "?" in place of each tab, line end or other unprintable character."""
    return "".join(character if character.isprintable() else "?" for character in name)


def name_of_directory(directory: Path) -> str:
    return printable(directory.resolve().name) or "campaign"
