"""Moves, which lead from puzzles to other puzzles. Results are in subcanon form by default."""
