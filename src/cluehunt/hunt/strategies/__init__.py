"""The strategies: exhaustive moves, the walk, and rating by an outside program."""
