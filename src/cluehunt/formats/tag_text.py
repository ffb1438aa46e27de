"""Turns a tag into text. The reader leaves tags in the encoding of their file."""


def tag_text(tag: bytes) -> str:
    """A tag that is not UTF-8 is read as Windows-1252, in which Notepad and Excel saved it."""
    try:
        return tag.decode()
    except UnicodeDecodeError:
        return tag.decode("cp1252", errors="replace")
