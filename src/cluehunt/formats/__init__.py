"""Reading and writing lists of puzzles."""
