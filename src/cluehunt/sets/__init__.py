"""Sets of puzzles of any size: streams of sorted keys, merged a block at a time."""
