"""Functions on batches of puzzles: solving, canonical forms, transforms and unavoidable sets."""
