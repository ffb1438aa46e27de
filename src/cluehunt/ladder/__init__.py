"""The ladder: a search that deletes clues down to a floor, and adds them again one at a time.

It finds the same minimal puzzles as `near` with that floor, much more slowly, but it also keeps the
irreducible puzzles with several solutions that lie between. Its store is a directory of sorted text
files, which users may read and edit with ordinary tools.

`climb` is the entry point. It has `importer` take in files made by hand, and then runs `passes`. A
pass runs its moves through `parts`, whose results are merged into `lists`.
"""
