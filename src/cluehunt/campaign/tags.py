"""The table `tags`: the text that stood beside each seed on its line, such as its author."""

from collections.abc import Iterable

from cluehunt.campaign.store import Store
from cluehunt.formats.tag_text import tag_text


def add_tags(store: Store, tags: Iterable[tuple[bytes, bytes]]) -> None:
    """Stores pairs of a key and its tag. A puzzle keeps its first tag."""
    store.sql_many("INSERT OR IGNORE INTO tags (key, tag) VALUES (?, ?)", tags)


def tag_of(store: Store, key: bytes) -> str | None:
    row = store.sql("SELECT CAST(tag AS BLOB) FROM tags WHERE key = ?", (key,)).fetchone()
    return tag_text(row[0]) if row else None


def has_text_beyond_ascii(store: Store) -> bool:
    """Returns whether any tag, or the name of any finder, has a character that is not ASCII."""
    query = "SELECT CAST(tag AS BLOB) FROM tags UNION ALL SELECT CAST(name AS BLOB) FROM finders"
    return not all(text.isascii() for rows in store.scan(query) for (text,) in rows)
