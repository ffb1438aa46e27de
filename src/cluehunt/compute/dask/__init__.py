"""Runs moves on many machines, through Dask distributed.

Dask is optional and slow to load, so only `scheduler` can be imported without it.
"""
