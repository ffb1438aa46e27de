"""Decodes a tag, which is the text beside a puzzle. The reader keeps tags as bytes."""


def tag_text(tag: bytes) -> str:
    """Decodes `tag` as UTF-8, or else as Windows-1252, which Notepad and Excel have often used.

    A byte that has no meaning in Windows-1252 either becomes U+FFFD.
    """
    try:
        return tag.decode()
    except UnicodeDecodeError:
        return tag.decode("cp1252", errors="replace")
