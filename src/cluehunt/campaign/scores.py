"""Which of a campaign's sizes are its best, by its goal."""

from cluehunt.campaign.store import Store
from cluehunt.hunt.status import stored_goal


def ranked_counts(store: Store) -> dict[int, int]:
    """How many puzzles of each size are stored, the best size first."""
    counts = {clues: size.stored for clues, size in store.sizes().items() if size.stored}
    return {clues: counts[clues] for clues in stored_goal(store).best_first(counts)}


def top_sizes(store: Store) -> list[int]:
    """The size that the hunt builds on and any that is better, the best first."""
    goal, sizes = stored_goal(store), ranked_counts(store)
    return [clues for clues in sizes if clues in goal.down_to(goal.top(sizes))]
