"""Moves on many machines, through Dask distributed. Only `scheduler` imports without Dask."""
