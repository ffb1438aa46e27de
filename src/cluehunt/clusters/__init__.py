"""Studies a list of puzzles: their distances, links, clusters and statistics."""
