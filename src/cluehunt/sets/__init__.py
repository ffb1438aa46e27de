"""Sets of puzzles of any size, in bounded memory.

A puzzle is packed into a key of 41 bytes, and a set is a stream of blocks of sorted keys. Every
operation is then a merge, which holds only a few blocks at a time. What does not fit in memory is
compressed into temporary files, which is called spilling.

Each set is given a `SpillArea`, which is its share of the user's memory limit. A search such as
`near` gives three quarters of the limit to its tables and the rest to its sets (see
`moves/search.py`). The ladder gives half to its moves and half to its sets. Python and its buffers
take up to 60 MB beyond the limit.
"""
