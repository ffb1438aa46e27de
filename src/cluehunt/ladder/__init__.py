"""The ladder: a search that deletes clues down to a floor, and adds them again one at a time.

It finds the same minimal puzzles as `near` with that floor, much more slowly, but it also keeps the
irreducible puzzles with several solutions that lie between. Its store is a directory of sorted text
files, which users may read and edit with ordinary tools.

`climb` is the entry point. It first has `importer` check and merge any files that the user has
added or edited. `passes` then runs the stages of each pass. `parts` runs the moves and saves their
results as they come, `lists` reads and rewrites the sorted files, and `state` records the progress.
"""
