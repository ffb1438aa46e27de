"""Runs moves on many machines, through Dask distributed.

The process that runs the command is Dask's client, and is the only one that stores anything. So the
workers need no shared disk, and may join and leave at any time.

- `scheduler` holds the address and the TLS files. Dask is optional and slow to load, and this is
  the only module here that the rest of the package imports before Dask is chosen.
- `executor` is the entry point, and sets the length of a batch.
- `connection` connects to the scheduler, and `outages` lengthens Dask's TCP time-out.
- `pool` checks the workers, chooses one for each batch, and retries batches that fail.
- `worker` holds the functions that run on the workers, and shares out a worker's memory.
- `filters` copies the set of puzzles that walks have visited to each worker.
- `history` stops the scheduler's statistics from growing without limit.
"""
