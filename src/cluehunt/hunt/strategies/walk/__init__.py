"""The walk: a best-first search through irreducible puzzles with a few solutions.

Minimal puzzles with many clues lie far apart, so a hunt that steps only on them needs wide moves,
which are slow, and it runs out of work. Multis, the irreducible puzzles with several solutions, are
over a hundred times as many, and link the minimal puzzles by steps of one clue. The walk searches
through both. It is a heuristic and claims no closure, but each step is exact.

One walk is a priority queue of waiting puzzles. Together with their ancestors, these are the nodes
of the walk's tree. A step takes the best waiting puzzle, finds its neighbours and queues the good
ones. A stretch is the steps that a worker takes as one batch (`moves/walk.py`). One walk stops
finding in the end, so `Walks` runs many. This package decides where walks start and when they end,
and stores their finds and their state.

rule.py has the constants that steer a walk, and limits.py shares out the memory and the disk.
"""
