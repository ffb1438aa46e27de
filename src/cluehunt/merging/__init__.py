"""Joining campaigns. All of it runs in one transaction of the campaign that takes in the others.

`staging` copies another campaign's tables into temporary ones, named `their_puzzles` and so on,
which SQLite spills to disk. `puzzles`, `scores` and `work` then each move one part across.
"""
