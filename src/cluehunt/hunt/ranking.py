"""Which of a campaign's sizes are its best: the most clues, or the fewest if its goal is low."""

from cluehunt.hunt.plan import top_size
from cluehunt.hunt.store import Store


def seeks_low(store: Store) -> bool:
    return store.setting("goal") == "low"


def ranked_counts(store: Store) -> dict[int, int]:
    """How many puzzles of each size are stored, the best size first."""
    sizes = sorted(store.sizes().items(), reverse=not seeks_low(store))
    return {clues: size.stored for clues, size in sizes if size.stored}


def top_sizes(store: Store) -> list[int]:
    """The size that the hunt builds on and any that is better, the best first."""
    sizes = list(ranked_counts(store))
    if seeks_low(store):
        return [clues for clues in sizes if clues <= max(sizes[0], 17)]
    return [clues for clues in sizes if clues >= top_size(sizes)]
