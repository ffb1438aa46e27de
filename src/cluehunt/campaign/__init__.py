"""What a hunt stores: one SQLite file, and the code that reads, writes and audits its tables.

This package knows nothing of objectives or strategies. Apart from the merge, no other runs SQL.
"""
