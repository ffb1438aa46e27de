"""The walk: a best-first search through irreducible puzzles with a few solutions.

A `Walk` steps on its best waiting puzzles, and keeps the results that are near its level. One
walk runs dry in the end, so `Walks` runs many on one campaign, gives up those that have stopped
yielding, and starts others. The walk is a heuristic and claims no closure, but each step is exact.
"""
