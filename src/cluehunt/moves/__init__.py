"""Moves: ways to get from puzzles to others. Each gives a set, in subcanon form."""
