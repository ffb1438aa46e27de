"""Merges other campaigns into one. All of it runs in one transaction of the receiving campaign.

Throughout this package, "our" means the receiving campaign, and "their" means the campaign that is
being merged in. `staging` copies their tables into temporary ones, named `their_puzzles` and so on,
which SQLite spills to disk. The other modules then each move one part across, with a few SQL
statements over whole tables. `merge` says how conflicts are settled.
"""
