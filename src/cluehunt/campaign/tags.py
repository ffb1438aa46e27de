"""The table `tags`: the text that stood beside each seed on its line, such as its author."""

from collections.abc import Iterable

from cluehunt.campaign.store import Store


def add_tags(store: Store, tags: Iterable[tuple[bytes, bytes]]) -> None:
    """Stores pairs of a key and its tag. A puzzle keeps its first tag."""
    store.sql_many("INSERT OR IGNORE INTO tags (key, tag) VALUES (?, ?)", tags)


def tag_of(store: Store, key: bytes) -> str | None:
    row = store.sql("SELECT CAST(tag AS BLOB) FROM tags WHERE key = ?", (key,)).fetchone()
    return row[0].decode(errors="replace") if row else None
