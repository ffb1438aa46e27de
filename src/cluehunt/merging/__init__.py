"""Joins campaigns. All of it runs in one transaction of the campaign that takes in the others.

`staging` copies another campaign's tables into temporary ones, named `their_puzzles` and so on,
which SQLite spills to disk. The other modules then each move one part across, with a few statements
over whole sets.
"""
