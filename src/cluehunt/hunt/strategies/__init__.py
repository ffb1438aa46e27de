"""The strategies: exhaustive moves, the walk, random draws, and rating by an outside program."""
