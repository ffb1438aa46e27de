"""What a hunt stores: one SQLite file, and the code that reads, writes and audits its tables.

This package knows nothing of objectives or strategies. Nearly all SQL is here or in `merging`.
"""
