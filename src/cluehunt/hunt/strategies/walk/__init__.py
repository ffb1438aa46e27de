"""The walk: a best-first search through irreducible puzzles with a few solutions.

The workers take the steps, in stretches (`moves/walk.py`). This package decides where walks start
and when they end, and stores their finds and their state. One walk runs dry in the end, so `Walks`
runs many on one campaign. The walk is a heuristic and claims no closure, but each step is exact.
"""
