"""Sets of puzzles of any size, in bounded memory.

A puzzle is packed into a key of 41 bytes, and a set is a stream of blocks of sorted keys. Every
operation is then a merge, which holds only a few blocks at a time. What does not fit in memory is
compressed into temporary files, which is called spilling.
"""
