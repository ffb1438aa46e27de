"""Runs moves on batches of puzzles, on this machine's threads or on the workers of a Dask cluster.

A move (`move`) is a pure function from a batch of puzzles to other puzzles. An executor (`threads`
or `dask`) is the place where batches run, and the `driver` is the loop that keeps an executor busy.
`sweep` uses the driver to run one move over a long list. `raters` runs other people's programs that
rate puzzles.
"""
